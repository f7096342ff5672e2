import type { BlindSpots } from '../../contracts/operations/answer.ts';
import { organisationId, type Span, type SpanAnswer } from '../../contracts/operations/organisation/span.ts';
import type { Call } from '../answers/call.ts';
import { Pager } from '../answers/pager.ts';
import { headerOf, type MemberResult, type Organisation } from './members.ts';

const LISTED_NAMES = 5;
const LISTED_FILES = 3;

/** Puts the span and the page around a body, with as many items of `window` as fit the budget. */
export function answerAcross<Item, Body>(
  call: Call,
  organisation: Organisation,
  total: number,
  window: readonly Item[],
  /** Gives the body, and the names of the repositories that it cites. */
  build: (items: Item[]) => { body: Body; cited: Iterable<string> },
  pager = new Pager(call.input),
): SpanAnswer & Body {
  return pager.fit(
    total,
    window,
    (items, page) => {
      const { body, cited } = build(items);
      return { span: spanOf(organisation, cited), ...body, page };
    },
    call.operation.render,
  );
}

export function spanOf(organisation: Organisation, cited: Iterable<string>): Span {
  const { project, members, outsiders, notIndexed, otherCheckouts } = organisation;
  const names = new Set(cited);
  return {
    project,
    searched: members.length,
    repositories: [...members, ...outsiders].filter(({ repository }) => names.has(repository.name)).map(headerOf),
    not_fresh: some(members.filter(({ freshness }) => !freshness.fresh).map(({ repository }) => repository)),
    not_indexed: some(notIndexed),
    other_checkouts: some(otherCheckouts),
  };
}

/** The members' blind spots as one list, whose paths are `repo//path`. */
export function blindSpotsAcross<Result>(
  found: readonly MemberResult<Result>[],
  spotsOf: (result: Result) => BlindSpots | undefined,
): BlindSpots | undefined {
  const total = found.reduce((sum, { result }) => sum + (spotsOf(result)?.total ?? 0), 0);
  const files = found.flatMap(({ header, result }) =>
    (spotsOf(result)?.files ?? []).map((file) => ({ ...file, path: organisationId(header.name, file.path) })),
  );
  return total > 0 ? { total, files: files.slice(0, LISTED_FILES) } : undefined;
}

function some(all: readonly { name: string }[]): Span['not_fresh'] {
  return all.length === 0
    ? undefined
    : { total: all.length, names: all.slice(0, LISTED_NAMES).map(({ name }) => name) };
}

import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import type { LeftBehind } from '../../../../graph/change/left-behind.ts';
import { leftBehindElsewhere } from '../../../../graph/change/left-behind-elsewhere.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { locatedOf } from '../../../../graph/organisation/exports.ts';
import { type Member, organisationOf } from '../../../../graph/organisation/members.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { unresolvedIn } from '../../alignment/judge.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';
import { causesIn } from './causes.ts';

export function brokenCallers(subject: Subject, left: readonly LeftBehind[]): Outcome {
  // The author has looked at the files that changed, and a test tells for itself.
  const seen = new Set(subject.comparison.files.map(({ patch }) => patch.to));
  const worthTelling = left.filter(({ certain, path }) => certain || !(seen.has(path) || isTestPath(path)));
  return { remarks: draftsOf(subject, worthTelling), gap: unresolvedIn(subject.edits) };
}

export async function brokenConsumers(subject: Subject): Promise<Outcome> {
  const { others, gap } = await othersOf(subject);
  if (others.length === 0) return { remarks: [], gap };
  const { found } = await leftBehindElsewhere(subject.context, subject.comparison);
  return { remarks: draftsOf(subject, found), gap: gap ?? unresolvedIn(subject.edits) };
}

/** The other repositories that the caller sees, and why finding nothing in them would prove little. */
export async function othersOf({ context }: Subject): Promise<{ others: Member[]; gap?: string }> {
  const { members, notIndexed } = await organisationOf(context.call, { own: locatedOf(context) });
  const others = members.filter(({ repository }) => repository.id !== context.repository.id);
  if (others.length === 0) return { others, gap: 'this review sees no other indexed repository' };
  const lagging = [
    ...notIndexed,
    ...others.flatMap(({ repository, freshness }) => (freshness.fresh ? [] : repository)),
  ].map(({ name }) => name);
  const closed = others.flatMap(({ repository }) =>
    context.call.sightOf(repository).level === 'code' ? [] : repository.name,
  );
  if (closed.length > 0) return { others, gap: `only names are seen of ${oneLine(closed.join(', '), 80)}` };
  return {
    others,
    gap: lagging.length > 0 ? `the index of ${oneLine(lagging.join(', '), 80)} is not fresh` : undefined,
  };
}

/** A rename can leave hundreds behind, so each file is named once for each reason. A mere doubt is told once in all. */
function draftsOf(subject: Subject, left: readonly LeftBehind[]): Draft[] {
  if (left.length === 0) return [];
  const causeOf = causesIn(subject);
  const groups = groupBy(left, ({ repository, path, target, reason, certain }) =>
    JSON.stringify([repository, certain && path, target, reason]),
  );
  return [...groups.values()].map(([first, ...rest]): Draft => {
    const { repository, id, path, line, reason, certain, target } = first!;
    const places = rest.map((each) => (each.path === path ? `line ${each.line}` : `${each.path}:${each.line}`));
    const more =
      rest.length > 0
        ? ` The same holds in ${counted(rest.length, 'more place')}: ${oneLine(places.join(', '), 120)}.`
        : '';
    const doubt = certain ? '' : ' Only a type checker or a test can tell whether it breaks.';
    return {
      kind: certain ? 'breaks' : 'may-break',
      severity: certain ? 'high' : 'low',
      repository,
      path,
      line,
      message: `${id === path ? 'It' : shortName(id)} ${reason}.${doubt}${more}`,
      cause: causeOf(target, reason),
    };
  });
}

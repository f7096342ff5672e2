import { CodeatlasError } from '../../../contracts/errors.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { CheckState, Remark, Review } from '../../../contracts/operations/pulls/review.ts';
import type { Excerpt } from '../../../contracts/pulls.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { clipped } from '../../../graph/answers/views.ts';
import type { Patch } from '../../../graph/change/patches.ts';
import { settingsOf } from '../../../graph/repository-settings.ts';
import { roleOf } from '../alignment/roles.ts';
import type { Subject } from './subject.ts';

const NEIGHBOURS = 8;
const LONGEST_LINE = 300;

/** The product's code first. The text is that of the graph, whose secrets are masked. A string says why none may go. */
export async function excerptsOf({ comparison, judged, isProduct }: Subject): Promise<Excerpt[] | string> {
  const { settings, mistakes } = await settingsOf(judged.after);
  if (settings.models === 'off' || settings.models === false || mistakes.length > 0)
    return 'the settings of the base keep it from models';
  const patches = comparison.files
    .flatMap(({ patch, unread }) => (!unread && patch.to && patch.additions > 0 ? patch : []))
    .filter(({ to }) => /code|tests|ci/.test(roleOf(to!)))
    .sort((a, b) => Number(isProduct(b.to!)) - Number(isProduct(a.to!)));
  const [olds, news] = await Promise.all([
    comparison.before.graph.sources(patches.flatMap(({ from }) => from ?? [])),
    comparison.after.graph.sources(patches.map(({ to }) => to!)),
  ]);
  return patches.flatMap((patch) => {
    const text = news.get(patch.to!);
    return text === undefined ? [] : excerptOf(patch, olds.get(patch.from!)?.split('\n') ?? [], text.split('\n'));
  });
}

/** Asks outside any read. Whatever the model says or fails to say, the gate stays as it is. */
export async function withModelComments(
  { bus, session: { credential, patienceMilliseconds, signal } }: Call,
  repository: Repository,
  review: Review,
  { goal, excerpts }: { goal?: string; excerpts: Excerpt[] | string },
): Promise<Review> {
  const withState = (state: Omit<CheckState, 'name'>): Review => ({
    ...review,
    checks: [...review.checks, { name: 'model', ...state }],
  });
  if (typeof excerpts === 'string') return withState({ status: 'not_checked', reason: excerpts });
  if (excerpts.length === 0) return withState({ status: 'not_checked', reason: 'no line of code was added' });
  const { model, comments: said } = await bus
    .request('summarizer.comments', {
      repository,
      session: { credential, patienceMilliseconds, signal },
      goal,
      excerpts,
    })
    .catch((error: unknown) => {
      if (!(error instanceof CodeatlasError)) throw error;
      return { model: { state: 'failed' as const, name: undefined, reason: error.message }, comments: undefined };
    });
  if (!said)
    return {
      ...withState({ status: 'not_checked', reason: model.reason?.replace(/\.$/, '') }),
      model_state: model.state,
    };

  const remarks = said.comments.map(({ path, line, text }): Remark => ({
    check: 'model',
    kind: 'comment',
    severity: 'low',
    blocks: false,
    path,
    line,
    message: text,
  }));
  const unseen = excerpts.length - said.shown;
  const reason = unseen > 0 ? `${counted(unseen, 'file')} did not fit its context` : undefined;
  return {
    ...withState({ status: remarks.length > 0 ? 'found' : reason ? 'not_checked' : 'clean', reason }),
    model: model.name,
    model_state: model.state,
    totals: { ...review.totals, remarks: review.remarks.length + remarks.length },
    notes: [
      ...review.notes,
      ...(said.withheld > 0
        ? [`Withheld for being about no changed line: ${counted(said.withheld, 'comment')} of the model.`]
        : []),
    ],
    remarks: [...review.remarks, ...remarks],
  };
}

function excerptOf({ to, chunks }: Patch, olds: string[], news: string[]): Excerpt {
  const added = new Set<number>();
  const removedAbove = new Map<number, number[]>();
  for (const chunk of chunks) {
    let next = chunk.newStart + Number(chunk.newLines === 0);
    for (const change of chunk.changes.filter(({ content }) => !content.startsWith('\\'))) {
      if (change.type === 'del') removedAbove.set(next, [...(removedAbove.get(next) ?? []), change.ln]);
      else if (change.type === 'add') added.add(next++);
      else next++;
    }
  }
  const shown = new Set(
    [...added, ...removedAbove.keys()].flatMap((line) =>
      Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, step) => line - NEIGHBOURS + step),
    ),
  );
  const lines = news.flatMap((text, at) =>
    shown.has(at + 1)
      ? [
          ...(removedAbove.get(at + 1) ?? []).map((old) => ({
            text: clipped(olds[old - 1] ?? '', LONGEST_LINE),
            isChanged: true,
          })),
          { line: at + 1, text: clipped(text, LONGEST_LINE), isChanged: added.has(at + 1) },
        ]
      : [],
  );
  return { path: to!, lines };
}

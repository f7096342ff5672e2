import type { Intent } from '../../../contracts/alignment.ts';
import { pathOfId } from '../../../contracts/graph.ts';
import type { declareIntent } from '../../../contracts/operations/alignment/declare-intent.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compare } from '../../../graph/change/comparison.ts';
import { patchesOf } from '../../../graph/change/patches.ts';
import { composeAssets, type Composition } from '../../../graph/library/compose.ts';
import { libraryFilesIn } from '../../../graph/library/unpublished.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { goalOf } from '../../../graph/intent/goal.ts';
import { fingerprintOf, intentIdOf } from './records.ts';
import { hitsFor } from './relevance.ts';

const SHOWN_HITS = 5;
const SHOWN_ASSET_BYTES = 4000;

export async function answerDeclaration(
  call: Call,
  input: InputOf<typeof declareIntent>,
): Promise<FoundOf<typeof declareIntent>> {
  const located = await call.locate(input.repo);
  const { repository } = located;
  const text = maskSecrets(input.goal, '');
  const isHere = !repository.isRemote && input.diff === undefined;
  const named = isHere && input.base && (await call.bus.request('ingest.work', { repository, base: input.base })).base;
  // Whoever names a start means all changes since.
  const diff = isHere && !named ? await call.bus.request('ingest.diff', { repository }) : (input.diff ?? '');

  const { header, earlier, goal, hits } = await call.read(located, async (context) => {
    const read = goalOf(text, [context.tree], []);
    const patches = patchesOf(context, diff);
    const edits = patches.length > 0 ? (await compare(context, patches, isHere ? 'new' : undefined)).edits : [];
    const isDraft = libraryFilesIn(context.tree);
    return {
      header: context.header,
      earlier: edits.map((edit): [string, string] => [edit.id, fingerprintOf(edit)]),
      goal: read,
      hits: (await hitsFor(context, read)).filter(({ path }) => !isDraft(path)),
    };
  });
  const composition = await composeAssets(call, repository, input.assets);
  const fresh: Intent = {
    goal: text,
    start: { revision: named || (input.base ?? header.revision), branch: input.branch ?? header.branch },
    earlier,
    declaredAt: new Date().toISOString(),
    declaredBy: call.session.actor,
    ...(composition.pins.length > 0 && { assets: composition.pins }),
  };
  let continues = false;
  const intent = await call.store.records.update('intent', intentIdOf(call, repository, input.worktree), (last) => {
    // Otherwise, declaring again would wipe out what the last check found.
    continues = !named && !!last?.verdict && last.verdict !== 'aligned' && last.start.branch === fresh.start.branch;
    return continues ? { ...fresh, start: last!.start, earlier: last!.earlier, verdict: last!.verdict } : fresh;
  });
  const pathsThat = (role: string): string[] =>
    goal.paths.filter((each) => each.role === role).map(({ label }) => label);
  return {
    repository: header,
    goal: text,
    start: intent.start.revision,
    continues,
    earlier_files: new Set(intent.earlier.map(([id]) => pathOfId(id))).size,
    must_change: pathsThat('required'),
    must_not_change: [...pathsThat('forbidden'), ...goal.forbidden.names, ...goal.forbidden.roles],
    likely: hits.slice(0, SHOWN_HITS).map(({ id, path, start }) => ({ id, path, line: start })),
    assets: shownOf(composition),
  };
}

/** An asset is shown whole or not at all. Constraints come first. */
function shownOf({ pins, assets, problems }: Composition): FoundOf<typeof declareIntent>['assets'] {
  if (pins.length + problems.length === 0) return undefined;
  const texts: string[] = [];
  const omitted: string[] = [];
  for (const { pin, text } of assets) {
    if (Buffer.byteLength(texts.join('') + text) <= SHOWN_ASSET_BYTES) texts.push(text);
    else omitted.push(pin);
  }
  return { pins, text: texts.join('\n\n'), omitted, problems };
}

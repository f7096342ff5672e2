import type { GraphNode } from '../../../contracts/graph.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type getHistory, HISTORY_PARTS, type HistoryPart } from '../../../contracts/operations/history/get-history.ts';
import type { CommitView, Gap } from '../../../contracts/operations/history/views.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { lackOf } from '../../../graph/answers/sight.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { clipped, viewOf } from '../../../graph/answers/views.ts';
import { authorsOf } from '../../../graph/history/authors.ts';
import { couplingsOf, hiddenAmong } from '../../../graph/history/couplings.ts';
import { historyOf, unavailable } from '../../../graph/history/history.ts';
import type { Commit, History } from '../../../graph/history/model.ts';
import { blameOf, type Past, pastOf } from '../../../graph/history/past.ts';
import { commitView, hotSpotsOf, spanOf } from '../../../graph/history/views.ts';
import { folderNode, isWithin, ROOT } from '../../../graph/tree.ts';

/** Each list that is not the paged one shows an entry for so many bytes of the budget. */
const BYTES_PER_GLIMPSE = 1200;
const SHORT_BODY = 240;

type Found = FoundOf<typeof getHistory>;
type Lists = Partial<Pick<Found, Exclude<HistoryPart, 'commits'>>>;

export async function answerHistory(context: Context, { target, only }: InputOf<typeof getHistory>): Promise<Found> {
  const { pager } = context;
  const node =
    target === undefined ? folderNode(ROOT) : await requireTarget(context, target, ['symbol', 'file', 'folder']);
  const suitable = HISTORY_PARTS.filter((part) => part !== (node.type === 'Directory' ? 'blame' : 'hot_spots'));
  if (only && !suitable.includes(only)) {
    throw new CodeatlasError('invalid_input', `only: for this target, expected one of ${suitable.join(', ')}`);
  }
  const paged = only ?? (target === undefined ? 'hot_spots' : 'commits');
  const usual: HistoryPart[] =
    target === undefined ? ['hot_spots', 'hidden_couplings'] : suitable.filter((part) => part !== 'hidden_couplings');
  const wanted = new Set(only || pager.offset > 0 ? [paged] : usual);

  const history = await historyOf(context);
  const past = await pastOf(context, history, node);
  const { gaps, commits } = past;
  const lists = await listsOf(context, history, node, past, wanted);
  const all = { ...lists, ...(paged === 'commits' && { commits }) };
  const total = all[paged]?.length ?? 0;
  const window: unknown[] =
    paged === 'commits'
      ? await withBodies(context, pager.window(commits), only ? Infinity : SHORT_BODY, gaps)
      : pager.window<unknown>(lists[paged] ?? []);

  const glimpse = Math.floor(pager.budget / BYTES_PER_GLIMPSE) * (target === undefined ? 3 : 1);
  const glimpseOf = <Item>(list: Item[] = []): Item[] => list.slice(0, glimpse);
  const common = {
    target: target === undefined ? undefined : viewOf(node),
    churn: commits[0] && {
      commits: commits.length,
      changes: past.changes.length,
      ...spanOf(commits),
      former_paths: [...past.formerPaths],
    },
    paged,
    totals: Object.fromEntries(Object.entries(all).map(([part, list]) => [part, list.length])),
    authors: glimpseOf(lists.authors),
    hot_spots: glimpseOf(lists.hot_spots),
    hidden_couplings: glimpseOf(lists.hidden_couplings),
    co_changes: glimpseOf(lists.co_changes),
    blame: glimpseOf(lists.blame),
    commits: [],
    gaps,
  };
  return context.answer(total, window, (items) => ({ ...common, [paged]: items }));
}

async function listsOf(
  context: Context,
  history: History,
  node: GraphNode,
  past: Past,
  wanted: ReadonlySet<HistoryPart>,
): Promise<Lists> {
  const lists: Lists = {};
  if (wanted.has('authors')) lists.authors = authorsOf(past.changes);
  if (wanted.has('hot_spots')) lists.hot_spots = hotSpotsOf(history, node.path);
  if (wanted.has('co_changes') || wanted.has('hidden_couplings')) {
    const pairs = history
      .coChanges()
      .flatMap((pair) =>
        isWithin(pair.a, node.path) ? pair : isWithin(pair.b, node.path) ? { ...pair, a: pair.b, b: pair.a } : [],
      );
    const couplings = await couplingsOf(context, pairs);
    if (wanted.has('co_changes')) lists.co_changes = couplings;
    else lists.hidden_couplings = hiddenAmong(couplings);
  }
  if (wanted.has('blame') && history.commits.size > 0) {
    const unread: Gap = { kind: 'unavailable', text: `Messages and blame need ${lackOf(context.sight)}.` };
    const blame = context.sight.level === 'code' ? await blameOf(context, history, node) : unread;
    if (Array.isArray(blame)) lists.blame = blame;
    else if (!past.gaps.some(({ text }) => text.startsWith(blame.text))) past.gaps.push(blame);
  }
  return lists;
}

async function withBodies(
  context: Context,
  commits: readonly Commit[],
  characters: number,
  gaps: Gap[],
): Promise<CommitView[]> {
  const { call, repository, header } = context;
  const readable = commits.flatMap(({ id, subject }) => (subject === undefined ? [] : id));
  let bodies: Record<string, string> = {};
  if (readable.length > 0) {
    try {
      bodies = await call.bus.request('ingest.messages', { repository, revision: header.revision!, commits: readable });
    } catch (error) {
      gaps.push(unavailable(context, 'The bodies of the messages', error));
    }
  }
  return commits.map((commit) => ({
    ...commitView(commit),
    body: clipped(bodies[commit.id] ?? '', characters) || undefined,
  }));
}

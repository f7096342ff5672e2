import type { GraphNode } from '../../contracts/graph.ts';
import type { LinesHistory } from '../../contracts/history.ts';
import type { BlameView } from '../../contracts/operations/history/get-history.ts';
import type { Gap } from '../../contracts/operations/history/views.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { distinct, groupBy } from '../collections.ts';
import { kindOf } from '../lookup.ts';
import { unavailable } from './history.ts';
import type { Commit, FileHistory, History } from './model.ts';
import { commitView } from './views.ts';

const MAX_KEPT_QUESTIONS = 200;

/** What lies behind one folder, file or symbol. Its lists of commits are as in `FileHistory`. */
export interface Past {
  commits: readonly Commit[];
  changes: readonly Commit[];
  formerPaths: readonly string[];
  gaps: Gap[];
}

/** A symbol's past is that of its lines. When git cannot follow them, its file's stands in, and a gap says so. */
export async function pastOf(context: Context, history: History, node: GraphNode): Promise<Past> {
  const files =
    node.type === 'Directory' || history.files.has(node.path)
      ? context.tree.under(node.path).flatMap(({ path }) => history.files.get(path) ?? [])
      : await beforeStagedMove(context, history, node);
  const inOrder = (commits: readonly Commit[]): Commit[] => distinct(commits).sort((a, b) => a.place - b.place);
  const whole: Past = {
    commits: inOrder(files.flatMap(({ commits }) => commits)),
    changes: inOrder(files.flatMap(({ changes }) => changes)),
    formerPaths: node.type === 'Directory' ? [] : (files[0]?.formerPaths ?? []),
    gaps: [...history.gaps],
  };
  if (kindOf(node) !== 'symbol' || whole.commits.length === 0) return whole;

  const lines = await linesOf(context, history, node);
  if ('kind' in lines) {
    return {
      ...whole,
      gaps: [...whole.gaps, { ...lines, text: `${lines.text} The commits are those of the whole file.` }],
    };
  }
  const followed = new Set(lines.commits);
  // Blame also finds lines that were moved here from another file.
  const blamed = lines.blame.flatMap(({ origin }) => originCommit(context, history, origin) ?? []);
  const commits = inOrder([...whole.commits.filter(({ id }) => followed.has(id)), ...blamed]);
  const counting = new Set(whole.changes);
  return { ...whole, commits, changes: commits.filter((commit) => counting.has(commit) || !commit.noise) };
}

/** By commit, most lines first. Uncommitted lines lead. */
export async function blameOf(context: Context, history: History, node: GraphNode): Promise<BlameView[] | Gap> {
  // An empty file counts as one line here, and as none in git.
  if (node.end <= 1 && !(await context.graph.sources([node.path])).get(node.path)) return [];
  const lines = await linesOf(context, history, node);
  if ('kind' in lines) return lines;
  const groups = groupBy(lines.blame, ({ origin }) =>
    origin ? (originCommit(context, history, origin) ?? 'untraced') : 'uncommitted',
  );
  return [...groups]
    .map(([source, runs]): BlameView => {
      const { path } = runs[0]!.origin ?? node;
      return {
        ...(typeof source === 'string'
          ? { origin: source }
          : { origin: 'commit', commit: commitView(source), ...(path !== node.path && { path }) }),
        lines: runs.reduce((sum, { start, end }) => sum + end - start + 1, 0),
        ranges: runs.map(({ start, end }) => ({ start, end })),
      };
    })
    .sort((a, b) => Number(b.origin === 'uncommitted') - Number(a.origin === 'uncommitted') || b.lines - a.lines);
}

async function beforeStagedMove(context: Context, history: History, node: GraphNode): Promise<FileHistory[]> {
  if (history.commits.size === 0 || context.repository.isRemote) return [];
  const lines = await linesOf(context, history, node);
  const from = 'kind' in lines ? undefined : lines.movedFrom;
  const file = from && history.committedFile(from);
  return file ? [{ ...file, formerPaths: [from, ...file.formerPaths] }] : [];
}

function originCommit(
  { sight }: Context,
  history: History,
  origin: LinesHistory['blame'][number]['origin'],
): Commit | undefined {
  return origin && sight.sees(origin.path) ? history.commits.get(origin.commit) : undefined;
}

const keptLines = remembered(async (_context: Context) => new Map<string, Promise<LinesHistory>>());

async function linesOf(context: Context, history: History, node: GraphNode): Promise<LinesHistory | Gap> {
  const { call, repository, header } = context;
  const { id, path, start, end } = node;
  const kept = await keptLines(context);
  const key = `${header.revision} ${id}`;
  if (!kept.has(key)) {
    if (kept.size === MAX_KEPT_QUESTIONS) kept.delete(kept.keys().next().value!);
    // After a staged move, the file's own commits are not known yet.
    const commits = history.files.get(path)?.commits ?? [...history.commits.values()];
    const ignored = commits.flatMap((commit) => (commit.noise === 'ignored' ? commit.id : []));
    const question = { path, start, end, ignored, follows: node.type !== 'File' };
    kept.set(key, call.bus.request('ingest.lines', { repository, revision: header.revision!, ...question }));
  }
  return kept.get(key)!.catch((error: unknown) => {
    kept.delete(key);
    return unavailable(context, 'The history of these lines', error);
  });
}

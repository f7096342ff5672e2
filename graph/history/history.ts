import { messageOf } from '../../contracts/errors.ts';
import { type CommitLog, MAX_COMMITS, storedLogOf } from '../../contracts/history.ts';
import type { Gap } from '../../contracts/operations/history/views.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { coChangesOf } from './co-changes.ts';
import { type Lineages, lineagesOf } from './lineages.ts';
import type { CoChange, FileHistory, History } from './model.ts';

const MAX_KEPT_COMMITS = 200_000;

type Replay = Lineages & { revision: string; gaps: Gap[] };

/** By repository and sight, least recently used first. An edit changes the generation, but none of this. */
const replays = new Map<string, Replay>();

/**
 * The history behind a generation. On first use ingest reads it from git, which takes seconds for a long one. It never
 * fails: `gaps` says what is missing.
 */
export async function historyOf(context: Context): Promise<History> {
  if (!context.header.revision) {
    return without({
      kind: 'no_git',
      text: 'There is no history: this is not a git checkout, or it has no commit yet.',
    });
  }
  const reading = readHistory(context).catch((error: unknown) => without(unavailable(context, 'The history', error)));
  const patience = context.call.session.patienceMilliseconds;
  if (patience === undefined) return reading;
  let timer: NodeJS.Timeout;
  const waiting = new Promise<History>((resolve) => {
    const gap: Gap = { kind: 'pending', text: 'The history is still being read. Ask again shortly.' };
    timer = setTimeout(() => resolve(without(gap)), patience);
  });
  return Promise.race([reading, waiting]).finally(() => clearTimeout(timer));
}

/** The same, but only if an earlier call has had it read for this revision. It never waits for git or ingest. */
export async function historyAtHand(context: Context): Promise<History | undefined> {
  const replay = await storedReplay(context).catch(() => undefined);
  return replay && historyIn(context, replay);
}

/** What git complained of can name a hidden path. */
export function unavailable({ sight }: Context, what: string, error: unknown): Gap {
  const cause = sight.key === '' ? `: ${messageOf(error).replace(/\.$/, '')}` : '';
  return { kind: 'unavailable', text: `${what} could not be read${cause}.` };
}

const readHistory = remembered(async (context: Context): Promise<History> => {
  const { call, repository, header } = context;
  const stored = await storedReplay(context);
  // A clone can be deepened while its revision stays the same.
  if (stored && !stored.gaps.some(({ kind }) => kind === 'shallow' || kind === 'partial'))
    return historyIn(context, stored);
  const text = await call.bus.request('ingest.history', { repository, revision: header.revision! });
  return historyIn(context, keep(context, replayOf(context, JSON.parse(text) as CommitLog)));
});

async function storedReplay(context: Context): Promise<Replay | undefined> {
  const { call, repository, header } = context;
  if (!header.revision) return undefined;
  const kept = replays.get(keyOf(context));
  if (kept?.revision === header.revision) return keep(context, kept);
  const log = await storedLogOf(call.store.derived(repository.id), header.revision);
  return log && keep(context, replayOf(context, log));
}

function keep(context: Context, replay: Replay): Replay {
  replays.delete(keyOf(context));
  let total = replay.commits.size;
  for (const [key, { commits }] of [...replays].reverse()) {
    if ((total += commits.size + 1) > MAX_KEPT_COMMITS) replays.delete(key);
  }
  replays.set(keyOf(context), replay);
  return replay;
}

function keyOf({ repository, sight }: Context): string {
  return `${repository.id} ${sight.level} ${sight.key}`;
}

function replayOf({ sight }: Context, log: CommitLog): Replay {
  const gaps: (Gap | false)[] = [
    log.isShallow && {
      kind: 'shallow',
      text: 'This is a shallow clone, so older commits are missing. `git fetch --unshallow` brings them.',
    },
    log.isPartial && {
      kind: 'partial',
      text: 'This is a partial clone, so a file that was moved and edited in one commit starts anew there.',
    },
    log.lacking !== undefined && {
      kind: 'partial',
      text: 'This clone lacks some old contents, so a file that was moved and edited in such a commit starts anew there.',
    },
    log.isCut && { kind: 'limit', text: `Only the latest ${MAX_COMMITS} commits were read.` },
  ];
  return { ...lineagesOf(log, sight), revision: log.revision, gaps: gaps.filter((gap) => gap !== false) };
}

const histories = new WeakMap<Context['tree'], { replay: Replay; history: History }>();

function historyIn({ tree }: Context, replay: Replay): History {
  const known = histories.get(tree);
  if (known?.replay === replay) return known.history;
  const files = new Map<string, FileHistory>();
  for (const { path } of tree.files) {
    const file = replay.fileAt(path);
    if (file) files.set(path, file);
  }
  let pairs: CoChange[] | undefined;
  const history = {
    files,
    commits: replay.commits,
    committedFile: (path: string) => (replay.isCommitted(path) ? replay.fileAt(path) : undefined),
    gaps: replay.gaps,
    coChanges: () => (pairs ??= coChangesOf(files)),
  };
  histories.set(tree, { replay, history });
  return history;
}

function without(gap: Gap): History {
  return { files: new Map(), commits: new Map(), committedFile: () => undefined, coChanges: () => [], gaps: [gap] };
}

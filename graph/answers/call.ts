import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { unknownOperation, type Operation, type Session } from '../../contracts/operation.ts';
import { type MissAnswer, missVerdict } from '../../contracts/operations/answer.ts';
import type { Freshness, Repository } from '../../contracts/repository.ts';
import { isNotIndexed, type Store } from '../../contracts/store.ts';
import { leavingTrail } from '../access/trail.ts';
import { type CommonInput, type Context, createContextFactory, type Handler } from './context.ts';
import { locate, requireLevel } from './locate.ts';
import { TargetMissed } from './miss.ts';
import { type Sight, sightWithin, WHOLE_SIGHT } from './sight.ts';
import { despiteDamagedRecords } from './without-records.ts';

/** One call of an operation, as its caller may see things. */
export interface Call {
  operation: Operation;
  input: CommonInput;
  session: Session;
  bus: Bus;
  /** It shows only the repositories and files that the caller may see. Of records, only remotes and jobs are narrowed: see `Sight`. */
  store: Store;
  /** Why the store shows no records, if it does not. */
  withoutRecords?: string;
  sightOf(repository: Repository): Sight;
  /** The repository that a `repo` field means, brought up to date. */
  locate(repo: string | undefined): Promise<Located>;
  /** Runs `work` on one generation. It may be run again, so it must have no effects. */
  read<Result>(located: Located, work: (context: Context) => Promise<Result>): Promise<Result>;
}

export interface Located {
  repository: Repository;
  freshness: Freshness;
  /** The `indexedAt` of the generation that was found to match a working tree. */
  matchedAt?: string;
}

export type CallHandler = (call: Call, input: never) => Promise<unknown>;

/** By operation. Each loads on first use, so that a one-shot command pays for one alone. */
export type Handlers = Record<string, () => Promise<CallHandler>>;

/** Runs an operation on input that is already validated. */
export type Answering = (operation: Operation, input: CommonInput, session: Session) => Promise<unknown>;

/** The one way in which any service gives a handler its view of the store. */
export function createAnswering({ bus, store: whole }: { bus: Bus; store: Store }, handlers: Handlers): Answering {
  const createContext = createContextFactory();
  return (operation, input, session) =>
    despiteDamagedRecords(operation.name, whole, (store, withoutRecords) =>
      answerTo({ operation, input, session, bus, store, withoutRecords }),
    );

  async function answerTo(given: Omit<Call, 'sightOf' | 'locate' | 'read'>): Promise<unknown> {
    const { operation, input, session } = given;
    const load = handlers[operation.name];
    if (!load) throw unknownOperation(operation.name);
    const call: Call = {
      ...given,
      sightOf: (repository) => sightWithin(WHOLE_SIGHT, repository),
      locate: async (repo) => requireLevel(call, await locate(call, repo, session)),
      read: (located, work) =>
        readGraph(located, work).catch(async (error: unknown) => {
          const { repository, freshness } = located;
          if (!isNotIndexed(error) || !freshness.fresh || repository.isRemote) throw explainedBy(located, error);
          // The graph was damaged, removed or overtaken. Whoever writes it after this has looked later than the call began.
          const again = { ...(await locateAgain(call, repository)), matchedAt: undefined };
          if (again.freshness.fresh) locatedAgain.add(repository.id);
          return readGraph(again, work).catch((failure: unknown) => Promise.reject(explainedBy(again, failure)));
        }),
    };
    const locatedAgain = new Set<string>();
    const readGraph: Call['read'] = (located, work) =>
      call.store.read(located.repository.id, async (stored) => {
        const { repository, matchedAt } = located;
        // A writer that was under way may have read the files before their last change.
        if (matchedAt && matchedAt !== stored.generation.indexedAt && !locatedAgain.has(repository.id))
          throw new CodeatlasError('not_indexed', `Another update of ${repository.name} came in between.`);
        const graph = repository.imported
          ? (await import('../bundles/imported-graph.ts')).asImported(stored, repository)
          : stored;
        return work(await createContext(call, located, graph));
      });
    if (session.access) {
      const { narrow } = await import('../access/narrow.ts');
      Object.assign(call, narrow(call, session.access));
    }
    const answer = async (): Promise<unknown> => (await load())(call, input as never);
    return (session.trail ? leavingTrail(call, session.trail, answer) : answer()).catch(refuseMiss);
  }
}

/** For a question about the one repository that its `repo` field means. A missed target is an ordinary answer. */
export function inRepository(handler: Handler): CallHandler {
  return async (call, input) =>
    call.read(await call.locate(call.input.repo), (context) => orMiss(context, handler(context, input)));
}

export function orMiss<Result>(context: Context, answering: Promise<Result>): Promise<Result | MissAnswer> {
  return answering.catch((error: unknown) => {
    if (!(error instanceof TargetMissed)) throw error;
    const { miss } = error;
    const shown = context.pager.window(miss.candidates);
    return context.answer(miss.candidates.length, shown, (candidates) => ({ miss: { ...miss, candidates } }));
  });
}

/** An operation whose answer has no form for a miss refuses instead. */
function refuseMiss(error: unknown): never {
  if (!(error instanceof TargetMissed)) throw error;
  throw new CodeatlasError('not_found', missVerdict(error.miss, error.miss.candidates.length));
}

/** The session's own folder is registered anew by its name, when another process has just removed it. */
async function locateAgain(call: Call, { id, name, root }: Repository): Promise<Located> {
  const located = await call.locate(id).catch((error: unknown) => {
    if (error instanceof CodeatlasError && error.code === 'not_found') return call.locate(name);
    throw error;
  });
  if (located.repository.root !== root)
    throw new CodeatlasError('not_found', `${name} was removed or moved meanwhile.`);
  return located;
}

function explainedBy({ repository, freshness }: Located, error: unknown): unknown {
  if (freshness.fresh || !isNotIndexed(error)) return error;
  if (repository.imported) {
    const advice = 'Import its bundle again.';
    return new CodeatlasError('not_indexed', `The graph of ${repository.name} is damaged or unfinished. ${advice}`);
  }
  return new CodeatlasError('not_indexed', `${repository.name} is not indexed yet: ${freshness.reason}`);
}

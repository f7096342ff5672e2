import { type GraphNode, KEY_TYPES } from '../../../../contracts/graph.ts';
import { MAX_BUDGET } from '../../../../contracts/operations/answer.ts';
import type {
  Consumer,
  ConsumersAnswer,
  ConsumersMiss,
  findConsumers,
  Subject,
} from '../../../../contracts/operations/organisation/find-consumers.ts';
import { organisationId, splitOrganisationId } from '../../../../contracts/operations/organisation/span.ts';
import type { Platform } from '../../../../contracts/platform.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { contactsOf } from '../../../../graph/contacts/contacts.ts';
import { nodeMap, withContents } from '../../../../graph/nodes.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { lineReader } from '../../../../graph/sources.ts';
import { USE_VERBS } from '../../impact/crossings.ts';
import { consumersIndexedHere, inReadingOrder, MAX_CODE, totalsOf } from '../../organisation/consumers/answer.ts';
import { followOnPlatform, missingHalf, spanWithout } from './impact.ts';

type Input = InputOf<typeof findConsumers>;
type Reply = ConsumersAnswer | ConsumersMiss;

/** The working tree says what the target is and how it uses it itself. The platform says who else does. */
export async function consumersWithPlatform(call: Call, platform: Platform, input: Input): Promise<Reply> {
  const own = await call.locate(input.repo);
  const whole = { target: input.target, repo: input.repo, budget: MAX_BUDGET };
  const here = await consumersIndexedHere({ ...call, input: whole }, whole);
  if ('miss' in here && here.miss.reason === 'ambiguous') return pagedMiss(call, here);
  const found = 'miss' in here ? undefined : here;

  return call.read(own, async (context) => {
    let there: Reply, copy: string | undefined;
    try {
      copy = (await platform.copy())?.name;
      there = await askPlatform(context, platform, copy, input, found);
    } catch (error) {
      const note = missingHalf(error);
      return 'miss' in here
        ? pagedMiss(call, { ...here, miss: { ...here.miss, advice: note } })
        : paged(call, { ...here, is_incomplete: true, notes: [note, ...here.notes] });
    }
    if (!('miss' in there)) return paged(call, await merged(context, found, there, copy));
    if (found && there.miss.reason === 'unknown') {
      return paged(call, { ...found, span: spanOfBoth(context, there, copy) });
    }
    return pagedMiss(call, there);
  });
}

async function askPlatform(
  context: Context,
  platform: Platform,
  copy: string | undefined,
  { target, repo, project }: Input,
  here: ConsumersAnswer | undefined,
): Promise<Reply> {
  const ask = (question: object): Promise<Reply> =>
    platform.call('find_consumers', { project, budget: MAX_BUDGET, ...question }) as Promise<Reply>;
  const [subject] = here?.subjects ?? [];
  const id = subject && isCode(subject) ? splitOrganisationId(subject.target)?.id : undefined;
  if (id !== undefined) {
    const reply = copy === undefined ? undefined : await ask({ target: id, repo: copy });
    if (reply && !('miss' in reply)) return reply;
    const node = (await nodeMap(context.graph, [id])).get(id);
    return byExportNames(context, platform, here!, node ? await withContents(context.graph, node) : [], project);
  }
  // What the working tree has just lost is still in the copy, and there it hides its namesakes.
  if (copy !== undefined && (repo !== undefined || !here)) {
    const reply = await ask({ target, repo: copy });
    if (repo !== undefined || ('subjects' in reply && isCode(reply.subjects[0]!))) return reply;
  }
  return ask({ target });
}

/** For code that the platform does not have under this id: it is new or moved, or its checkout is unknown there. */
async function byExportNames(
  context: Context,
  platform: Platform,
  here: ConsumersAnswer,
  nodes: GraphNode[],
  project: string | undefined,
): Promise<ConsumersAnswer> {
  const question = { depth: 1, profile: 'code_only', project } as const;
  const { span, crossings, owners, notes, copy } = await followOnPlatform(
    context,
    platform,
    { nodes },
    [],
    [],
    question,
  );
  const kinds = new Map(Object.entries(USE_VERBS).map(([kind, verb]) => [verb, kind as Consumer['kind']]));
  const consumers = crossings
    .filter(({ hop }) => hop === 1)
    .map(({ to: { repository, id, path, line, verb }, certain, reason }): Consumer => {
      const doubt = certain ? { evidence: 'inferred' as const } : { evidence: 'heuristic' as const, reason };
      return { repository, from: id, path, line, kind: kinds.get(verb)!, ...doubt, uses: here.subjects[0]! };
    });
  const gap = 'The platform lacks this code, so only resolved uses through packages were looked for.';
  return {
    ...here,
    span,
    owners: owners.filter(({ repository }) => consumers.some((each) => each.repository === repository)),
    is_incomplete: true,
    notes: copy === undefined ? notes : [gap],
    consumers,
    heuristic: [],
  };
}

async function merged(
  context: Context,
  here: ConsumersAnswer | undefined,
  there: ConsumersAnswer,
  copy: string | undefined,
): Promise<ConsumersAnswer> {
  const { name } = context.repository;
  const isReal = ({ path }: Subject): boolean => path !== undefined && !isTestPath(path);
  const own = here?.subjects.filter((subject) => (there.subjects.some(isReal) ? isReal(subject) : subject.path)) ?? [];
  const isOwn = ({ repository }: Subject): boolean => repository !== undefined && [copy, name].includes(repository);
  const current = (subject: Subject): Subject => {
    if (!isOwn(subject)) return subject;
    const id = splitOrganisationId(subject.target)?.id;
    const renamed = { ...subject, repository: name, target: id ? organisationId(name, id) : subject.target };
    return own.find((each) => each.type === subject.type && each.name === subject.name) ?? renamed;
  };
  const subjects = [
    ...own,
    ...there.subjects.filter((subject) => own.length === 0 || (subject.repository && !isOwn(subject))),
  ];
  const isGone = own.length === 0 && there.subjects.some(isOwn);

  const inCopy = groupBy([...there.consumers, ...there.heuristic], ({ repository }) => repository === copy);
  const kept = await stillWritten(context, inCopy.get(true) ?? []);
  const places = new Set(kept.map(({ path, line }) => `${path}:${line}`));
  const local = [...(here?.consumers ?? []), ...(here?.heuristic ?? [])];
  const all = [...(inCopy.get(false) ?? []), ...kept].map((each) => ({ ...each, uses: current(each.uses) }));
  return {
    ...there,
    span: spanOfBoth(context, there, copy),
    subjects: subjects.map(current),
    totals: { ...there.totals, subjects: there.totals.subjects - there.subjects.length + subjects.length },
    owners: there.owners.filter(({ repository }) => repository !== copy),
    is_incomplete: there.is_incomplete || Boolean(here?.is_incomplete) || there.page.next_offset !== undefined,
    notes: distinct([
      ...(isGone
        ? ['The working tree no longer has it. Its place is that in the commit which the platform indexed.']
        : []),
      ...(there.page.next_offset
        ? [`Only the first ${there.page.count} of the platform's ${there.page.total} count.`]
        : []),
      ...there.notes,
      ...(here?.notes.filter((note) => note.startsWith('Could not tell')) ?? []),
    ]),
    consumers: [...all, ...local.filter(({ path, line }) => !places.has(`${path}:${line}`))],
    heuristic: [],
  };
}

/** Only the platform can match a call with another service. Its verdict holds while the same code is in the same symbol. */
async function stillWritten(context: Context, inCopy: Consumer[]): Promise<Consumer[]> {
  if (inCopy.length === 0) return [];
  const bySymbol = groupBy((await contactsOf(context)).all, ({ symbol }) => symbol);
  const read = await lineReader(
    context.graph,
    inCopy.map(({ path }) => path),
  );
  return inCopy.flatMap((use) => {
    const lines = (bySymbol.get(use.from) ?? []).flatMap(({ type, lines: at }) => (type === use.uses.type ? at : []));
    const line = lines.find((each) => oneLine(read(use.path, each) ?? '', MAX_CODE) === use.code);
    return line === undefined ? [] : { ...use, repository: context.repository.name, line };
  });
}

function spanOfBoth({ header }: Context, { span }: Reply, copy: string | undefined): Reply['span'] {
  const others = spanWithout(
    span,
    copy,
    span.repositories.map(({ name }) => name),
  );
  return { ...others, repositories: [header, ...others.repositories] };
}

function paged(call: Call, answer: ConsumersAnswer): ConsumersAnswer {
  const all = inReadingOrder([...answer.consumers, ...answer.heuristic]);
  const totals = totalsOf(answer.totals.subjects, all);
  const pager = new Pager(call.input);
  return pager.fit(
    all.length,
    pager.window(all),
    (shown, page) => {
      const cited = new Set(
        [...answer.subjects, ...shown, ...shown.map(({ uses }) => uses)].map((each) => each.repository),
      );
      return {
        ...answer,
        span: { ...answer.span, repositories: answer.span.repositories.filter(({ name }) => cited.has(name)) },
        totals,
        is_incomplete: answer.is_incomplete || totals.heuristic > 0,
        consumers: shown.filter(({ evidence }) => evidence !== 'heuristic'),
        heuristic: shown.filter(({ evidence }) => evidence === 'heuristic'),
        page,
      };
    },
    call.operation.render,
  );
}

function pagedMiss(call: Call, answer: ConsumersMiss): ConsumersMiss {
  const { miss } = answer;
  const pager = new Pager(call.input);
  return pager.fit(
    answer.page.total,
    pager.window(miss.candidates),
    (candidates, page) => ({ ...answer, miss: { ...miss, candidates }, page }),
    call.operation.render,
  );
}

function isCode({ type }: Subject): boolean {
  return type !== 'Package' && !(KEY_TYPES as readonly string[]).includes(type);
}

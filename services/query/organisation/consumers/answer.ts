import type {
  Consumer,
  ConsumersAnswer,
  ConsumersMiss,
  findConsumers,
  Subject,
} from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import { unknownKeyNotes } from '../../../../graph/contacts/unsearched.ts';
import { onceChecked, type Organisation, organisationOf } from '../../../../graph/organisation/members.ts';
import { answerAcross } from '../../../../graph/organisation/span.ts';
import { owningTeamsOf } from '../../../../graph/ownership/across.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { citedLines } from '../cited-lines.ts';
import { homeOf, NO_HOME } from '../home.ts';
import type { Findings } from './findings.ts';
import { wantedKeyOf } from './key-names.ts';
import { meaningsOf } from './meanings.ts';

const USUAL_LINE_BYTES = 110;
export const MAX_CODE = 90;
const MOST_SUBJECTS = 5;

export async function answerConsumers(
  call: Call,
  input: InputOf<typeof findConsumers>,
): Promise<ConsumersAnswer | ConsumersMiss> {
  const { platform } = call.session;
  if (!platform) return consumersIndexedHere(call, input);
  return (await import('../../integration/platform/consumers.ts')).consumersWithPlatform(call, platform, input);
}

export async function consumersIndexedHere(
  call: Call,
  { target: text, project, repo }: InputOf<typeof findConsumers>,
): Promise<ConsumersAnswer | ConsumersMiss> {
  const { home: own, isUnindexedFolder } = await homeOf(call);
  const first = await organisationOf(call, { project, own });
  const home = [...first.members, ...first.outsiders].find(({ repository }) => repository.id === own?.repository.id);
  // It is the reading that says why there is no graph.
  if (own && repo !== undefined && !home) await call.read(own, async () => {});

  const { meanings, near } = await meaningsOf({ call, organisation: first, text, home, isNamed: repo !== undefined });
  const [meaning] = meanings;
  if (!meaning || meanings.length > 1) {
    const candidates = meaning ? meanings.map(({ subject }) => subject) : near;
    const { type, name } = wantedKeyOf(text);
    const gaps = !meaning && type ? await unknownKeyNotes(call, first.members, { type, name }) : [];
    const advice = [...(!meaning && isUnindexedFolder ? [NO_HOME] : []), ...gaps].join(' ') || undefined;
    const miss = { target: oneLine(text), reason: meaning ? ('ambiguous' as const) : ('unknown' as const), advice };
    return answerAcross(call, first, candidates.length, new Pager(call.input).window(candidates), (shown) => ({
      body: { miss: { ...miss, candidates: shown } },
      cited: repositoriesOf(shown),
    }));
  }

  const { organisation, result } = await onceChecked(call, first, meaning.find, ({ subjects, consumers }) =>
    repositoriesOf([...subjects, ...consumers]),
  );
  return answerOf(call, organisation, result);
}

async function answerOf(call: Call, organisation: Organisation, findings: Findings): Promise<ConsumersAnswer> {
  const { notes, gaps, blindSpots } = findings;
  const all = inReadingOrder(findings.consumers);
  const totals = totalsOf(findings.subjects.length, all);
  const owners = await owningTeamsOf(
    call,
    organisation.members,
    all.filter(({ evidence }) => evidence !== 'heuristic'),
  );
  const isIncomplete =
    totals.heuristic + gaps.length + organisation.notIndexed.length > 0 ||
    blindSpots !== undefined ||
    organisation.members.some(({ freshness }) => !freshness.fresh);
  const subjects = findings.subjects.slice(0, MOST_SUBJECTS);
  const shown = await withCode(call, organisation, new Pager(call.input).window(all, USUAL_LINE_BYTES));
  return answerAcross(call, organisation, all.length, shown, (consumers) => ({
    body: {
      subjects,
      totals,
      owners,
      is_incomplete: isIncomplete,
      notes: [...notes, ...gaps],
      consumers: consumers.filter(({ evidence }) => evidence !== 'heuristic'),
      heuristic: consumers.filter(({ evidence }) => evidence === 'heuristic'),
      blind_spots: blindSpots,
    },
    cited: repositoriesOf([...subjects, ...consumers, ...consumers.map(({ uses }) => uses)]),
  }));
}

export function totalsOf(subjects: number, all: readonly Consumer[]): ConsumersAnswer['totals'] {
  const certain = all.filter(({ evidence }) => evidence !== 'heuristic');
  return {
    subjects,
    uses: certain.length,
    heuristic: all.length - certain.length,
    repositories: [...groupBy(certain, ({ repository }) => repository)]
      .map(([name, uses]) => ({ name, uses: uses.length }))
      .sort((a, b) => b.uses - a.uses || compareText(a.name, b.name)),
  };
}

/** Resolved before heuristic, then by repository, with product code before tests and imports last. */
export function inReadingOrder(consumers: readonly Consumer[]): Consumer[] {
  const seen = new Set<string>();
  return consumers
    .map((consumer) => ({ consumer, rank: 2 * Number(isTestPath(consumer.path)) + Number(consumer.kind === 'import') }))
    .sort(
      ({ consumer: a, rank: first }, { consumer: b, rank: second }) =>
        Number(a.evidence === 'heuristic') - Number(b.evidence === 'heuristic') ||
        compareText(a.repository, b.repository) ||
        first - second ||
        compareText(a.path, b.path) ||
        a.line - b.line ||
        compareText(a.uses.name, b.uses.name),
    )
    .map(({ consumer }) => consumer)
    .filter(({ repository, path, line, uses }) => {
      const key = [repository, path, line, uses.repository, uses.name].join('\n');
      return !seen.has(key) && seen.add(key);
    });
}

async function withCode(call: Call, { members }: Organisation, consumers: Consumer[]): Promise<Consumer[]> {
  const lineAt = await citedLines(call, members, consumers);
  return consumers.map((consumer) => {
    const code = lineAt(consumer);
    return code ? { ...consumer, code: oneLine(code, MAX_CODE) } : consumer;
  });
}

function repositoriesOf(items: readonly Pick<Subject, 'repository'>[]): string[] {
  return items.flatMap(({ repository }) => repository ?? []);
}

import { CodeatlasError, refuse } from '../../../contracts/errors.ts';
import { FUSION_SECTIONS, type StoredReading } from '../../../contracts/fusion.ts';
import type { Fact, FusionReport, getFusionReport, refineFusion } from '../../../contracts/operations/fusion/report.ts';
import type { ModelUse } from '../../../contracts/operations/reasoning/shapes.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { abridged } from '../../../graph/fusion/facts.ts';
import { type Measured, measureFusion } from '../../../graph/fusion/measure.ts';
import type { Organisation } from '../../../graph/organisation/members.ts';
import { originJudge, scopeOf } from '../../../graph/organisation/origins.ts';
import { type Chosen, chosenOrganisation } from '../../../graph/organisation/selection.ts';
import { answerAcross } from '../../../graph/organisation/span.ts';
import { type Consent, consentAmong, refusalToReader } from '../reasoning/across.ts';
import { Consultation } from '../reasoning/consultation.ts';
import type { Summarizer } from '../summarizer.ts';
import { type Dossier, dossierOf, readingNow, readingOf } from './reading.ts';

const LISTED_DETAILS = 4;
const PLACES_A_LINE = 8;
const MOST_INSTRUCTIONS = 10;

interface Fusing {
  summarizer: Summarizer;
  call: Call;
  consultation: Consultation;
  organisation: Organisation;
  measured: Measured;
  consent: Consent;
  /** The id of its record. */
  scope: string;
  dossier(): Promise<Dossier>;
}

export async function answerFusionReport(
  summarizer: Summarizer,
  call: Call,
  { section, fact: id, ask, offset, ...chosen }: InputOf<typeof getFusionReport>,
): Promise<FusionReport> {
  const fusing = await fuse(summarizer, call, chosen);
  const { facts } = fusing.measured;
  if (id !== undefined) {
    const fact = facts.find((each) => each.id.toLowerCase() === id.toLowerCase());
    if (!fact) throw new CodeatlasError('not_found', `This report has no fact ${JSON.stringify(oneLine(id))}.`);
    return pageOfFact(fusing, fact);
  }
  const listed = facts.filter((fact) => !section || fact.section === section);
  if (offset) return pageOfFacts(fusing, listed);

  const last = (await readingsOf(fusing)).at(-1);
  const isDue = ask && !refusalOf(fusing) && last?.digest !== (await fusing.dossier()).digest;
  const model = isDue ? await read(fusing, last?.instructions ?? []) : undefined;
  return pageOfFacts(fusing, listed, await modelPartOf(fusing, model));
}

export async function answerRefineFusion(
  summarizer: Summarizer,
  call: Call,
  { instruction, undo, ...chosen }: InputOf<typeof refineFusion>,
): Promise<FusionReport> {
  if (Boolean(undo) === (instruction !== undefined)) refuse('Give either an instruction or undo.');
  const fusing = await fuse(summarizer, call, chosen);
  const last = (await readingsOf(fusing)).at(-1);
  const standing = last?.instructions ?? [];
  let model: ModelUse | undefined;
  if (instruction === undefined) {
    if (standing.length === 0) refuse('No instruction was given about these repositories, so there is none to undo.');
    await store(fusing, standing.length, []);
  } else {
    const refusal = refusalOf(fusing);
    if (refusal) refuse(`Only a model's reading can be refined. ${refusal}`);
    const wish = oneLine(instruction, instruction.length);
    const isRepeated = standing.at(-1) === wish;
    if (!isRepeated && standing.length >= MOST_INSTRUCTIONS) {
      refuse(`${MOST_INSTRUCTIONS} instructions stand already, which is the most. Undo one first.`);
    }
    const isDone = isRepeated && last!.digest === (await fusing.dossier()).digest;
    if (!isDone) model = await read(fusing, isRepeated ? standing : [...standing, wish], last);
  }
  return pageOfFacts(fusing, fusing.measured.facts, await modelPartOf(fusing, model));
}

async function fuse(summarizer: Summarizer, call: Call, chosen: Chosen): Promise<Fusing> {
  const consultation = new Consultation(summarizer, call);
  const organisation = await chosenOrganisation(call, chosen);
  const { members } = organisation;
  const measured = await measureFusion(call, organisation);
  const consent = await consentAmong(summarizer, consultation, members);
  let dossier: Promise<Dossier> | undefined;
  return {
    summarizer,
    call,
    consultation,
    organisation,
    measured,
    consent,
    scope: scopeOf(call, members),
    dossier: () => (dossier ??= dossierOf(call, consent.refusal ? members : consent.members, measured)),
  };
}

function refusalOf({ call, consent, measured }: Fusing): string | undefined {
  const isAlone = measured.services.countIn(consent.members.map(({ repository }) => repository.name)) < 2;
  const alone = isAlone ? 'No model was asked, since it could be shown only one service.' : undefined;
  return consent.refusal ?? alone ?? refusalToReader(call);
}

async function readingsOf({ call, scope }: Fusing): Promise<StoredReading[]> {
  const [record, sees] = await Promise.all([call.store.records.get('fusion', scope), originJudge(call)]);
  return record?.readings.filter(({ origin }) => sees(origin)) ?? [];
}

async function read(fusing: Fusing, instructions: string[], earlier?: StoredReading): Promise<ModelUse> {
  const { summarizer, consultation, scope } = fusing;
  const dossier = await fusing.dossier();
  // What was written from a repository that has opted out since does not go back to a model.
  const mayBeShown = earlier?.origin.repositories.every(({ identity }) =>
    dossier.members.some(({ repository }) => repository.identity === identity),
  );
  const readings = await readingsOf(fusing);
  return consultation.attempt(['fusion', scope, dossier.digest, instructions, readings.at(-1)?.at], async () => {
    const reading = await readingOf(summarizer, dossier, instructions, mayBeShown ? earlier : undefined);
    await store(fusing, instructions.length, [reading]);
  });
}

/** Each number of instructions has one reading. Those with at least `from` give way. */
async function store({ call, scope }: Fusing, from: number, added: StoredReading[]): Promise<void> {
  await call.store.records.update('fusion', scope, (record) => ({
    readings: [...(record?.readings ?? []).filter(({ instructions }) => instructions.length < from), ...added],
  }));
}

type ModelPart = Pick<FusionReport, 'reading' | 'model'>;

async function modelPartOf(fusing: Fusing, asked: ModelUse | undefined): Promise<ModelPart> {
  const { call, organisation, measured } = fusing;
  const reason = refusalOf(fusing);
  const model = asked ?? (reason ? { state: 'not_asked' as const, reason } : undefined);
  const last = (await readingsOf(fusing)).at(-1);
  const reading = last && {
    ...(await readingNow(call, organisation.members, measured.facts, last)),
    is_stale: last.digest !== (await fusing.dossier()).digest,
  };
  return { ...(reading && { reading }), ...(model && { model }) };
}

function pageOfFacts(fusing: Fusing, facts: readonly Fact[], part: ModelPart = {}): FusionReport {
  const window = new Pager(fusing.call.input).window(facts).map((fact) => abridged(fact, LISTED_DETAILS));
  return pageOf(fusing, facts.length, window, (shown) => shown, part);
}

function pageOfFact(fusing: Fusing, fact: Fact): FusionReport {
  const all = fact.details.flatMap((detail) =>
    batchesOf(detail.places, PLACES_A_LINE).map((places) => ({ ...detail, places })),
  );
  const window = new Pager(fusing.call.input).window(all);
  return pageOf(fusing, all.length, window, (details) => [{ ...fact, details, total_details: details.length }], {});
}

function pageOf<Item>(
  { call, organisation, measured, consent }: Fusing,
  total: number,
  window: readonly Item[],
  factsOf: (items: Item[]) => Fact[],
  part: ModelPart,
): FusionReport {
  const tallies = FUSION_SECTIONS.map((section) => {
    const own = measured.facts.filter((fact) => fact.section === section);
    const heuristic = own.filter(({ doubt }) => doubt).length;
    return [section, { certain: own.length - heuristic, heuristic }];
  });
  const totals = Object.fromEntries(tallies) as FusionReport['totals'];
  const services = measured.services.countIn(organisation.members.map(({ repository }) => repository.name));
  const notes = [...measured.notes, ...consent.notes];
  return answerAcross(call, organisation, total, window, (items) => {
    const facts = factsOf(items);
    const spots = facts.flatMap(({ details }) => details.flatMap(({ places, to = [] }) => [...places, ...to]));
    return { body: { services, totals, facts, notes, ...part }, cited: spots.map(({ repository }) => repository) };
  });
}

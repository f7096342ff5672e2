import { hash } from 'node:crypto';
import { CodeatlasError } from '../../../../contracts/errors.ts';
import type { GraphNode } from '../../../../contracts/graph.ts';
import type { Dossier, StoredOpinion } from '../../../../contracts/model-review.ts';
import type { OpinionView } from '../../../../contracts/operations/evidence/get-review.ts';
import type { ModelUse } from '../../../../contracts/operations/reasoning/shapes.ts';
import type { Call, Located } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { clipped } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import { linesOf } from '../../../../graph/intent/pins.ts';
import { bodyHash } from '../../../../graph/sources.ts';
import { codeFlows } from '../flows/flows.ts';
import { whyIntentIsUnread, perCall } from '../subjects.ts';
import type { Examination } from './review.ts';

const MAX_FEATURES = 25;
const MAX_FUNCTIONS = 40;
const MAX_LINES = 120;
const LONGEST_LINE = 200;

/** A dossier, with what it takes to tell later whether an opinion on it still stands. */
export interface Case {
  feature: string;
  digest: string;
  dossier: Dossier;
  hashes: Map<string, string>;
}

const storedIn = perCall(async ({ call, repository, sight }): Promise<StoredOpinion[]> => {
  if (sight.level !== 'code') return [];
  return (await call.store.records.get('model_review', recordId(repository, sight)))?.opinions ?? [];
});

/** The features that have code, and something to hold it against. */
export async function casesOf(context: Context, examinations: readonly Examination[]): Promise<Case[]> {
  const fit = examinations.filter(({ review, testing }) => review.expected.length > 0 && testing.functions.length > 0);
  if (fit.length > MAX_FEATURES) {
    const message = `A model reviews at most ${MAX_FEATURES} features at once, and intent is stated for ${fit.length}. Name a feature, component or folder.`;
    throw new CodeatlasError('limit_exceeded', message);
  }
  const cases: Case[] = [];
  for (const examination of fit) {
    const nodes = (await mostTellingFirst(context, examination)).slice(0, MAX_FUNCTIONS);
    const bodies = await bodiesIn(context, nodes);
    const code = nodes.map(({ id, path, start, end }) => {
      const lines = bodies.get(id)!.slice(0, MAX_LINES);
      return { id, path, start, end, lines: lines.map((line) => clipped(line, LONGEST_LINE)) };
    });
    cases.push({
      feature: examination.subject.id,
      digest: digestOf(context, examination),
      dossier: { name: examination.subject.name, statements: statementsOf(examination), code },
      hashes: new Map([...bodies].map(([id, lines]) => [id, bodyHash(lines.join('\n'))])),
    });
  }
  return cases;
}

/** Asks the summarizer, outside any read. The opinions are kept in one write, or none is. */
export async function consult(call: Call, { repository }: Located, cases: readonly Case[]): Promise<ModelUse> {
  const sight = call.sightOf(repository);
  if (sight.level !== 'code') return { state: 'not_asked', reason: `No model was asked: ${whyIntentIsUnread(sight)}.` };
  if (cases.length === 0)
    return { state: 'not_asked', reason: 'No model was asked: no decision or anchor says what this code should do.' };
  const { credential, patienceMilliseconds, signal } = call.session;
  const { model, opinions } = await call.bus
    .request('summarizer.review', {
      repository,
      session: { credential, patienceMilliseconds, signal },
      dossiers: cases.map(({ dossier }) => dossier),
    })
    .catch((error: unknown) => {
      if (!(error instanceof CodeatlasError)) throw error;
      return { model: { state: 'failed' as const, fault: error.code, reason: error.message }, opinions: undefined };
    });
  if (!opinions) return model;
  const at = new Date().toISOString();
  const fresh = cases.map(({ feature, digest, hashes }, index): StoredOpinion => {
    const opinion = opinions[index]!;
    const objections = opinion.objections.map((each) => ({ ...each, hashes: each.cites.map((id) => hashes.get(id)!) }));
    return { ...opinion, feature, model: model.name!, at, digest, objections };
  });
  await call.store.records.update('model_review', recordId(repository, sight), (record) => ({
    opinions: [
      ...(record?.opinions ?? []).filter((old) => !cases.some(({ feature }) => feature === old.feature)),
      ...fresh,
    ],
  }));
  return model;
}

/** An objection stands until the code that it cites, or its statement, changes. An edit elsewhere does not clear it. */
export async function opinionOn(context: Context, examination: Examination): Promise<OpinionView | undefined> {
  const stored = (await storedIn(context)).find(({ feature }) => feature === examination.subject.id);
  if (!stored) return undefined;
  const cited = new Set(stored.objections.flatMap(({ cites }) => cites));
  const nodes = new Map(examination.testing.functions.filter(({ id }) => cited.has(id)).map((node) => [node.id, node]));
  const bodies = await bodiesIn(context, [...nodes.values()]);
  const statements = statementsOf(examination);
  const standing = stored.objections.filter(
    ({ statement, cites, hashes }) =>
      statements.includes(statement) &&
      cites.every((id, index) => bodies.has(id) && bodyHash(bodies.get(id)!.join('\n')) === hashes[index]),
  );
  return {
    source: 'model',
    model: stored.model,
    at: stored.at,
    is_current: stored.digest === digestOf(context, examination),
    functions_shown: stored.shown,
    objections: standing.map(({ verdict, statement, text, cites }) => ({
      verdict,
      statement: clipped(statement, LONGEST_LINE),
      text,
      citations: cites.map((id) => nodes.get(id)!).map(({ id, path, start, end }) => ({ id, path, start, end })),
    })),
    lapsed: stored.objections.length - standing.length,
    withheld: stored.withheld,
  };
}

/** In full, where a review shows the start of a long one. */
function statementsOf({ subject, review }: Examination): string[] {
  const decided = subject.decisions.flatMap(({ behaviour, steps, constraints, prohibitions }) => [
    behaviour,
    ...steps.map(({ text }, index) => `Step ${index + 1}: ${text}`),
    ...constraints.map(({ text }) => `Constraint: ${text}`),
    ...prohibitions.map(({ text }) => `Prohibition: ${text}`),
  ]);
  const declared = review.expected.filter(({ source }) => source !== 'decision').map(({ text }) => text);
  return distinct([...decided, ...declared].map((text) => text.replace(/\s+/g, ' ')));
}

/** What decisions name, then the flows from the top down. A nested function is seen inside its owner. */
async function mostTellingFirst(context: Context, { subject, testing }: Examination): Promise<GraphNode[]> {
  const functions = new Map(testing.functions.map((node) => [node.id, node]));
  const named = subject.decisions.flatMap(({ steps, governs }) =>
    [...steps.map(({ symbol }) => symbol), ...governs].map((code) => code?.now?.id),
  );
  const steps = (await codeFlows(context, subject)).flows.flatMap((flow) => flow.steps);
  const outer = testing.functions.filter(({ parent }) => !functions.has(parent!)).map(({ id }) => id);
  const ids = [...named, ...steps.sort((a, b) => a.depth - b.depth).map(({ id }) => id), ...outer];
  return distinct(ids).flatMap((id) => functions.get(id ?? '') ?? []);
}

async function bodiesIn(context: Context, nodes: readonly GraphNode[]): Promise<Map<string, string[]>> {
  const lines = await linesOf(
    context,
    nodes.map(({ path }) => path),
  );
  return new Map(nodes.map(({ id, path, start, end }) => [id, lines.get(path)!.slice(start - 1, end)]));
}

function digestOf({ tree }: Context, examination: Examination): string {
  const files = examination.subject.files.map((path) => [path, tree.file(path)?.hash]);
  return hash('sha256', JSON.stringify([files, statementsOf(examination)]));
}

function recordId({ id }: Located['repository'], { key }: Context['sight']): string {
  return `${id}/${hash('sha256', key).slice(0, 16)}`;
}

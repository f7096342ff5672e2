import { CodeatlasError } from '../../../../contracts/errors.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import {
  type discoverFeature,
  type Discovery,
  type Member,
  ROLES,
} from '../../../../contracts/operations/reasoning/discover-feature.ts';
import type { Evidence } from '../../../../contracts/operations/reasoning/ask-codebase.ts';
import { productFiles } from '../../../../graph/analysis/file-roles.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import type { Summarizer } from '../../summarizer.ts';
import { Consultation, notAsked } from '../consultation.ts';
import { evidenceOf } from '../evidence.ts';
import { limitsOf } from '../limits.ts';
import { keyOf } from '../shelf.ts';
import { unknownAmong, weighedWords, type Word } from '../words.ts';
import { ENRICHING, enrichment } from './enrich.ts';
import { hunt, type Hunt, type Link } from './hunt.ts';
import { type Proposal, proposalsOf, type Standing, standingsOf } from './proposals.ts';
import { verdictOn } from './verdict.ts';

const NAME_WORDS = 3;
const PROPOSAL_ID_LENGTH = 12;
const LINES = { core: 20, other: 6 };

interface Survey {
  facts: Pick<Discovery, 'repository' | 'verdict' | 'features' | 'unknown_words' | 'notes' | 'blind_spots'>;
  found: Hunt;
  name: string;
  evidence: Evidence[];
  standings: Map<string, Standing>;
}

export async function answerDiscover(
  summarizer: Summarizer,
  call: Call,
  { description, repo }: InputOf<typeof discoverFeature>,
): Promise<Discovery> {
  const consultation = new Consultation(summarizer, call);
  const located = await call.locate(repo);
  const { repository } = located;
  const { facts, found, name, evidence, standings } = await call.read(located, (context) =>
    survey(context, description),
  );
  if (facts.verdict === 'not_found') {
    const { model } = notAsked('No code matches, so no model was asked.');
    return { ...facts, members: [], connections: [], nearest: found.others, model };
  }

  const { model, value: added } = await consultation.ask(repository, ENRICHING, (room) =>
    enrichment(description, found, evidence, room),
  );
  const members = [...found.members, ...(added?.members ?? [])].sort(
    (a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role),
  );
  const discovery: Discovery = {
    ...facts,
    name: added?.name ? { text: added.name, source: 'model' } : { text: name, source: 'derived' },
    members,
    connections: [...inOrderOfControl(found.links, members), ...(added?.connections ?? [])],
    nearest: [],
    model,
  };
  if (added?.steps.claims.length) discovery.how_it_works = added.steps;
  else if (added?.steps.withheld) {
    discovery.notes.push(
      `Withheld for want of evidence: ${counted(added.steps.withheld, 'claim')} of a model on how it works.`,
    );
  }
  if (added?.disagrees) discovery.notes.push(`A model (${model.name}) read the core, and doubts that it does this.`);
  if (call.sightOf(repository).level !== 'code') return discovery;

  const proposal: Proposal = {
    description,
    members: members.map(({ id, role }) => ({ id, role, ...standings.get(id)! })),
  };
  const id = keyOf(proposal).slice(0, PROPOSAL_ID_LENGTH);
  await proposalsOf(call, repository).put(id, proposal);
  return { ...discovery, proposal: id };
}

async function survey(context: Context, description: string): Promise<Survey> {
  const paths = new Set((await productFiles(context)).map(({ path }) => path));
  const words = await weighedWords(context, description, paths);
  if (words.length === 0) {
    throw new CodeatlasError('invalid_input', 'The description has no word to hunt for. Say what the code does.');
  }
  const [found, grouping] = await Promise.all([hunt(context, description, words, paths), featuresOf(context)]);
  const core = found.members.filter(({ role }) => role === 'core');
  const nodes = [...new Set([...core.map(({ id }) => found.nodes.get(id)!), ...found.nodes.values()])];
  const leads = nodes.map((node, rank) => ({
    node,
    foundBy: 'search' as const,
    length: rank < core.length ? LINES.core : LINES.other,
  }));
  const [evidence, standings] = await Promise.all([evidenceOf(context, leads, words), standingsOf(context, nodes)]);

  const limits = limitsOf(context);
  const lacking = words.filter(({ label, isKnown }) => isKnown && !core.some((member) => member.words.includes(label)));
  if (core.length > 0 && lacking.length > 0)
    limits.notes.push(`The core does not have: ${lacking.map(({ label }) => label).join(', ')}.`);
  const facts = {
    repository: context.header,
    ...verdictOn(found.members, grouping, words),
    unknown_words: unknownAmong(words),
    ...limits,
  };
  return { facts, found, name: nameFrom(words), evidence, standings };
}

/** The most telling words, in the order that they were said. */
function nameFrom(words: readonly Word[]): string {
  const telling = words
    .filter(({ isKnown }) => isKnown)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, NAME_WORDS);
  const name = words
    .filter((word) => telling.includes(word) || telling.length === 0)
    .map(({ label }) => label)
    .join(' ');
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** Depth first from each way in, so that the links read as steps. */
function inOrderOfControl(links: readonly Link[], members: readonly Member[]): Link[] {
  const waiting = new Set(members.map(({ id }) => id));
  const among = links
    .filter(({ from, to }) => waiting.has(from) && waiting.has(to))
    .sort((a, b) => a.edge.lines[0]! - b.edge.lines[0]!);
  const walk = (id: string): Link[] =>
    waiting.delete(id) ? among.filter(({ from }) => from === id).flatMap((link) => [link, ...walk(link.to)]) : [];
  const ids = [...waiting];
  return [...ids.filter((id) => !among.some(({ to }) => to === id)), ...ids].flatMap(walk);
}

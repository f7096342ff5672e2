// What the prompts about several repositories share.
import type { GraphNode } from '../../../contracts/graph.ts';
import { nodeLabel } from '../../../contracts/operations/answer.ts';
import { organisationId } from '../../../contracts/operations/organisation/span.ts';
import type { Origin, StoredCitation } from '../../../contracts/origins.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { productFiles } from '../../../graph/analysis/file-roles.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { listNote, oneLine, viewOf } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { contactsOf } from '../../../graph/contacts/contacts.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { inSourceOrder, nodeMap, symbolsIn } from '../../../graph/nodes.ts';
import { inEach, type Member } from '../../../graph/organisation/members.ts';
import { markOf, originOf, originWithin } from '../../../graph/organisation/origins.ts';
import { searchRepository } from '../../../graph/search/search-repository.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import { ModelFailure } from '../models/failure.ts';
import type { Summarizer } from '../summarizer.ts';
import type { Consultation } from './consultation.ts';

/** With more, no repository would get enough of a prompt to be understood. */
export const MOST_SHOWN_REPOSITORIES = 30;
const MOST_LANDMARKS = 150;
const SYMBOLS_A_FILE = 3;
const MOST_HITS = 12;
const LONGEST_SUMMARY = 200;

/** One numbered piece of a prompt. */
export interface Piece {
  text: string;
  origin: Origin;
}

/** A real node that tells what its repository does. */
export interface Landmark extends Piece {
  repository: string;
  path: string;
  citation: StoredCitation;
}

export interface Consent {
  /** Those that may go to a model. */
  members: Member[];
  /** Why nothing may, if that is so. */
  refusal?: string;
  notes: string[];
}

/** A repository that opts out is left out, and does not keep the others from a model. */
export async function consentAmong(
  { models }: Summarizer,
  consultation: Consultation,
  all: readonly Member[],
): Promise<Consent> {
  const refusal = await models.refusalFor([]);
  if (refusal) return { members: [], refusal, notes: [] };
  const refusals = await Promise.all(all.map(({ repository }) => consultation.refusalFor(repository)));
  const members = all.filter((_, index) => !refusals[index]);
  if (members.length === 0) return { members, refusal: refusals[0] ?? 'Nothing is indexed yet.', notes: [] };
  const kept = all.flatMap(({ repository }, index) => (refusals[index] ? repository.name : []));
  return { members, notes: listNote('Kept from the model', kept) };
}

/** What a model writes here is paid for, and replaces a record that others see. */
export function refusalToReader({ session }: Call): string | undefined {
  if (session.credential?.scope !== 'read') return undefined;
  return 'This token only reads, so it gets what is stored. Asking the model takes the scope write.';
}

/** Of each repository, the most telling first. With a topic, those are what a search for it finds. */
export async function landmarksOf(call: Call, members: readonly Member[], topic?: string): Promise<Landmark[]> {
  const found = await inEach(call, members.slice(0, MOST_SHOWN_REPOSITORIES), (context) => landmarksIn(context, topic));
  return found.flatMap(({ result }) => result);
}

/** One of each group in turn, so that a cut leaves some of every group. */
export function inTurns<Item>(items: readonly Item[], groupOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, groupOf).values()]
    .flatMap((group) => group.map((item, place) => ({ item, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** The first pieces that fit, with room for their numbers. */
export function piecesWithin<Each extends Pick<Piece, 'text'>>(pieces: readonly Each[], bytes: number): Each[] {
  let used = 0;
  const end = pieces.findIndex((piece) => (used += bytesOf([piece])) > bytes);
  return pieces.slice(0, end < 0 ? undefined : end);
}

export function bytesOf(pieces: readonly Pick<Piece, 'text'>[]): number {
  return pieces.reduce((sum, { text }) => sum + Buffer.byteLength(`[1000] ${text}\n`), 0);
}

export function numbered(pieces: readonly Pick<Piece, 'text'>[]): string[] {
  if (pieces.length > 0) return pieces.map(({ text }, index) => `[${index + 1}] ${text}`);
  throw new ModelFailure('rejected', 'No evidence fits into the prompt; see model_context_tokens.', true);
}

/** The pieces that a reply cites. A number that was never shown spoils the whole claim. */
export function citedIn<Each>(numbers: readonly number[], pieces: readonly Each[]): Each[] {
  const cited = distinct(numbers).map((number) => pieces[number - 1]);
  return cited.every((piece) => piece !== undefined) ? cited : [];
}

export function requireSome(kept: readonly unknown[], given: readonly unknown[]): void {
  if (kept.length > 0 || given.length === 0) return;
  throw new ModelFailure('malformed', 'Nothing in its reply had a citation that held, so none of it is shown.');
}

export function repositoriesOf(members: readonly Member[]): Repository[] {
  return members.map(({ repository }) => repository);
}

async function landmarksIn(context: Context, topic: string | undefined): Promise<Landmark[]> {
  const { graph, repository, sight, tree } = context;
  const [{ features }, summaries, contacts, files] = await Promise.all([
    featuresOf(context),
    summariesOf(context),
    contactsOf(context),
    productFiles(context),
  ]);
  const product = new Set(files.map(({ path }) => path));
  const includes = (path: string): boolean => product.has(path);
  const hits = topic ? (await searchRepository(context, topic, { limit: MOST_HITS, includes })).hits : [];
  const keys = groupBy(
    contacts.all.filter(({ type, path }) => type !== 'ConfigKey' && includes(path)),
    ({ handler, symbol }) => handler ?? symbol,
  );
  const ways = features.flatMap((feature) =>
    distinct([...feature.entryPoints.map(({ id }) => id), ...feature.members]).map((id) => ({ id, feature })),
  );
  const readme = tree.files.find(({ path }) => /^readme(?:\.\w+)?$/i.test(path));
  const leads = [...inTurns(ways, ({ feature }) => feature), ...[...keys.keys()].map((id) => ({ id }))];
  const ids = distinct([
    ...hits.map(({ node }) => node.id),
    ...(readme ? [readme.path] : []),
    ...inTurns(leads, (lead) => 'feature' in lead).map(({ id }) => id),
  ]).slice(0, MOST_LANDMARKS);
  const nodes = await nodeMap(graph, ids);
  const inFiles = await symbolsIn(graph, ids.filter(includes));
  const symbols = groupBy(inFiles.sort(weightiestFirst), ({ parent }) => parent);
  // A file's path says little, so unless something is said of it, its chief symbols stand for it.
  const chosen = ids.flatMap((id) => {
    const [node, own = []] = [nodes.get(id), symbols.get(id)?.slice(0, SYMBOLS_A_FILE)];
    const isTelling = node && (own.length === 0 || node.doc || summaries.has(id));
    return [...(isTelling ? [node] : []), ...own].map((each) => ({ node: each, lead: id }));
  });
  const ranked = groupBy(
    inTurns(chosen, ({ lead }) => lead),
    ({ node }) => node.id,
  );

  const textOf = (node: GraphNode): string => {
    const view = viewOf(node);
    const said = summaries.get(node.id)?.text ?? view.summary;
    const own = distinct((keys.get(node.id) ?? []).map(({ role, type, name }) => `${role} ${type} ${name}`));
    const parts = [view.signature, said && oneLine(said, LONGEST_SUMMARY), oneLine(own.join(', '))];
    return [organisationId(repository.name, nodeLabel(view)), ...parts].filter(Boolean).join(' -- ');
  };
  return [...ranked.values()].slice(0, MOST_LANDMARKS).map(([first]) => {
    const { id, path } = first!.node;
    const citation = { repository: markOf(repository), id };
    return {
      text: textOf(first!.node),
      // A key's name may be declared in one file, and get its prefix or its value from others.
      origin: keys.has(id) ? originWithin(repository, sight, [path]) : originOf(repository, [path]),
      citation,
      repository: repository.name,
      path,
    };
  });
}

function weightiestFirst(a: GraphNode, b: GraphNode): number {
  return Number(!a.exported) - Number(!b.exported) || b.end - b.start - (a.end - a.start) || inSourceOrder(a, b);
}

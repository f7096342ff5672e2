import { type GraphNode, pathOfId, qualifiedNameOfId } from '../../../../contracts/graph.ts';
import { fileGraphOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { conceptsOf } from '../../../../graph/search/concepts.ts';
import { searchRepository } from '../../../../graph/search/search-repository.ts';
import { fileNameOf } from '../../../../graph/tree.ts';
import type { Routine } from './routines.ts';

/** How much a file or symbol has to do with the focus or the issue, from 0 to 1, and why. */
export interface Pull {
  strength: number;
  reason: string;
}

/** By id. A file has the strongest pull of anything in it. It is empty when nothing steers, or nothing matches. */
export type Steering = ReadonlyMap<string, Pull>;

export interface Wishes {
  focus?: string;
  issue?: string;
}

const HITS = 60;
const LONGEST_QUERY = 1500;
/** A name that more things have points at none of them. */
const MOST_NAMESAKES = 2;
const NAMED_FILE = 0.9;
/** What is named outright comes before what a search finds. */
const FOUND_IN_ISSUE = 0.8;
const FROM_A_TIE = 0.25;
const LEAST_TO_SPREAD = 0.5;
const LOOKS_LIKE_CODE = /\p{Ll}\p{Lu}|\w_\w|^_\w|\w\.\w/u;

export async function steeringOf(context: Context, wishes: Wishes, routines: readonly Routine[]): Promise<Steering> {
  const { paths, links } = await fileGraphOf(context);
  const product = new Set(paths);
  const pulls = new Map<string, Pull>();
  const pull = (id: string, strength: number, reason: string): void => {
    for (const each of [id, pathOfId(id)]) {
      if (strength > (pulls.get(each)?.strength ?? 0)) pulls.set(each, { strength, reason });
    }
  };

  for (const source of ['focus', 'issue'] as const) {
    const text = wishes[source];
    if (!text) continue;
    for (const path of filesNamedIn(text, paths)) pull(path, NAMED_FILE, `named in the ${source}`);
    for (const id of routinesNamedIn(text, routines)) pull(id, 1, `named in the ${source}`);
    const hits = await found(context, source === 'issue' ? proseOf(text) : text, product);
    for (const [{ id }, share] of hits)
      pull(id, share * (source === 'issue' ? FOUND_IN_ISSUE : 1), `matches the ${source}`);
  }

  // A file that everything uses is tied to the subject no more than to anything else.
  const direct = new Map(pulls);
  const ties = groupBy(
    links.flatMap(({ from, to }) => [[from, to] as const, [to, from] as const]),
    ([path]) => path,
  );
  for (const [path, own] of ties) {
    const near = own.map(([, other]) => other).filter((other) => (direct.get(other)?.strength ?? 0) >= LEAST_TO_SPREAD);
    if (near.length > 0) pull(path, FROM_A_TIE * Math.sqrt(near.length / own.length), `linked with ${near[0]}`);
  }
  return pulls;
}

export function titleOf(issue: string): string {
  return oneLine(issue.split('\n', 1)[0]!.replace(/^#+\s/, ''), 200);
}

/** Logs, pasted code, links, and a template's comments and headings would crowd the description out. */
export function proseOf(issue: string): string {
  return issue
    .replace(/```[^]*?(?:```|$)|<!--[^]*?(?:-->|$)|https?:\/\/\S+|(?<=\n)#+ .*/g, ' ')
    .slice(0, LONGEST_QUERY);
}

async function found(context: Context, query: string, product: ReadonlySet<string>): Promise<[GraphNode, number][]> {
  if (conceptsOf(query).length === 0) return [];
  const { hits } = await searchRepository(context, query, { limit: HITS, includes: (path) => product.has(path) });
  return hits.map(({ node, score }) => [node, score / hits[0]!.score]);
}

/** A path in a stack trace or a link has more in front than the repository's own, and one in prose often has less. */
export function filesNamedIn(text: string, paths: readonly string[]): string[] {
  const byName = groupBy(paths, fileNameOf);
  const words = text.replaceAll('\\', '/').match(/[\p{L}\p{N}_./@+-]+/gu) ?? [];
  return distinct(words.map((word) => `/${word.replace(/\.$/, '')}`)).flatMap((word) => {
    const fits = byName.get(fileNameOf(word))?.filter((path) => word.endsWith(`/${path}`) || `/${path}`.endsWith(word));
    return fits && fits.length <= MOST_NAMESAKES ? fits : [];
  });
}

function routinesNamedIn(text: string, routines: readonly Routine[]): string[] {
  if (!LOOKS_LIKE_CODE.test(text)) return [];
  const ending = (name: string, parts: number): string => name.split('.').slice(-parts).join('.');
  const byEnding = [2, 1].map((parts) => ({
    parts,
    named: groupBy(routines, ({ id }) => ending(qualifiedNameOfId(id)!, parts)),
  }));
  return distinct(text.match(/[\p{L}\p{N}_$.]+/gu) ?? []).flatMap((written) => {
    const word = written.replace(/\.$/, '');
    const fits = byEnding
      .map(({ parts, named }) => LOOKS_LIKE_CODE.test(ending(word, parts)) && named.get(ending(word, parts)))
      .find(Boolean);
    return fits && fits.length <= MOST_NAMESAKES ? fits.map(({ id }) => id) : [];
  });
}

import { CodeatlasError } from '../../../../contracts/errors.ts';
import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { nodeLabel, rangeLabel, shortName } from '../../../../contracts/operations/answer.ts';
import type { Example } from '../../../../contracts/operations/rules/get-pattern-evidence.ts';
import { termsOf } from '../../../../contracts/search-terms.ts';
import { productFiles } from '../../../../graph/analysis/file-roles.ts';
import { oneLine, viewOf } from '../../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import { isInside } from '../../../../graph/intent/pins.ts';
import { libraryFilesIn } from '../../../../graph/library/unpublished.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { standingOf } from '../../../../graph/search/standing.ts';
import { fenced } from '../excerpts.ts';
import { type Entry, entry, type Section } from '../fit.ts';
import { hitsFor, plainWordsOf } from '../reading.ts';
import type { Work } from './work.ts';

const MOST_HELPERS = 5;
const MOST_EXAMPLES = 2;
const TELLING_WORDS = 3;

export async function reuseSection(work: Work): Promise<Section> {
  const helpers = await helpersOf(work);
  const known = [...work.places, ...helpers.map(({ node }) => node)];
  const entries = helpers.map(({ node, user }, index) => {
    const { signature, summary } = viewOf(node);
    const details = [signature && `\`${oneLine(signature, 110)}\``, summary && oneLine(summary, 110)]
      .filter(Boolean)
      .join(' ');
    return entry(
      node.id,
      31 + 8 * index,
      `- ${nodeLabel(node)}, used by ${shortName(user)}${details && `: ${details}`}`,
    );
  });
  return {
    key: 'reuse',
    title: 'Code to reuse',
    entries: [...entries, ...(await precedentsOf(work, known))],
    more: 'get_pattern_evidence',
  };
}

/** What the places call already, and what their files use that has the task's words in its name. */
async function helpersOf({ context, places, main, wanted }: Work): Promise<{ node: GraphNode; user: string }[]> {
  const { graph } = context;
  const beside = await graph.nodesInFiles(distinct(main.map(({ path }) => path)));
  const calls = await graph.edgesFrom(
    beside.map(({ id }) => id),
    ['CALLS'],
  );
  const [nodes, standing, product] = await Promise.all([
    nodeMap(
      graph,
      calls.map(({ to }) => to),
    ),
    standingOf(context),
    productFiles(context).then((files) => new Set(files.map(({ path }) => path))),
  ]);
  const isDraft = libraryFilesIn(context.tree);
  const nearness = (id: string): number => main.find((place) => isInside(id, place.id))?.score ?? 0;
  return [...groupBy(calls, ({ to }) => to)]
    .flatMap(([id, edges]) => {
      const node = nodes.get(id);
      const isShown = places.some((place) => place.type !== 'File' && isInside(id, place.id));
      if (!node || node.type === 'Property' || isShown || !product.has(pathOfId(id)) || standing.whyRetired(node))
        return [];
      if (isDraft(node.path)) return [];
      const [user] = edges.map(({ from }) => from).sort((a, b) => nearness(b) - nearness(a) || compareText(a, b));
      const terms = termsOf(node.name);
      const likeness = terms.filter((term) => wanted.has(term)).length / Math.max(terms.length, 2);
      // A class is built in passing far more often than it is there to be reused.
      const score = nearness(user!) * (node.type === 'Class' ? 0.7 : 1) + 0.9 * likeness;
      return score >= 0.9 ? { node, user: user!, score } : [];
    })
    .sort((a, b) => b.score - a.score || compareText(a.node.id, b.node.id))
    .slice(0, MOST_HELPERS);
}

async function precedentsOf(
  { context, reading, places: [first] }: Work,
  known: readonly GraphNode[],
): Promise<Entry[]> {
  if (!first || context.sight.level !== 'code') return [];
  // An example must have most of the words, so it is asked for by the few that tell most.
  const [best] = await hitsFor(context, reading.title, (path) => path === first.path);
  const words = best ? plainWordsOf(best).slice(0, TELLING_WORDS) : [];
  if (words.length < 2) return [];
  const { bus, session, input } = context.call;
  const question = { repo: input.repo, near: first.path, query: words.join(' '), per_reach: 10, budget: 100_000 };
  let examples: Example[];
  try {
    const answer = await bus.request('sentinel.operation', { name: 'get_pattern_evidence', input: question, session });
    ({ examples = [] } = answer as { examples?: Example[] });
  } catch (error) {
    if (!(error instanceof CodeatlasError && error.code === 'unavailable')) throw error;
    return [entry('Could not look for similar code: the sentinel does not answer.', 30)];
  }
  const isKnown = ({ path, start, end }: Example): boolean =>
    known.some((node) => node.path === path && node.type !== 'File' && node.start <= end && start <= node.end);
  // Any long function has a few common words somewhere. One that is about them has them in its name.
  const isAlike = ({ symbol = '', reach }: Example): boolean =>
    termsOf(words.join(' ')).filter((term) => termsOf(shortName(symbol)).includes(term)).length >=
    (reach === 'file' ? 1 : 2);
  const isDraft = libraryFilesIn(context.tree);
  return examples
    .filter(({ path }) => !isDraft(path))
    .filter(
      (example) => isAlike(example) && !isKnown(example) && example.breaks.length === 0 && example.end > example.start,
    )
    .slice(0, MOST_EXAMPLES)
    .map((example, index) => {
      const { path, symbol = path, code } = example;
      const line = `- ${path}:${rangeLabel(example)} ${shortName(symbol)}, which also has ${words.join(', ')}`;
      const forms = [
        { text: line, rank: 36 + 10 * index },
        { text: `${line}\n${fenced(code.join('\n'), path)}`, rank: 75 + 10 * index },
      ];
      // The first lines of a long one show no more than its name does.
      return { label: symbol, forms: code.length > example.end - example.start ? forms : forms.slice(0, 1) };
    });
}

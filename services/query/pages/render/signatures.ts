import type { GraphNode } from '../../../../contracts/graph.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { compareText } from '../../../../graph/collections.ts';
import type { Survey } from '../survey.ts';
import { code, printable } from './markdown.ts';

/** Code runs at three to four bytes a token, so this errs towards too few signatures. */
const BYTES_PER_TOKEN = 3;
/** For the title, the origin and the line of counts. */
const BYTES_AROUND = 400;
const LONGEST_SIGNATURE = 200;
const HIDDEN = 0.3;
const DATA = 0.3;

/** The signatures that tell most, of the files that matter most, within the budget. */
export function signaturesBody({ result, nodes, facts, logic }: Survey, tokens: number): string[] {
  const logicScores = new Map(logic.map(({ id, score }) => [id, score]));
  const candidates = result.files.flatMap(({ path }, place) => {
    const worth = (node: GraphNode): number =>
      (0.05 +
        Math.sqrt((facts.centrality.symbols.get(node.id) ?? 0) / facts.centrality.files.get(path)!) +
        Math.sqrt(logicScores.get(node.id) ?? 0) +
        2 * (facts.steering.get(node.id)?.strength ?? 0)) *
      (isHidden(node) ? HIDDEN : 1) *
      (node.type === 'Property' || node.type === 'Variable' ? DATA : 1);
    // Each further symbol of a file is worth less, so that one large file does not take the whole budget.
    return declarationsIn(nodes.get(path) ?? [])
      .map((node) => ({ node, worth: worth(node) }))
      .sort((a, b) => b.worth - a.worth)
      .map(({ node }, rank) => ({ node, value: 1 / ((place + 4) * (rank + 3)) }));
  });
  const byId = new Map(candidates.map(({ node }) => [node.id, node]));
  const withOwners = (node?: GraphNode): GraphNode[] => (node ? [...withOwners(byId.get(node.parent!)), node] : []);
  const lineOf = (node: GraphNode): string => signatureLine(node, withOwners(node).length - 1);

  const chosen = new Set<string>();
  let room = tokens * BYTES_PER_TOKEN - BYTES_AROUND;
  for (const { node } of candidates.sort((a, b) => b.value - a.value || compareText(a.node.id, b.node.id))) {
    const added = withOwners(node).filter(({ id }) => !chosen.has(id));
    const lines = [...(chosen.has(node.path) ? [] : block(node.path, [])), ...added.map(lineOf)];
    const bytes = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
    if (bytes > room) break;
    room -= bytes;
    for (const id of [node.path, ...added.map((each) => each.id)]) chosen.add(id);
  }

  const paths = result.files.map(({ path }) => path).filter((path) => chosen.has(path));
  const counts = `${chosen.size - paths.length} of the ${counted(candidates.length, 'signature')}`;
  return [
    '',
    `${counts} in the first ${counted(result.files.length, 'file')}, by line, within ${tokens} tokens.`,
    ...paths.flatMap((path) =>
      block(
        path,
        nodes
          .get(path)!
          .filter(({ id, type }) => type !== 'File' && chosen.has(id))
          .map(lineOf),
      ),
    ),
  ];
}

/** What a file defines, in source order, without what is inside its functions. */
export function declarationsIn(nodes: readonly GraphNode[]): GraphNode[] {
  const inside = new Set<string>();
  return nodes.filter(({ id, type, parent }) => {
    const isLocal = inside.has(parent!);
    if (isLocal || type === 'Function' || type === 'Method') inside.add(id);
    return type !== 'File' && !isLocal;
  });
}

export function signatureOf({ signature, name }: GraphNode): string {
  return printable(oneLine(signature ?? name, LONGEST_SIGNATURE));
}

/** It starts with a number, so it cannot close the fence around it. */
function signatureLine(node: GraphNode, depth: number): string {
  return `${node.start}: ${'  '.repeat(depth)}${signatureOf(node)}`;
}

function block(path: string, lines: readonly string[]): string[] {
  return ['', `## ${code(path)}`, '', '```', ...lines, '```'];
}

function isHidden({ name, signature = '' }: GraphNode): boolean {
  return /^[_#](?!_init__)/.test(name) || signature.startsWith('private ');
}

import { pathOfId } from '../../../../contracts/graph.ts';
import { EDGE_VERBS } from '../../../../contracts/operations/get-related.ts';
import type { getMapEdge, locateOnMap, MapProof } from '../../../../contracts/operations/structure/map.ts';
import { idWithSlashes } from '../../../../contracts/text.ts';
import { codeIn, inProofOrder, totalOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context, FoundOf, InputOf } from '../../../../graph/answers/context.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct } from '../../../../graph/collections.ts';
import { lineReader } from '../../../../graph/sources.ts';
import { drawingOf } from './drawing.ts';

export const PROOF_BYTES = 150;
const LONGEST_LINE = 160;

export async function answerMapEdge(
  context: Context,
  input: InputOf<typeof getMapEdge>,
): Promise<FoundOf<typeof getMapEdge>> {
  const { ties, nodesOf } = await drawingOf(context, input);
  const [source, target] = [idWithSlashes(input.from), idWithSlashes(input.to)];
  const isOnEdge = (tie: { from: string; to: string }): boolean => {
    const [sources, targets] = [nodesOf(tie.from), nodesOf(tie.to)];
    return (
      sources.includes(source) && targets.includes(target) && !targets.includes(source) && !sources.includes(target)
    );
  };
  // A tie is one edge, or all the edges from one file into another.
  const own = ties.filter((tie) => tie.example && isOnEdge(tie));
  const sums = own.filter((tie) => totalOf(tie) > 1);
  const pairs = new Set(sums.map(({ from, to }) => `${from}\n${to}`));
  const summed = await codeIn(context.graph, distinct(sums.map(({ from }) => from)));
  const edges = [
    ...own.filter((tie) => totalOf(tie) === 1).map(({ example }) => example!),
    ...summed.edges.filter(({ from, to }) => pairs.has(`${pathOfId(from)}\n${pathOfId(to)}`)),
  ].sort(inProofOrder);

  const proofs = context.pager.window(edges, PROOF_BYTES).map(({ type, from, to, lines, evidence }): MapProof => ({
    id: from,
    path: pathOfId(from),
    line: lines[0]!,
    verb: EDGE_VERBS[type],
    target: to,
    evidence,
  }));
  return context.answer(edges.length, await withCode(context, proofs), (shown) => ({ proofs: shown }));
}

export async function withCode({ graph }: Context, proofs: readonly MapProof[]): Promise<MapProof[]> {
  const lineAt = await lineReader(graph, distinct(proofs.map(({ path }) => path)));
  return proofs.map((proof) => {
    const code = lineAt(proof.path, proof.line);
    return code ? { ...proof, code: oneLine(code, LONGEST_LINE) } : proof;
  });
}

export async function answerPlaces(
  context: Context,
  input: InputOf<typeof locateOnMap>,
): Promise<FoundOf<typeof locateOnMap>> {
  const { tree, header } = context;
  const { grouping, inside, nodesOf } = await drawingOf(context, input);
  const placesOf = (id: string): string[] => {
    const members =
      grouping.group(id)?.members ?? (tree.folders.has(id) ? tree.under(id).map(({ path }) => path) : [id]);
    const whole = new Set(members);
    // Where functions are drawn, a file is all of its own.
    const symbols = inside.shown.filter((each) => whole.has(pathOfId(each)) && !grouping.group(id));
    return distinct([...members.flatMap(nodesOf), ...symbols]);
  };
  const places = input.ids.map((id) => ({ id, on: placesOf(idWithSlashes(id)) }));
  return { repository: header, page: { total: places.length, offset: 0, count: places.length }, places };
}

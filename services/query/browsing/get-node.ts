import {
  type GraphEdge,
  type GraphNode,
  KEY_EDGE_TYPES,
  keyOfId,
  packageNameOfId,
  pathOfId,
} from '../../../contracts/graph.ts';
import type { getNode, NodeDetails } from '../../../contracts/operations/browsing/get-node.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { marksOf } from '../../../graph/answers/marks.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { compareText } from '../../../graph/collections.ts';
import { partNamed, placeOfPart } from '../../../graph/intent/mentions.ts';
import { packageNode } from '../../../graph/nodes.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import { folderNode } from '../../../graph/tree.ts';

export async function answerNode(context: Context, { id }: InputOf<typeof getNode>): Promise<FoundOf<typeof getNode>> {
  const key = keyOfId(id);
  const edges = key ? await context.graph.edgesTo([id], KEY_EDGE_TYPES) : [];
  const node = key && edges.length > 0 ? { id, ...key, path: '', start: 0, end: 0 } : await detailsOf(context, id);
  const contacts = edges
    .flatMap(contactsOf)
    .sort(
      (a, b) =>
        compareText(b.type, a.type) || compareText(a.path, b.path) || a.line - b.line || compareText(a.from, b.from),
    );
  return context.answer(contacts.length, context.pager.window(contacts), (shown) => ({ node, contacts: shown }));
}

async function detailsOf(context: Context, id: string): Promise<NodeDetails> {
  const part = (await exactly(context, id)) ?? (await partNamed(context, id, 'part'));
  if ('level' in part) return placeOfPart(part);
  const summary = (await summariesOf(context)).get(part.id);
  // Even in the widest characters, these leave room for the rest of the answer.
  const longest = Math.floor(context.pager.budget / 10);
  return {
    ...placeOfPart(part),
    parent: part.parent,
    language: context.tree.file(part.path)?.language,
    signature: part.signature && clipped(part.signature, longest),
    doc: part.doc && clipped(part.doc, longest),
    model_summary: summary && { text: summary.text, model: summary.model },
    ...marksOf(part),
  };
}

/** An id is never ambiguous, although a folder's may also be the name of a symbol or a feature. */
async function exactly({ graph, tree }: Context, id: string): Promise<GraphNode | undefined> {
  if (tree.folders.has(id)) return folderNode(id);
  if (packageNameOfId(id)) return (await graph.edgesTo([id], ['IMPORTS'])).length > 0 ? packageNode(id) : undefined;
  return (await graph.nodesById([id]))[0];
}

function contactsOf({ type, from, lines, evidence }: GraphEdge): FoundOf<typeof getNode>['contacts'] {
  return lines.map((line) => ({
    type: type as (typeof KEY_EDGE_TYPES)[number],
    from,
    path: pathOfId(from),
    line,
    evidence,
  }));
}

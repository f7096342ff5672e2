import { distance } from 'fastest-levenshtein';
import { type GraphNode, qualifiedNameOfId } from '../contracts/graph.ts';
import { compareText } from './collections.ts';
import { kindOf, likeliestFirst, type LookupScope, type TargetKind } from './lookup.ts';
import { fileNameOf, folderNode } from './tree.ts';

const MAX_MATCHES = 8;

/** What someone who wrote an unknown target may have meant, the closest first. */
export async function nearMatches(
  { graph, tree }: LookupScope,
  text: string,
  kinds: readonly TargetKind[],
): Promise<GraphNode[]> {
  const typed = (qualifiedNameOfId(text) ?? text.replace(/:\d+$/, '')).replaceAll('\\', '/').toLowerCase();
  const last = fileNameOf(typed.replace(/\/$/, ''));
  const words = [last, last.slice(last.lastIndexOf('.') + 1)];
  const gapOf = (name: string): number => Math.min(...words.map((word) => gap(word, name.toLowerCase())));

  const stored = kinds.includes('symbol') ? await graph.names() : tree.files.map((file) => fileNameOf(file.path));
  const names = [...new Set(stored)]
    .map((name) => ({ name, gap: gapOf(name) }))
    .filter((entry) => entry.gap < Infinity)
    .sort((a, b) => a.gap - b.gap || compareText(a.name, b.name))
    .slice(0, MAX_MATCHES * 4);
  const folders = [...tree.folders].map(folderNode).filter((folder) => gapOf(folder.name) < Infinity);

  const whole = (node: GraphNode): number => {
    const label = node.id.toLowerCase().replace('::', '.');
    return distance(typed, label.slice(-typed.length));
  };
  return [...(await graph.nodesByName(names.map((entry) => entry.name))), ...folders]
    .filter((node) => kinds.includes(kindOf(node)))
    .map((node) => ({ node, gap: gapOf(node.name) + whole(node) }))
    .sort((a, b) => a.gap - b.gap || likeliestFirst(a.node, b.node))
    .slice(0, MAX_MATCHES)
    .map(({ node }) => node);
}

/** A slip of the fingers is nearer than a part of a longer name, and anything else is no match. */
export function gap(word: string, name: string): number {
  const allowed = mostEdits(word);
  const edits = Math.abs(word.length - name.length) <= allowed ? distance(word, name) : Infinity;
  if (edits <= allowed) return edits;
  return word.length >= 4 && name.includes(word) ? allowed + (name.length - word.length) : Infinity;
}

export function mostEdits(word: string): number {
  return word.length < 3 ? 0 : Math.min(3, Math.ceil(word.length / 4));
}

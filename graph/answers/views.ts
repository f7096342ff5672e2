import type { GraphNode } from '../../contracts/graph.ts';
import type { NodeView } from '../../contracts/operations/answer.ts';
import { compareText, groupBy } from '../collections.ts';

const MAX_DETAIL = 160;

/** A node as answers show it: with a short signature, and the first sentence of its doc. */
export function viewOf({ id, type, name, path, start, end, signature, doc }: GraphNode): NodeView {
  const summary = doc && firstSentence(doc);
  return {
    id,
    type,
    name,
    path,
    start,
    end,
    ...(signature && { signature: oneLine(signature) }),
    ...(summary && { summary }),
  };
}

export function oneLine(text: string, limit = MAX_DETAIL): string {
  // Of a long text, little more is read than shows.
  for (let length = 1024; ; length *= 4) {
    const line = text.slice(0, length).trim().replace(/\s+/g, ' ');
    if (line.length > limit || length >= text.length) return clipped(line, limit);
  }
}

export function clipped(text: string, limit: number): string {
  // A cut must not leave half of a surrogate pair.
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** A note that counts the items and names the first few, or no note when there are none. */
export function listNote(title: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${title} (${items.length}): ${oneLine(items.join(', '))}`];
}

/** Doc tags such as `@since` say nothing about what the code does. */
export function firstParagraph(doc: string): string {
  return doc.trim().split(/\n\s*\n|^\s*@\w/m, 1)[0]!;
}

function firstSentence(doc: string): string {
  return oneLine(firstParagraph(doc).split(/(?<=\w\w[.!?])\s+(?=[A-Z])/, 1)[0]!);
}

/** How often each name occurs, the commonest first. */
export function tally(names: readonly string[]): Record<string, number> {
  const counts = [...groupBy(names, (name) => name)].map(([name, group]) => [name, group.length] as const);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}

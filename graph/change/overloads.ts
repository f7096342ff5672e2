// Overloads share one node, which shows the first signature alone. The others are read from the source.
import type { GraphNode } from '../../contracts/graph.ts';
import { distinct } from '../collections.ts';
import type { Part } from './edits.ts';
import type { Resigned } from './left-behind.ts';
import { declaredSignature, type Signature } from './signatures.ts';

/** The name in the head of a method: the first that takes parameters, with no `=` before it. */
const HEAD = /^[^=]*?(?<![\w@.])(\w+)\s*(?:<[^()=]*>)?\(\)/;

/** Each overload that an edit took away, with the one that came in its place, or else one that is left. */
export function resignedOverloads(before: Part, after: Part): Resigned[] {
  const isType = after.node.type === 'Class' || after.node.type === 'Interface';
  if (!isType && after.node.type !== 'Method') return [];
  const [oldHeads, newHeads] = [headsAround(before, isType), headsAround(after, isType)];
  // An overload that stands apart from the first lies in the lines of its class.
  const names = isType ? distinct(oldHeads.map(({ name }) => name)) : [after.node.name];
  return names.flatMap((name) => {
    const [former, node] = [before.node, after.node].map((each) => (isType ? methodOf(each, name) : each)) as [
      GraphNode,
      GraphNode,
    ];
    const read = (heads: Head[]): Signature[] =>
      heads.flatMap((head) => (head.name === name && declaredSignature({ ...node, signature: head.text })) || []);
    const [olds, news] = [read(oldHeads), read(newHeads)];
    const came = news.filter((each) => !olds.some((other) => isSame(each, other)));
    const gone = olds.filter((each) => !news.some((other) => isSame(each, other)));
    return gone.flatMap((old, index) => {
      const current = came[index] ?? came[0] ?? news[0];
      if (!current) return [];
      // With nothing in its place, it may have been the override of a library's method, which its calls now reach.
      const successor = { ...current, isLenient: came.length === 0 };
      return { former, node, before: old, after: successor, rivals: news.filter((each) => each !== current) };
    });
  });
}

interface Head {
  name: string;
  text: string;
}

function isSame(left: Signature, right: Signature): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function methodOf(type: GraphNode, name: string): GraphNode {
  const role = name === type.name ? 'constructor' : undefined;
  return { ...type, id: `${type.id}.${name}`, type: 'Method', name, parent: type.id, role };
}

/** The heads of the methods of a type, or of the type around a method. */
function headsAround({ node, source }: Part, isType: boolean): Head[] {
  const { bare } = source;
  const offset = source.offsetOf(node.start);
  const blocks: { start: number; from: number; heads: Head[] }[] = [];
  let [parentheses, flat, last] = [0, '', 0];
  for (const { 0: token, index } of bare.matchAll(/[(){};]/g)) {
    if (parentheses === 0) flat += bare.slice(last, index);
    last = index + 1;
    if (token === '(') parentheses++;
    else if (token === ')' && --parentheses === 0) flat += '()';
    if (parentheses > 0 || token === ')') continue;
    const block = blocks.at(-1);
    const name = HEAD.exec(flat)?.[1];
    if (block && name) block.heads.push({ name, text: bare.slice(block.from, index) });
    flat = '';
    if (token === '{') blocks.push({ start: index, from: last, heads: [] });
    else if (token === '}' && block) {
      blocks.pop();
      const isWanted = isType
        ? block.start >= offset && (blocks.at(-1)?.start ?? -1) < offset
        : block.start < offset && index >= offset;
      if (isWanted) return block.heads;
    }
    if (blocks.length > 0) blocks.at(-1)!.from = last;
  }
  return [];
}

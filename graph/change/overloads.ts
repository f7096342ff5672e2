// Overloads share one node, which shows the first signature alone. The others are read from the source.
import type { GraphNode } from '../../contracts/graph.ts';
import { distinct, groupBy } from '../collections.ts';
import type { Part } from './edits.ts';
import type { FileText } from './file-text.ts';
import type { Resigned } from './left-behind.ts';
import { declaredSignature, type Signature } from './signatures.ts';

/** The name in the head of a method: the first that takes parameters, with no `=` before it. */
const HEAD = /^[^=]*?(?<![\w@.])(\w+)\s*(?:<[^()=]*>)?\(\)/;

/** Each overload that an edit took away, with the one that came in its place, or else one that is left. */
export function resignedOverloads(before: Part, after: Part): Resigned[] {
  const isOfType = isType(after.node.type);
  if (!isOfType && after.node.type !== 'Method') return [];
  const [oldHeads, newHeads] = [headsAround(before), headsAround(after)];
  // A method that shares its first line with its class lies in the lines of the class.
  const names = isOfType ? distinct(oldHeads.map(({ name }) => name)) : [after.node.name];
  return names.flatMap((name) => {
    const [former, node] = [before.node, after.node].map((each) => (isOfType ? methodOf(each, name) : each)) as [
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

/** The lines of each overload that stands apart from the first, and so lies outside the range of its node. */
export function overloadsApart(source: FileText, nodes: readonly GraphNode[]): (Lines & { method: GraphNode })[] {
  const methods = groupBy(
    nodes.filter(({ type }) => type === 'Method'),
    ({ parent }) => parent,
  );
  const blocks = blocksIn(source);
  return nodes
    .filter(({ id, type }) => isType(type) && methods.has(id))
    .flatMap((type) =>
      (bodyOf(type, source, blocks)?.heads ?? []).flatMap(({ name, from, to }) => {
        const method = methods.get(type.id)!.find((each) => each.name === name);
        if (!method || from < source.offsetOf(method.end + 1)) return [];
        return { method, start: source.lineAt(from), end: source.lineAt(to) };
      }),
    );
}

type Lines = Pick<GraphNode, 'start' | 'end'>;

interface Head {
  name: string;
  text: string;
  /** The offsets of the whole declaration, with its body. */
  from: number;
  to: number;
}

/** What lies between two braces. */
interface Block {
  start: number;
  end: number;
  heads: Head[];
}

function isType(type: GraphNode['type']): boolean {
  return type === 'Class' || type === 'Interface';
}

function isSame(left: Signature, right: Signature): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function methodOf(type: GraphNode, name: string): GraphNode {
  const role = name === type.name ? 'constructor' : undefined;
  return { ...type, id: `${type.id}.${name}`, type: 'Method', name, parent: type.id, role };
}

/** The heads of the methods of a type, or of the type around a method. */
function headsAround({ node, source }: Part): Head[] {
  const blocks = blocksIn(source);
  if (isType(node.type)) return bodyOf(node, source, blocks)?.heads ?? [];
  const offset = source.offsetOf(node.start);
  return blocks.findLast(({ start, end }) => start < offset && end >= offset)?.heads ?? [];
}

function bodyOf(type: GraphNode, source: FileText, blocks: Block[]): Block | undefined {
  // A record may have no body, and the next block is then another type's.
  return blocks.find(({ start }) => start >= source.offsetOf(type.start) && start < source.offsetOf(type.end + 1));
}

/** In the order in which they open. */
function blocksIn({ bare }: FileText): Block[] {
  const blocks: Block[] = [];
  const open: { block: Block; from: number; head?: Head }[] = [];
  let [parentheses, flat, last] = [0, '', 0];
  for (const { 0: token, index } of bare.matchAll(/[(){};]/g)) {
    if (parentheses === 0) flat += bare.slice(last, index);
    last = index + 1;
    if (token === '(') parentheses++;
    else if (token === ')' && --parentheses === 0) flat += '()';
    if (parentheses > 0 || token === ')') continue;
    const [inner, name] = [open.at(-1), HEAD.exec(flat)?.[1]];
    let head: Head | undefined;
    if (inner && name) {
      const text = bare.slice(inner.from, index);
      inner.block.heads.push((head = { name, text, from: inner.from + text.search(/\S/), to: index }));
    }
    flat = '';
    if (token === '{') {
      blocks.push({ start: index, end: bare.length, heads: [] });
      open.push({ block: blocks.at(-1)!, from: last, head });
    } else if (token === '}' && inner) {
      open.pop();
      inner.block.end = index;
      if (inner.head) inner.head.to = index;
    }
    if (open.length > 0) open.at(-1)!.from = last;
  }
  return blocks;
}

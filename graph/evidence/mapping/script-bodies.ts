import type { GraphNode } from '../../../contracts/graph.ts';
import type { FileCode } from '../fingerprints.ts';
import type { BodyHits, FunctionHit } from './hits.ts';

/** Finds each function's own counter. That of a callback within it, which may run much later, does not count. */
export function scriptBodies({ functions }: FileCode, counters: readonly FunctionHit[]): Omit<BodyHits, 'wasImported'> {
  const ordered = counters.toSorted((a, b) => a.line - b.line || a.column - b.column);
  const found = functions
    .map((node) => ({ id: node.id, own: countersOf(node, functions, ordered) }))
    .filter(({ own }) => own.length > 0);
  return {
    ran: found.filter(({ own }) => own.some(({ hasRun }) => hasRun)).map(({ id }) => id),
    measurable: found.map(({ id }) => id),
  };
}

function countersOf(node: GraphNode, functions: readonly GraphNode[], ordered: readonly FunctionHit[]): FunctionHit[] {
  const within = ordered.filter(({ line, endLine = line }) => node.start <= line && endLine <= node.end);
  const isNamesake = ({ name }: FunctionHit): boolean =>
    name.replace(/^[gs]et |_?\d+$/, '') === node.name || name === node.name;
  if (node.type === 'Property')
    return within.filter(isNamesake).length > 0
      ? within.filter(isNamesake)
      : within.filter(({ line }) => line === node.start).slice(0, 1);
  const others = functions.filter((other) => other !== node && other.start <= node.end && node.start <= other.end);
  // Lines cannot tell apart the functions that start on one, but names may.
  if (others.some(({ id, start }) => start === node.start && !id.startsWith(`${node.id}.`))) {
    const named = within.filter((counter) => counter.line === node.start && isNamesake(counter));
    return named.length === 1 ? named : [];
  }
  if (within.some(({ endLine }) => endLine === undefined)) {
    const inner = others.filter(({ start }) => start > node.start);
    const own = within.filter(({ line }) => !inner.some(({ start, end }) => start <= line && line <= end));
    return (own[0]?.line === node.start ? own : own.filter(isNamesake)).slice(0, 1);
  }
  // Its body ends where it does, or a line earlier in `wrap(\n() => {},\n)`.
  const last = Math.max(...within.map(({ endLine }) => endLine!));
  const own = within.find(({ endLine }) => endLine === last);
  return own && last >= node.end - 1 && (last === node.end || own.line <= node.start + 1) ? [own] : [];
}

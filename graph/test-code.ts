import { type GraphNode, pathOfId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { traitsOf } from '../languages/registry.ts';
import { nodeMap } from './nodes.ts';
import { isTestPath } from './search/path-roles.ts';

/** A test or what only serves tests, by its file or within a file of the product. */
export function isTestCode(node: GraphNode): boolean {
  return isTestPath(node.path) || isInlineTest(node);
}

/** The same for any of these ids. Only the nodes of a language with inline tests are read. */
export async function testCodeAmong(graph: GraphReader, ids: readonly string[]): Promise<(id: string) => boolean> {
  const inline = await inlineTestsAmong(graph, ids);
  return (id) => inline.has(id) || isTestPath(pathOfId(id));
}

export async function inlineTestsAmong(graph: GraphReader, ids: readonly string[]): Promise<Set<string>> {
  const possible = ids.filter((id) => traitsOf(pathOfId(id))?.hasInlineTests);
  return new Set([...(await nodeMap(graph, possible)).values()].filter(isInlineTest).map(({ id }) => id));
}

export function isInlineTest({ path, role }: GraphNode): boolean {
  return (role === 'test' || role === 'test_support') && !!traitsOf(path)?.hasInlineTests;
}

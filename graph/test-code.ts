import { type GraphNode, pathOfId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { languageOf, traitsOf } from '../languages/registry.ts';
import { distinct, groupBy } from './collections.ts';
import { nodeMap } from './nodes.ts';
import { isNamedAsTest, isRunnableTest, isTestPath } from './search/path-roles.ts';

/** A test or what only serves tests, by its file or within a file of the product. */
export function isTestCode(node: GraphNode): boolean {
  return isTestPath(node.path) || isInlineTest(node);
}

/** The same for any of these ids. Only the nodes of a language with inline tests are read. */
export async function testCodeAmong(graph: GraphReader, ids: readonly string[]): Promise<(id: string) => boolean> {
  const inline = await inlineTestsAmong(graph, ids);
  return (id) => inline.has(id) || isTestPath(pathOfId(id));
}

/** The files to hand to a test runner. A script that only its folder calls a test is a helper if it exports and has no case. */
export async function runnableTestsAmong(graph: GraphReader, paths: readonly string[]): Promise<Set<string>> {
  const runnable = new Set(distinct(paths).filter(isRunnableTest));
  const doubtful = [...runnable].filter((path) => languageOf(path)?.ecosystem === 'npm' && !isNamedAsTest(path));
  for (const [path, nodes] of groupBy(await graph.nodesInFiles(doubtful), (node) => node.path)) {
    if (nodes.some(({ exported }) => exported) && nodes.every(({ role }) => role !== 'test')) runnable.delete(path);
  }
  return runnable;
}

export async function inlineTestsAmong(graph: GraphReader, ids: readonly string[]): Promise<Set<string>> {
  const possible = ids.filter((id) => traitsOf(pathOfId(id))?.hasInlineTests);
  return new Set([...(await nodeMap(graph, possible)).values()].filter(isInlineTest).map(({ id }) => id));
}

export function isInlineTest({ path, role }: GraphNode): boolean {
  return (role === 'test' || role === 'test_support') && !!traitsOf(path)?.hasInlineTests;
}

import { type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { PublicFacts } from '../../languages/conventions.ts';
import type { LanguageTraits } from '../../languages/language.ts';
import { traitsOf } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { entryPointsOf } from './entry-points.ts';
import { packagesIn, packagesOf } from './packages.ts';

/** What a language needs to tell whether code outside the repository may use a symbol that nothing inside uses. */
export async function publicFactsOf(
  context: Context,
  language: LanguageTraits,
  nodes: ReadonlyMap<string, GraphNode>,
  leaving: ReadonlyMap<string, GraphEdge[]>,
): Promise<PublicFacts> {
  const [packages, entries] = await Promise.all([packagesOf(context), entryPointsOf(context)]);
  const fronts = entries.filter(({ kind }) => kind === 'export').map(({ id }) => pathOfId(id));
  return {
    packages: packagesIn(language, packages),
    fronts: fronts.filter((path) => traitsOf(path) === language),
    hasFile: (path) => context.tree.file(path) !== undefined,
    async importsOf(path) {
      const source = (await context.graph.sources([path])).get(path)?.split('\n') ?? [];
      return (leaving.get(path) ?? [])
        .filter(({ to }) => nodes.get(to)?.type === 'File')
        .map(({ to, lines }) => ({ to, lines: lines.map((line) => source[line - 1] ?? '') }));
    },
  };
}

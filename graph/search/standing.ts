import type { GraphNode } from '../../contracts/graph.ts';
import { adrsOf, isRetired } from '../adrs/adrs.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { settingsOf } from '../repository-settings.ts';
import type { FileTree } from '../tree.ts';
import { type Concept, conceptsOf } from './concepts.ts';

/** What the score of an accepted ADR or a source of truth is multiplied by. */
export const AUTHORITY_WEIGHT = 1.5;

/** What a repository says of its own content: which of it to trust, and which is no longer in force. */
export class Standing {
  constructor(
    /** By path, each with what makes it so. */
    readonly trusted: ReadonlyMap<string, string>,
    readonly retired: ReadonlyMap<string, string>,
    /** The names of the deprecated symbols, by id. */
    private readonly deprecated: ReadonlyMap<string, string>,
  ) {}

  /** Why a node is no longer in force. A member goes with its class, and all of a file with the file. */
  whyRetired(node: GraphNode): string | undefined {
    return this.retired.get(node.path) ?? (this.deprecatedAround(node) === undefined ? undefined : 'deprecated');
  }

  /** Whoever spells out the name of a deprecated symbol is after it, and to say that there is none would be wrong. */
  isNamedBy(node: GraphNode, query: readonly Concept[]): boolean {
    const around = this.deprecatedAround(node);
    if (around === undefined) return false;
    const isAsked = ({ term }: Concept): boolean => query.some((concept) => concept.term === term);
    return [node.name, around].some((name) => {
      const [whole, ...parts] = conceptsOf(name);
      return whole && (isAsked(whole) || (parts.length > 0 && parts.every((part) => part.isCompound || isAsked(part))));
    });
  }

  private deprecatedAround({ id, path }: GraphNode): string | undefined {
    for (let end = id.length; end > path.length && this.deprecated.size > 0; end = id.lastIndexOf('.', end - 1)) {
      const name = this.deprecated.get(id.slice(0, end));
      if (name !== undefined) return name;
    }
    return undefined;
  }
}

export const standingOf = remembered(async (context: Context): Promise<Standing> => {
  const [{ settings }, adrs, marked] = await Promise.all([
    settingsOf(context),
    adrsOf(context),
    markedNodesOf(context),
  ]);
  const deprecated = marked.filter(({ marks }) => marks?.deprecated !== undefined);
  const retired = new Map([
    ...(await labelled(context.tree, settings.deprecated, 'deprecated in codeatlas.yaml')),
    ...deprecated.filter(({ type }) => type === 'File').map(({ path }) => [path, 'deprecated'] as const),
    ...adrs.filter(isRetired).map(({ path, status, supersededBy }) => {
      const newer = supersededBy.find(({ isPartial, hasEffect }) => hasEffect && !isPartial);
      return [path, `${status} ADR${newer ? `, see ${newer.path}` : ''}`] as const;
    }),
  ]);
  const trusted = [
    ...(await labelled(context.tree, settings.source_of_truth, 'source of truth')),
    ...adrs.filter(({ status }) => status === 'accepted').map(({ path }) => [path, 'accepted ADR'] as const),
  ];
  return new Standing(
    new Map(trusted.filter(([path]) => !retired.has(path))),
    retired,
    new Map(deprecated.map(({ id, name }) => [id, name])),
  );
});

export const markedNodesOf = remembered(({ graph }: Context) => graph.markedNodes());

async function labelled(tree: FileTree, globs: string[] | undefined, label: string): Promise<[string, string][]> {
  if (!globs?.length) return [];
  const matches = (await import('../globs.ts')).matcherOf(globs);
  return tree.files.filter(({ path }) => matches(path)).map(({ path }) => [path, label]);
}

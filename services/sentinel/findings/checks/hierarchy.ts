import type { GraphNode } from '../../../../contracts/graph.ts';
import type { GraphReader } from '../../../../contracts/store.ts';
import { nodeMap } from '../../../../graph/nodes.ts';

/** Where a function stands among classes. */
export interface Standing {
  isMethod: boolean;
  /** Subclasses are meant to replace it, so its own body is a default. */
  isBase: boolean;
  /** Its class says by its name that it does nothing, or the same for everybody. */
  isNullObject: boolean;
  /** Its class has a base or an interface, which may demand it. */
  inherits: boolean;
}

const DECLARES = /\babstract class\b|[(,]\s*(?:\w+\.)?(?:ABC|Protocol|Interface)\b|ABCMeta/;
const BASE_NAME = /^_*(?:Base|Abstract)|(?:Base|Mixin|Interface|Protocol|ABC)$|^I[A-Z][a-z]/;
const NULL_NAME =
  /(?:^_*|[a-z])(?:Null|No[Oo]?p|No(?=[A-Z])|Dummy|Fake|Mock|Stub|Empty|Anonymous|Allow|Deny|Always|Never|Any|Permissive|Pass[Tt]hrough|Disabled|Unsupported|Read[Oo]nly|Default)(?![a-z])/;

export async function standingsOf(graph: GraphReader, nodes: readonly GraphNode[]): Promise<Map<string, Standing>> {
  const parents = await nodeMap(
    graph,
    nodes.flatMap(({ parent }) => parent ?? []),
  );
  const ids = [...parents.keys(), ...nodes.map(({ id }) => id)];
  const inherited = new Set((await graph.edgesTo(ids, ['EXTENDS', 'IMPLEMENTS', 'OVERRIDES'])).map(({ to }) => to));
  return new Map(
    nodes.map(({ id, parent, type }) => {
      const owner = parents.get(parent ?? '');
      const { name = '', signature = '', doc = '' } = owner?.type === 'File' ? {} : (owner ?? {});
      const isMethod =
        owner !== undefined && (owner.type === 'Class' || (owner.type === 'Function' && type === 'Method'));
      const saysSo =
        DECLARES.test(signature) || BASE_NAME.test(name) || /\b(?:abstract|base class|subclass|interface)/i.test(doc);
      return [
        id,
        {
          isMethod,
          isBase: inherited.has(id) || (isMethod && (inherited.has(owner.id) || saysSo)),
          isNullObject: NULL_NAME.test(name.charAt(0).toUpperCase() + name.slice(1)),
          inherits: isMethod && /\b(?:extends|implements)\b|\(\s*(?!object\b)\w/.test(signature),
        },
      ];
    }),
  );
}

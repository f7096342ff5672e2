import { type GraphNode, packageNameOfId, pathOfId, qualifiedNameOfId, symbolId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { compareText, distinct } from './collections.ts';
import { innermostAt, nodeMap, packageNode, symbolsIn } from './nodes.ts';
import { isTestCode } from './test-code.ts';
import { fileNameOf, type FileTree, folderNode, hasContent, ROOT } from './tree.ts';

/** The title of a test may hold dots, and is cut to this many characters. */
const MOST_PARTS_OF_A_NAME = 200;

export type TargetKind = 'symbol' | 'file' | 'folder' | 'package';

export interface LookupScope {
  graph: GraphReader;
  tree: FileTree;
  /** The name of the repository's own folder, which a dotted path may start with. */
  rootName: string;
  /** The repository paths that a path as typed may mean, the likeliest first. */
  pathsFor(text: string): string[];
}

/**
 * Everything that `text` names, in a fixed order. The forms are tried from the most exact to the loosest, and the
 * first form that names anything of the wanted kinds decides.
 */
export async function lookUp(scope: LookupScope, text: string, kinds: readonly TargetKind[]): Promise<GraphNode[]> {
  const wants = (node: GraphNode): boolean => kinds.includes(kindOf(node));
  const forms = [
    () => byId(scope, text),
    () => byLine(scope, text),
    async () => {
      const exact = await byExactPath(scope, text);
      // A folder may share its name with a symbol, and neither is the likelier.
      const bare = exact[0]?.type !== 'File' && kinds.includes('symbol');
      return bare ? [...exact, ...(await byName(scope, text))] : exact;
    },
    async () => (kinds.includes('package') ? byPackage(scope, text) : []),
    () => byPathEnding(scope, text),
    () => byModuleName(scope, text),
    () => byReexportedName(scope, text),
    () => byInheritedName(scope, text),
    () => byScopedName(scope, text),
    async () => (kinds.includes('package') ? bySpecifier(scope, text) : []),
  ];
  for (const form of forms) {
    const nodes = (await form()).filter(wants);
    if (nodes.length > 0) return nodes.sort(likeliestFirst);
  }
  return [];
}

export function kindOf({ type }: GraphNode): TargetKind {
  return type === 'File' ? 'file' : type === 'Directory' ? 'folder' : type === 'Package' ? 'package' : 'symbol';
}

export function likeliestFirst(a: GraphNode, b: GraphNode): number {
  const rank = (node: GraphNode): number =>
    (isTestCode(node) ? 4 : 0) +
    (node.type === 'Property' ? 2 : 0) +
    (node.parent === node.path && node.exported ? 0 : 1);
  return rank(a) - rank(b) || compareText(a.id, b.id);
}

async function byId(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const name = qualifiedNameOfId(text);
  if (name === undefined) return [];
  const paths = (await filesNamed(scope, pathOfId(text))).map((file) => file.path);
  const exact = await scope.graph.nodesById(paths.map((path) => symbolId(path, name)));
  if (exact.length > 0) return exact;
  // Test runners write `path::Class::method`.
  return (await byName(scope, name.replaceAll('::', '.'))).filter((node) => paths.includes(node.path));
}

/** `Cart::total` or `crate::cart::Cart::total`, as Rust, C++ and PHP write it. */
async function byScopedName(scope: LookupScope, text: string): Promise<GraphNode[]> {
  if (!/^\w+(?:::\w+)+(?:\(\))?$/.test(text)) return [];
  return byName(scope, text.replace(/^crate::/, '').replaceAll('::', '.'));
}

async function byLine(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const [, path, digits] = /^(.+?):(\d+)(?:[-:]\d+)?$/.exec(text) ?? [];
  if (path === undefined) return [];
  const line = Number(digits);
  const files = (await filesNamed(scope, path)).filter((file) => line >= 1 && line <= file.end);
  const symbols = await symbolsIn(
    scope.graph,
    files.map((file) => file.path),
  );
  return files.map(
    (file) =>
      innermostAt(
        symbols.filter((symbol) => symbol.path === file.path),
        line,
      ) ?? file,
  );
}

async function filesNamed(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const exact = await byExactPath(scope, text);
  return (exact.length > 0 ? exact : await byPathEnding(scope, text)).filter((node) => node.type === 'File');
}

async function byExactPath({ graph, tree, pathsFor }: LookupScope, text: string): Promise<GraphNode[]> {
  const path = pathsFor(text).find((candidate) => tree.file(candidate) ?? tree.folders.has(candidate));
  if (path === undefined) return [];
  return tree.folders.has(path) ? [folderNode(path)] : graph.nodesById([path]);
}

async function byPathEnding(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const ending = `/${text.replaceAll('\\', '/').replace(/\/$/, '')}`;
  return byPathTest(scope, (path) => `/${scope.rootName}/${path}`.endsWith(ending));
}

/** `shop.orders.models` or `src/orders`: a file without its extension, or a package by its folder. */
async function byModuleName(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const ending = `.${text.replace(/[\\/]/g, '.')}`;
  const last = ending.slice(ending.lastIndexOf('.') + 1);
  const nodes = await byPathTest(
    scope,
    (path) => (path.includes(last) || last === scope.rootName) && dottedPath(scope, path).endsWith(ending),
  );
  // A package and its own module are one thing to an importer.
  const modules = new Set(nodes.filter((node) => node.type === 'File').map((node) => dottedPath(scope, node.path)));
  return nodes.filter((node) => node.type === 'File' || !modules.has(dottedPath(scope, node.path)));
}

async function byPathTest({ graph, tree }: LookupScope, test: (path: string) => boolean): Promise<GraphNode[]> {
  const paths = tree.files.filter((file) => hasContent(file) && test(file.path)).map((file) => file.path);
  const folders = [...tree.folders].filter((folder) => folder !== ROOT && test(folder));
  return [...(paths.length > 0 ? await graph.nodesById(paths) : []), ...folders.map(folderNode)];
}

/** `name`, `Class.method`, or either after some of its module's dotted path. */
async function byName(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const ending = `.${text.replace(/\(\)$/, '')}`;
  const symbols = (await symbolsNamedAtEnd(scope.graph, ending.slice(1))).filter((node) => {
    const qualified = `${dottedPath(scope, node.path)}.${qualifiedNameOfId(node.id)}`;
    return `.${node.name}` === ending || qualified.endsWith(ending) || qualified.replace(/~\d+/g, '').endsWith(ending);
  });
  // A test titled after a function is no namesake of it.
  const declared = symbols.filter((node) => node.role !== 'test');
  return declared.length > 0 ? declared : symbols;
}

/** `shop.orders.Order`, when `Order` is defined in some module below the package `shop.orders`. */
async function byReexportedName(scope: LookupScope, text: string): Promise<GraphNode[]> {
  return (await symbolsNamedAtEnd(scope.graph, text)).filter((node) => {
    const ending = `.${qualifiedNameOfId(node.id)}`;
    return text.endsWith(ending) && dottedPath(scope, node.path).includes(`.${text.slice(0, -ending.length)}.`);
  });
}

/** `Class.method`, when the class has it from a base. Each line of bases offers its nearest. */
async function byInheritedName(scope: LookupScope, text: string): Promise<GraphNode[]> {
  const dot = text.lastIndexOf('.');
  if (dot < 1) return [];
  const [owner, member] = [text.slice(0, dot), text.slice(dot)];
  const owners = await (owner.includes('::') ? byId(scope, owner) : byName(scope, owner));
  const seen = new Set<string>();
  const found: GraphNode[] = [];
  for (let level = owners.map(({ id }) => id); level.length > 0;) {
    const edges = await scope.graph.edgesFrom(level, ['EXTENDS']);
    const bases = edges.map(({ to }) => to).filter((id) => !seen.has(id) && seen.add(id));
    const members = await nodeMap(
      scope.graph,
      bases.map((id) => id + member),
    );
    found.push(...members.values());
    level = bases.filter((id) => !members.has(id + member));
  }
  return found;
}

/** Titles of tests and routes may hold dots, so a name may start after any dot. */
async function symbolsNamedAtEnd(graph: GraphReader, text: string): Promise<GraphNode[]> {
  const parts = text.replace(/~\d+$/, '').split('.').slice(-MOST_PARTS_OF_A_NAME);
  const nodes = await graph.nodesByName(distinct(parts.map((_, index) => parts.slice(index).join('.'))));
  return nodes.filter((node) => node.type !== 'File');
}

async function byPackage({ graph }: LookupScope, text: string): Promise<GraphNode[]> {
  const wanted = packageNameOfId(text) ?? text;
  return distinct((await graph.edgesOfType('IMPORTS')).map((edge) => edge.to))
    .filter((id) => {
      const name = packageNameOfId(id);
      return name === wanted || name?.slice(name.indexOf(':') + 1) === wanted;
    })
    .map(packageNode);
}

/** What imports of `@shop/core` or `os.path` lead to: a file of a workspace, or the whole of an outside package. */
async function bySpecifier({ graph }: LookupScope, text: string): Promise<GraphNode[]> {
  if (text.startsWith('.')) return [];
  const edges = (await graph.edgesOfType('IMPORTS')).filter((edge) => edge.detail === text);
  const ids = distinct(edges.map((edge) => edge.to));
  return [...(await nodeMap(graph, ids)).values(), ...ids.filter(packageNameOfId).map(packageNode)];
}

/** With a leading dot, and with the repository's folder first. */
function dottedPath({ rootName, tree }: LookupScope, path: string): string {
  const dot = fileNameOf(path).lastIndexOf('.');
  const module = dot > 0 && !tree.folders.has(path) ? path.slice(0, path.lastIndexOf('.')) : path;
  return `/${rootName}/${module}`.replace(/\/(__init__|index)$/, '').replaceAll('/', '.');
}

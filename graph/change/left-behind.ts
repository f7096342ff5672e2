import {
  type EdgeType,
  type GraphEdge,
  type GraphNode,
  pathOfId,
  qualifiedNameOfId,
  symbolId,
} from '../../contracts/graph.ts';
import { shortName } from '../../contracts/operations/answer.ts';
import { languageOf } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { dependenciesOn, type Dependency } from '../dependents.ts';
import { isBuilt } from '../file-kinds.ts';
import { nodeMap } from '../nodes.ts';
import type { Comparison } from './comparison.ts';
import { FileText } from './file-text.ts';
import { resignedOverloads } from './overloads.ts';
import { type Arguments, callsOn, doubtOf, misfitOf, shiftOf, type Signature, signatureOf } from './signatures.ts';

const USES: EdgeType[] = ['CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS', 'IMPORTS'];
const FROM_IMPORT = /(\bfrom[ \t]+\S+[ \t]+import\b)([ \t]*\([^)]*|(?:\\\n|[^\n;])*)/g;

/** A line that still uses something as it was before the change. */
export interface LeftBehind {
  /** Only for another repository. */
  repository?: string;
  id: string;
  path: string;
  line: number;
  /** The id, before the change, of what it uses. */
  target: string;
  reason: string;
  /** Otherwise only a type checker or a test can tell. */
  certain: boolean;
}

type Fault = Pick<LeftBehind, 'reason' | 'certain'>;

/** A function that is called differently than before. */
export interface Resigned {
  former: GraphNode;
  node: GraphNode;
  before: Signature;
  after: Signature;
  /** The other overloads that there are now. */
  rivals?: Signature[];
}

/** The lines of this repository that the change broke. What was broken before it is not among them. */
export async function leftBehindBy(comparison: Comparison): Promise<LeftBehind[]> {
  const found = await Promise.all(
    [usesOfRemoved, importsOfRemovedModules, misfitCalls].map((find) => find(comparison)),
  );
  const seen = new Set<string>();
  return found
    .flat()
    .filter(({ path }) => !isBuilt(path))
    .sort((a, b) => Number(b.certain) - Number(a.certain) || compareText(a.path, b.path) || a.line - b.line)
    .filter(
      ({ path, line, target }) => !seen.has(`${path}:${line} ${target}`) && seen.add(`${path}:${line} ${target}`),
    );
}

export function resignedIn({ edits }: Comparison): Resigned[] {
  return edits.flatMap(({ before: old, after: current }): Resigned | Resigned[] => {
    if (!old || !current) return [];
    if (languageOf(current.node.path)?.hasOverloads) return resignedOverloads(old, current);
    if (old.node.signature === current.node.signature) return [];
    const [before, after] = [signatureOf(old.node, old.source), signatureOf(current.node, current.source)];
    const differs = before && after && JSON.stringify(before) !== JSON.stringify(after);
    return differs ? { former: old.node, node: current.node, before, after } : [];
  });
}

/** What the change did to one call. `wasThere` says that it is written as before. */
export function faultOf(call: Arguments, change: Resigned, wasThere: boolean): Fault | undefined {
  const { before, rivals } = change;
  if (!rivals?.length) return faultAgainst(call, change, wasThere);
  if (misfitOf(call, before)) return undefined;
  const fault = faultAgainst(call, change, wasThere);
  if (!fault || rivals.every((rival) => misfitOf(call, rival))) return fault;
  // Arguments are only counted, so which overload is meant cannot be told.
  return wasThere ? { reason: `${fault.reason}, unless it means another overload`, certain: false } : undefined;
}

function faultAgainst(call: Arguments, { before, after }: Resigned, wasThere: boolean): Fault | undefined {
  // A call that did not fit before either goes through a decorator or the like, which this cannot follow.
  const misfit = misfitOf(call, before) && wasThere ? undefined : misfitOf(call, after);
  const shift = wasThere ? shiftOf(call, before, after) : undefined;
  if (shift) return { reason: shift, certain: true };
  if (misfit) return { reason: misfit, certain: !after.isLenient && (wasThere || !misfitOf(call, before)) };
  const doubt = wasThere ? doubtOf(call, before, after) : undefined;
  return doubt ? { reason: doubt, certain: false } : undefined;
}

export function calleeNamesOf({ id, name, role }: GraphNode, via?: string): string[] {
  const lastOf = (text: string): string => shortName(text).split('.').at(-1)!;
  const owner = role === 'constructor' ? [lastOf(id.slice(0, id.lastIndexOf('.'))), 'super'] : [];
  return distinct([name, ...owner, ...(via ? [lastOf(via)] : [])]);
}

export function fateOf({ edits, after }: Comparison, { id, path }: GraphNode): string {
  const successor = edits.find(({ kind, before }) => kind === 'renamed' && before?.node.id === id);
  if (successor) return successor.path === path ? `is now ${shortName(successor.id)}` : `moved to ${successor.path}`;
  return after.tree.file(path) || id === path ? 'was removed' : `went with ${path}`;
}

export async function textsOf({ graph }: Context, paths: readonly string[]): Promise<Map<string, FileText>> {
  return new Map([...(await graph.sources(distinct(paths)))].map(([path, text]) => [path, new FileText(path, text)]));
}

/**
 * A use is left behind when it led to something before, and the same name in the same place leads nowhere now. That
 * also finds what a lost export or import cuts off, though the symbol itself is still there.
 */
async function usesOfRemoved(comparison: Comparison): Promise<LeftBehind[]> {
  const { before, after, files, edits } = comparison;
  const oldPaths = files.flatMap(({ patch, unread }) => (unread ? [] : (patch.from ?? [])));
  const olds = await before.graph.nodesInFiles(oldPaths);
  const remaining = await nodeMap(
    after.graph,
    olds.map(({ id }) => id),
  );
  const atTop = edits.filter(({ before: part, removed }) => part?.node.type === 'File' && removed.length > 0);
  const dropped = atTop.flatMap(({ removed }) => removed.join('\n').match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []);
  const isLost = ({ id, exported }: GraphNode): boolean =>
    !remaining.has(id) || (!!exported && !remaining.get(id)!.exported);
  const names = distinct([
    ...olds.filter((node) => isLost(node) && node.role !== 'test').map(({ name }) => name),
    ...dropped,
  ]);
  if (names.length === 0) return [];

  const movedFrom = new Map(files.flatMap(({ patch: { from, to } }) => (from && to ? [[to, from]] : [])));
  const formerIdOf = (id: string): string => {
    const [path, name] = [movedFrom.get(pathOfId(id)) ?? pathOfId(id), qualifiedNameOfId(id)];
    return name === undefined ? path : symbolId(path, name);
  };
  const hasLostFile = olds.some(({ id, type }) => type === 'File' && !remaining.has(id));
  const sites = [
    ...(await after.graph.unresolvedByName(names)).filter(({ kind }) => kind !== 'import'),
    ...(hasLostFile ? await after.graph.unresolvedImports() : []),
  ];
  if (sites.length === 0) return [];
  const users = distinct(sites.map(({ from }) => formerIdOf(from)));
  const [edges, earlier, later] = await Promise.all([
    before.graph.edgesFrom(users, USES),
    before.graph.unresolvedInFiles(distinct(users.map(pathOfId))),
    after.graph.edgesFrom(distinct(sites.map(({ from }) => from)), USES),
  ]);
  const targets = await nodeMap(
    before.graph,
    edges.map(({ to }) => to),
  );
  const edgesByUser = groupBy(edges, ({ from }) => from);
  const unresolvedBefore = groupBy(earlier, ({ from, name }) => `${from}\n${name}`);
  const stillLinked = new Set(later.map(({ from, to }) => `${from}\n${to}`));
  const stillThere = await nodeMap(after.graph, targets.keys());
  const changed = new Set(files.map(({ patch }) => patch.to));

  return sites.flatMap(({ from, name, kind, lines }): LeftBehind[] => {
    const path = pathOfId(from);
    const edge = edgesByUser
      .get(formerIdOf(from))
      ?.find(({ to, detail }) => (kind === 'import' ? detail === name : targets.get(to)?.name === name));
    const target = edge && targets.get(edge.to);
    if (!target) return [];
    // Where the name was unresolved before as well, only the line tells the two apart.
    const doubted = unresolvedBefore.get(`${formerIdOf(from)}\n${name}`)?.flatMap((site) => site.lines);
    if ((doubted && changed.has(path)) || stillLinked.has(`${from}\n${target.id}`)) return [];
    const own = changed.has(path)
      ? lines
      : lines.filter((line) => edge.lines.includes(line) && !doubted?.includes(line));
    const isGone = !stillThere.has(target.id);
    const isMember = target.type !== 'File' && target.parent !== target.path;
    // A member that is still there went out of sight with its owner, which is reported by itself.
    if (!isGone && (isMember || edge.evidence !== 'exact')) return [];
    const fate = isGone ? fateOf(comparison, target) : 'it can no longer reach';
    const reason = `${kind === 'call' ? 'calls' : kind === 'import' ? 'imports' : 'uses'} ${shortName(target.id)}, which ${fate}`;
    // A field may be set where the graph does not see it, and an edited line may mean another object's method.
    const certain = !isMember || (target.type !== 'Property' && !changed.has(path));
    return own.map((line) => ({ id: from, path, line, target: target.id, reason, certain }));
  });
}

/** Python's `from package import module` still leads to the package once the module is gone, so nothing is unresolved. */
async function importsOfRemovedModules(comparison: Comparison): Promise<LeftBehind[]> {
  const { before, after, files } = comparison;
  const gone = files.flatMap(({ patch: { from, to } }) => (from?.endsWith('.py') && from !== to ? from : []));
  if (gone.length === 0) return [];
  const nameOf = (id: string): string => /(\w*)(?:(?:\/__init__)?\.pyi?)?$/.exec(id)![1]!;
  const edges = await before.graph.edgesTo(gone, ['IMPORTS']);
  const paths = edges.map(({ from }) => pathOfId(from));
  const [olds, news, modules, later] = await Promise.all([
    textsOf(before, paths),
    textsOf(after, paths),
    nodeMap(before.graph, gone),
    after.graph.edgesFrom(distinct(edges.map(({ from }) => from)), ['IMPORTS']),
  ]);
  const bound = new Set(later.map(({ from, to }) => `${from}\n${nameOf(to)}`));
  return edges.flatMap(({ from, to, lines }) => {
    const [path, name] = [pathOfId(from), nameOf(to)];
    if (bound.has(`${from}\n${name}`)) return [];
    const reason = `imports ${to}, which ${fateOf(comparison, modules.get(to)!)}`;
    const heads = lines.map(
      (line) =>
        /from[ \t]+\S+[ \t]+import\b/.exec(olds.get(path)?.slice('bare', { start: line, end: line }) ?? '')?.[0],
    );
    const source = news.get(path);
    return [...(source?.bare.matchAll(FROM_IMPORT) ?? [])].flatMap(({ 1: head, 2: list, index }) => {
      const at = heads.includes(head) ? list!.search(new RegExp(`(?<!\\bas\\s+)\\b${name}\\b`)) : -1;
      if (at < 0) return [];
      return { id: from, path, line: source!.lineAt(index + head!.length + at), target: to, reason, certain: true };
    });
  });
}

async function misfitCalls(comparison: Comparison): Promise<LeftBehind[]> {
  const { before, after, files } = comparison;
  const resigned = groupBy(resignedIn(comparison), ({ node }) => node.id);
  if (resigned.size === 0) return [];
  const { dependencies } = await dependenciesOn(
    after.graph,
    [...resigned.values()].map(([first]) => first!.node),
    ['CALLS', 'REFERENCES'],
  );
  // A call of a base's method is judged by the base's signature.
  const lost = await lostCalls(comparison, [...resigned.values()].flat());
  const calls = [...dependencies, ...lost].filter(({ edge, via }) => edge.type === 'CALLS' && via?.as !== 'base');
  const formerPaths = new Map(files.map(({ patch }) => [patch.to, patch.from]));
  const paths = calls.map(({ edge }) => pathOfId(edge.from));
  const [texts, formerTexts] = await Promise.all([
    textsOf(after, paths),
    textsOf(
      before,
      paths.flatMap((path) => formerPaths.get(path) ?? []),
    ),
  ]);

  const pairs = calls.flatMap((call) => resigned.get(call.target)!.map((change) => ({ ...call, change })));
  return pairs.flatMap(({ edge, target, via, change }) => {
    const path = pathOfId(edge.from);
    const source = texts.get(path)!;
    const names = [...calleeNamesOf(change.node, via?.id), ...localNamesOf(source, change.node.name)];
    const former = formerTexts.get(formerPaths.get(path)!)?.bare.replace(/\s+/g, '');
    return edge.lines.flatMap((line) =>
      callsOn(source, line, names).flatMap((call, _, all): LeftBehind[] => {
        // `Base.method(self, x)` passes the receiver itself.
        const isUnbound =
          source.isPython &&
          change.node.type === 'Method' &&
          /^(?:self|cls)\b(?![.[(])/.test(call.text) &&
          /\b[A-Z]\w*\.\w+\(/.test(source.slice('bare', { start: line, end: line }));
        const wasThere =
          !formerPaths.has(path) ||
          (!!former?.match(/./) &&
            [`(${call.text})`, `(${call.text},)`].some((tail) => names.some((name) => former.includes(name + tail))));
        const fault = faultOf(isUnbound ? { ...call, count: call.count - 1 } : call, change, wasThere);
        if (!fault) return [];
        const reason = `calls ${shortName(target)} and ${fault.reason}`;
        // Of two calls of one name on a line, either may be another function's.
        return [
          {
            id: edge.from,
            path,
            line,
            target: change.former.id,
            reason,
            certain: fault.certain && (all.length === 1 || change.node.type === 'Function'),
          },
        ];
      }),
    );
  });
}

/**
 * A call that fits no overload any more is taken for one of a library's base class, and loses its edge. These are the
 * calls from before that are still written, at their present lines.
 */
async function lostCalls({ before, after }: Comparison, changes: readonly Resigned[]): Promise<Dependency[]> {
  const overloaded = changes.filter(({ rivals, former, node }) => rivals && former.id === node.id);
  if (overloaded.length === 0) return [];
  const { dependencies } = await dependenciesOn(
    before.graph,
    overloaded.map(({ former }) => former),
    ['CALLS'],
  );
  const users = dependencies.map(({ edge }) => edge.from);
  const paths = users.map(pathOfId);
  const [olds, news, callers, present] = await Promise.all([
    textsOf(before, paths),
    textsOf(after, paths),
    nodeMap(after.graph, users),
    after.graph.edgesFrom(distinct(users), ['CALLS']),
  ]);
  const lineIn = (text: FileText, line: number): string => text.slice('bare', { start: line, end: line }).trim();
  // One that ends at any namesake, such as a base class's, is not lost.
  const keyOf = ({ from, to }: GraphEdge): string => `${from}\n${shortName(to).split('.').at(-1)}`;
  const linked = groupBy(present, keyOf);
  return dependencies.flatMap((dependency) => {
    const { edge } = dependency;
    const caller = callers.get(edge.from);
    if (!caller) return [];
    const written = new Set(edge.lines.map((line) => lineIn(olds.get(caller.path)!, line)));
    const kept = linked.get(keyOf(edge))?.flatMap((each) => each.lines) ?? [];
    const lines = Array.from({ length: caller.end - caller.start + 1 }, (_, index) => caller.start + index).filter(
      (line) => !kept.includes(line) && written.has(lineIn(news.get(caller.path)!, line)),
    );
    return { ...dependency, edge: { ...edge, lines } };
  });
}

/** What a file's imports call it instead. */
export function localNamesOf({ bare }: FileText, name: string): string[] {
  return [...bare.matchAll(/([\w$]+) as ([\w$]+)/g)].flatMap(([, imported, local]) =>
    imported === name ? local! : [],
  );
}

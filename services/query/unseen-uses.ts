import { type GraphNode, pathOfId, qualifiedNameOfId } from '../../contracts/graph.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { distinct } from '../../graph/collections.ts';
import { inSourceOrder } from '../../graph/nodes.ts';
import { isTestPath } from '../../graph/search/path-roles.ts';
import { filesWithWord } from '../../graph/search/words.ts';
import { isTemplate } from '../../graph/templates.ts';
import { fileNameOf, folderOf, moduleNameOf } from '../../graph/tree.ts';
import type { Context } from '../../graph/answers/context.ts';
import { listNote } from '../../graph/answers/views.ts';

const NAMES_BASE = /\bclass \w+(?:(?:<.*>)? extends |\((?!\)|(?:\w+\.)?(?:object|ABC|Generic|Protocol)\b|metaclass=))/;

/** A method such as `__eq__` or `[Symbol.iterator]`, which runs without being named. */
export function isCalledImplicitly(id: string): boolean {
  return /\.(?:__(?!init__|new__)\w+__|\[.+\])(?:~\d+)?$/.test(qualifiedNameOfId(id) ?? '');
}

/** Pytest runs the hooks and automatic fixtures of a `conftest.py` unasked, which leaves no edge. */
export function fixtureNotes(paths: readonly string[]): string[] {
  const folders = distinct(paths.filter((path) => fileNameOf(path) === 'conftest.py').map(folderOf));
  return listNote(
    'Hooks and autouse fixtures in conftest.py run unasked, so any test in its folder may be affected',
    folders.sort().map((folder) => `${folder}/`),
  );
}

export function templateNotes(paths: readonly string[]): string[] {
  return listNote(
    'Could not tell who loads a template by a computed name or by convention; only strings that name it are found',
    distinct(paths).filter(isTemplate).sort(),
  );
}

/** Why code may run although no other file of the product is among its `users`. Only then is that worth the search. */
export async function unusedNotes({ graph }: Context, target: GraphNode, users: readonly string[]): Promise<string[]> {
  if (users.map(pathOfId).some((path) => path !== target.path && !isTestPath(path))) return [];
  if (target.type === 'Method' && target.role === undefined) return outsideBaseNotes(graph, target);
  return target.path.endsWith('.py') && (target.parent ?? target.path) === target.path
    ? stringNotes(graph, target)
    : [];
}

/** A library calls the methods that override its own. A base from a library shows only in its heir's signature. */
async function outsideBaseNotes(graph: GraphReader, method: GraphNode): Promise<string[]> {
  const seen = new Set<string>();
  for (let level = [method.parent!]; level.length > 0;) {
    const [classes, edges] = await Promise.all([graph.nodesById(level), graph.edgesFrom(level, ['EXTENDS'])]);
    const heir = classes
      .sort(inSourceOrder)
      .find(({ id, signature = '' }) => NAMES_BASE.test(signature) && !edges.some(({ from }) => from === id));
    if (heir) return [`The base of ${heir.name} is not in the graph, and may call this method.`];
    level = edges.map(({ to }) => to).filter((id) => !seen.has(id) && seen.add(id));
  }
  return [];
}

/** Python projects load code by a dotted path in a setting or an entry point. */
async function stringNotes(graph: GraphReader, target: GraphNode): Promise<string[]> {
  const module = moduleNameOf(target.path);
  const name = target.type === 'File' ? module : target.name;
  // A package may pass a symbol on under its own name.
  const owners = [...folderOf(target.path).split('/'), module];
  if (!/^\w+$/.test(name)) return [];
  const endsString = new RegExp(String.raw`[.:]${name}(?:[.:]\w+)*["']`);
  const places: string[] = [];
  for (const [path, text] of await graph.sources(await filesWithWord(graph, name))) {
    if (!endsString.test(text)) continue;
    for (const match of text.matchAll(/(["'])(\w+(?:[.:]\w+)+)\1/g)) {
      const parts = match[2]!.split(/[.:]/);
      const before = parts.slice(0, Math.max(0, parts.lastIndexOf(name)));
      if (before.length === 0 || !before.every((part) => owners.includes(part))) continue;
      places.push(`${path}:${text.slice(0, match.index).split('\n').length}`);
    }
  }
  const rank = (place: string): number => Number(!place.includes('.py:')) + 2 * Number(isTestPath(place));
  return listNote(
    'Named in a string, so it may be loaded by name',
    distinct(places)
      .sort()
      .sort((a, b) => rank(a) - rank(b)),
  );
}

import { GROUP_LEVELS, type GroupLevel } from '../../contracts/features.ts';
import { type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { PartName } from '../../contracts/operations/structure/shapes.ts';
import { codeUnder } from '../analysis/file-roles.ts';
import type { Context } from '../answers/context.ts';
import { TargetMissed } from '../answers/miss.ts';
import { requireTarget } from '../answers/targets.ts';
import { oneLine } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { placeOfGroup } from '../intent/groups.ts';
import { type Group, type Grouping, namedId } from './model.ts';

/** A group, a folder, a file or a symbol, as the set of code that it stands for. */
export interface Selection extends PartName {
  group?: Group;
  node?: GraphNode;
  /** The files that hold some of it. Of a folder with product code, only those. */
  files: readonly string[];
  /** Whether a file or symbol is in it. */
  holds(id: string): boolean;
}

const MAX_SUGGESTED = 8;

/** What `text` names. A name that a group shares with one inside it means the one nearest to `preferred`. */
export async function select(
  context: Context,
  grouping: Grouping,
  text: string,
  preferred: GroupLevel,
): Promise<Selection> {
  const group = groupNamed(grouping, text, preferred, /[/.]|::/.test(text) && isPlace(context, text));
  if (group) return selectionOf(grouping, group);
  const node = await requireTarget(context, text, ['symbol', 'file', 'folder']).catch((error: unknown) => {
    if (!(error instanceof TargetMissed) || error.miss.reason !== 'unknown') throw error;
    const near = groupsLike(grouping, text).map(placeOfGroup);
    const advice = 'list_features names the features.';
    throw new TargetMissed({ ...error.miss, advice, candidates: [...near, ...error.miss.candidates] });
  });
  const { id, name, path, type } = node;
  if (type === 'File')
    return { id, name, level: 'module', node, files: [path], holds: (each) => pathOfId(each) === id };
  if (type !== 'Directory') {
    return { id, name, level: 'function', node, files: [path], holds: (each) => `${each}.`.startsWith(`${id}.`) };
  }
  const files = await codeUnder(context, path);
  const held = new Set(files);
  return { id, name, level: 'folder', node, files, holds: (each) => held.has(pathOfId(each)) };
}

export function selectionOf(grouping: Grouping, group: Group): Selection {
  const { id, level, name, files } = group;
  const features = new Set(grouping.below(group, 'feature'));
  const holds = (each: string): boolean => grouping.featuresHolding(each).some((feature) => features.has(feature));
  return { id, level, name, group, files, holds };
}

/** Maps a selection up or down to a level of groups, the largest first. */
export function groupsFor(grouping: Grouping, selection: Selection, level: GroupLevel): Group[] {
  const { group, holds } = selection;
  if (group) return distinct([...grouping.above(group.id, level), ...grouping.below(group, level)]);
  const around = new Set(selection.level === 'folder' ? [] : grouping.above(selection.id, level));
  return grouping.at(level).filter((each) => around.has(each) || each.members.some(holds));
}

/** What holds a selection, from the system down. A level at which it is spread over several is left out. */
export function breadcrumbOf(grouping: Grouping, selection: Selection): PartName[] {
  const { group, node, level } = selection;
  const levels = group ? GROUP_LEVELS.slice(0, GROUP_LEVELS.indexOf(group.level)) : GROUP_LEVELS;
  const groups = levels
    .map((each) =>
      group || level === 'folder' ? groupsFor(grouping, selection, each) : grouping.above(node!.id, each),
    )
    .flatMap((found) => (found.length === 1 ? found.map(nameOf) : []));
  return level === 'function' ? [...groups, { id: node!.path, level: 'module', name: node!.path }] : groups;
}

export function nameOf({ id, level, name }: PartName): PartName {
  return { id, level, name };
}

export function ambiguous(text: string, groups: readonly Group[]): TargetMissed {
  return new TargetMissed({ target: oneLine(text), reason: 'ambiguous', candidates: groups.map(placeOfGroup) });
}

function groupNamed(grouping: Grouping, text: string, preferred: GroupLevel, isAPlace: boolean): Group | undefined {
  const exact = grouping.group(text);
  if (exact || isAPlace) return exact;
  const slug = namedId('feature', text);
  const namesakes = allOf(grouping).filter(
    ({ id, level, name }) => namedId('feature', name) === slug || id === namedId(level, text),
  );
  const distance = ({ level }: Group): number =>
    Math.abs(GROUP_LEVELS.indexOf(level) - GROUP_LEVELS.indexOf(preferred));
  const [best] = namesakes.sort((a, b) => distance(a) - distance(b));
  if (!best) return undefined;
  // A name that somebody gave comes before one that was only taken from a folder.
  const [given, second] = namesakes.filter(({ level, nameSource }) => level === best.level && nameSource !== 'derived');
  if (given && !second) return given;
  const kin = selectionOf(grouping, best);
  const isKin = (other: Group): boolean => groupsFor(grouping, kin, other.level).includes(other);
  if (!namesakes.every(isKin)) throw ambiguous(text, namesakes);
  return best;
}

function isPlace({ tree, pathsFor }: Context, text: string): boolean {
  return text.includes('::') || pathsFor(text).some((path) => tree.file(path) ?? tree.folders.has(path));
}

function groupsLike(grouping: Grouping, text: string): Group[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const wanted = words.filter((word) => !GROUP_LEVELS.some((level) => level === word));
  // Code shortens words, as in `auth` for `authentication`.
  const fits = (word: string, name: string): boolean =>
    name.includes(word.slice(0, 5)) || name.split(' ').some((part) => part.length >= 3 && word.startsWith(part));
  return allOf(grouping)
    .map((group) => ({ group, score: wanted.filter((word) => fits(word, group.name.toLowerCase())).length }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTED)
    .map(({ group }) => group);
}

function allOf({ features, components, systems }: Grouping): Group[] {
  return [...features, ...components, ...systems];
}

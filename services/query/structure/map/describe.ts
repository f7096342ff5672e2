import { GROUP_LEVELS } from '../../../../contracts/features.ts';
import { packageNameOfId, pathOfId } from '../../../../contracts/graph.ts';
import { MORE_INSIDE, MORE_OUTSIDE, tellingEnd } from '../../../../contracts/map.ts';
import { shortName } from '../../../../contracts/operations/answer.ts';
import type { MapNode } from '../../../../contracts/operations/structure/map.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct } from '../../../../graph/collections.ts';
import type { Group, Grouping } from '../../../../graph/features/model.ts';
import { groupPart, nodePart } from '../../../../graph/features/views.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { summariesOf } from '../../../../graph/summaries/summaries.ts';
import { fileNameOf } from '../../../../graph/tree.ts';
import type { Drawing } from './drawing.ts';
import { MOST_LISTED } from './fold.ts';
import { isGroupLevel } from './scope.ts';

type Place = MapNode['place'];
type Listed = NonNullable<MapNode['folded']>['parts'][number];

const DESCRIPTION = 160;
const PARTS_NAMED = 4;

/** The nodes of a drawing: those inside, and then the neighbours. */
export async function nodesIn(context: Context, drawing: Drawing): Promise<MapNode[]> {
  const { grouping, inside, outside, closed } = drawing;
  const isSymbol = (id: string): boolean => !grouping.group(id) && pathOfId(id) !== id;
  const read = [...inside.shown, ...outside.shown, ...[...inside.rest, ...outside.rest].filter(isSymbol)];
  const paths = [...inside.shown, ...outside.shown].filter((id) => !grouping.group(id)).map(pathOfId);
  const [summaries, nodes] = await Promise.all([
    summariesOf(context),
    nodeMap(
      context.graph,
      read.filter((id) => !grouping.group(id) && !packageNameOfId(id)),
    ),
  ]);

  function described(id: string, place: Place): MapNode[] {
    const [group, name, node] = [grouping.group(id), packageNameOfId(id), nodes.get(id)];
    if (group) return [{ ...groupPart(group, summaries, DESCRIPTION), place, ...contentsOf(context, grouping, group) }];
    if (name) return [{ id, level: 'package', name, path: '', files: 0, lines: 0, place }];
    if (!node) return [];
    const part = nodePart(node, summaries, DESCRIPTION);
    if (node.type === 'File') {
      return [{ ...part, name: tellingEnd(id, paths), place, opens: 'function' }];
    }
    return [{ ...part, name: shortName(id), type: node.type, place, opens: closed?.has(id) ? 'function' : 'source' }];
  }

  function listed(id: string): Listed {
    const [group, node] = [grouping.group(id), nodes.get(id)];
    if (group) return { id, level: group.level, name: group.name, path: group.folder, lines: group.lines };
    if (node) return { id, level: 'function', name: shortName(id), path: node.path, lines: node.end - node.start + 1 };
    const name = packageNameOfId(id);
    if (name) return { id, level: 'package', name, path: '', lines: 0 };
    return { id, level: 'module', name: fileNameOf(id), path: id, lines: context.tree.file(id)?.lineCount ?? 0 };
  }

  const more = (id: string, place: Place, rest: readonly string[]): MapNode[] => {
    const files = rest.flatMap((each) => grouping.group(each)?.files ?? (packageNameOfId(each) ? [] : pathOfId(each)));
    return moreNode(id, place, rest.map(listed), distinct(files).length);
  };
  return [
    ...inside.shown.flatMap((id) => described(id, 'inside')),
    ...more(MORE_INSIDE, 'inside', inside.rest),
    ...outside.shown.flatMap((id) => described(id, 'outside')),
    ...more(MORE_OUTSIDE, 'outside', outside.rest),
  ];
}

/** There is none when nothing is folded. */
export function moreNode(id: string, place: Place, parts: readonly Listed[], files: number): MapNode[] {
  const lines = parts.reduce((sum, part) => sum + part.lines, 0);
  const folded = { total: parts.length, parts: parts.slice(0, MOST_LISTED) };
  return parts.length > 0
    ? [{ id, level: 'more', name: `${parts.length} more`, path: '', files, lines, place, folded }]
    : [];
}

/** A level at which a group has one part says nothing new, so a group opens on the next. */
function contentsOf({ tree }: Context, grouping: Grouping, group: Group): Pick<MapNode, 'opens' | 'holds'> {
  const levels = GROUP_LEVELS.slice(GROUP_LEVELS.indexOf(group.level) + 1);
  const opens =
    levels.find((level) => grouping.below(group, level).length > 1) ?? (group.files.length > 1 ? 'module' : 'function');
  const parts = isGroupLevel(opens)
    ? grouping.below(group, opens).toSorted((a, b) => b.lines - a.lines)
    : group.files
        .map((path) => ({ path, lines: tree.file(path)?.lineCount ?? 0 }))
        .sort((a, b) => b.lines - a.lines)
        .map(({ path }, at) => ({ name: at < PARTS_NAMED ? tellingEnd(path, group.files) : path }));
  // The name of leftover files is a list itself.
  const named = parts
    .map(({ name }) => name)
    .filter((name) => !name.includes(':'))
    .slice(0, PARTS_NAMED);
  return {
    opens,
    holds: named.length > 0 && named.length < parts.length ? [...named, `${parts.length - named.length} more`] : named,
  };
}

import { CODE_EDGE_TYPES, type GraphEdge, type GraphNode } from '../../../contracts/graph.ts';
import type { SourceLink } from '../../../contracts/operations/browsing/get-source-links.ts';
import { groupBy } from '../../../graph/collections.ts';

/** A line this long is generated, and searching it for each of its names would take quadratic time. */
const LONGEST_LINE = 2000;
/** A symbol starts at its first decorator, so its name may come some lines later. */
const MOST_DECORATOR_LINES = 20;
const NAME_CHARACTER = /[\p{ID_Continue}$]/u;
/** The `a.b.` of `a.b.c`, unless it goes on from a call or an index. */
const OWNER = /(?<![\w$.])[\w$][\w$.]*\.$/;
const DECORATOR = /^\s*(@[\w.]+(\(|\s*$)|#?\[)/;

interface Use {
  line: number;
  name: string;
  type: SourceLink['type'];
  target: GraphNode;
}

/**
 * Edges have lines and no columns, so each is placed by looking for its target's name on its line. Where that leaves a
 * choice, there is no link: a wrong one is worse.
 */
export function placeLinks(
  lines: readonly string[],
  symbols: readonly GraphNode[],
  edges: readonly GraphEdge[],
  targets: ReadonlyMap<string, GraphNode>,
): { links: SourceLink[]; unplaced: number } {
  const placed = new Map<number, SourceLink[]>();
  const textOf = (line: number): string =>
    (lines[line - 1]?.length ?? Infinity) > LONGEST_LINE ? '' : lines[line - 1]!;
  const freeColumns = (line: number, name: string): number[] =>
    columnsOf(textOf(line), name).filter(
      (column) =>
        !placed.get(line)?.some((link) => column < link.column + link.length && link.column < column + name.length),
    );
  const place = ({ line, name, type, target }: Use, column: number): void =>
    void placed.set(line, [...(placed.get(line) ?? []), { line, column, length: name.length, type, to: target.id }]);

  for (const target of symbols.filter(({ role }) => role !== 'test' && role !== 'route')) {
    const { start, end, name } = target;
    for (let line = start; line <= Math.min(end, start + MOST_DECORATOR_LINES); line++) {
      const [column] = DECORATOR.test(textOf(line)) && line < end ? [] : freeColumns(line, name);
      if (!column) continue;
      place({ line, name, type: 'DEFINES', target }, column);
      break;
    }
  }

  let unplaced = 0;
  // Specifiers go first, since one may hold the name of what it imports.
  const uses = usesOf(edges, targets).sort((a, b) => Number(isModule(b)) - Number(isModule(a)));
  for (const namesakes of groupBy(uses, (use) => `${use.line} ${isModule(use)} ${use.name}`).values()) {
    const rivals = [...groupBy(namesakes, ({ target }) => target.id).values()].map(([first]) => first!);
    const { line, name } = rivals[0]!;
    const columns = freeColumns(line, name);
    for (const use of rivals) {
      // In `self.total = total` the definition is the use.
      if (placed.get(line)?.some(({ to }) => to === use.target.id)) continue;
      const own = columnsFor(use, rivals, columns, textOf(line));
      for (const column of own) place(use, column);
      if (own.length === 0) unplaced++;
    }
  }
  return { links: [...placed.values()].flat().sort((a, b) => a.line - b.line || a.column - b.column), unplaced };
}

function usesOf(edges: readonly GraphEdge[], targets: ReadonlyMap<string, GraphNode>): Use[] {
  // An override does not name what it overrides.
  return CODE_EDGE_TYPES.filter((type) => type !== 'OVERRIDES').flatMap((type) =>
    edges.flatMap(({ to, lines, detail, type: its }) => {
      const target = its === type && targets.get(to);
      if (!target) return [];
      const name = target.type === 'File' ? (detail ?? '') : target.name;
      return lines.map((line) => ({ line, name, type, target }));
    }),
  );
}

/** Which of the places of a name on one line mean this use, among the `rivals` that have that name there. */
function columnsFor(use: Use, rivals: Use[], columns: number[], text: string): number[] {
  if (columns.length === 1 && rivals.length === 1) return columns;
  const before = (column: number): string => text.slice(0, column - 1);
  if (isModule(use)) {
    const quoted = columns.filter((column) => /['"`<]$/.test(before(column)));
    return rivals.length === 1 ? (quoted.length > 0 ? quoted : columns).slice(0, 1) : [];
  }
  if (rivals.some((rival) => rival !== use && isMember(rival) === isMember(use))) return [];
  const dotted = columns.filter((column) => /((?<!\.\.)\.|->|::)$/.test(before(column)));
  const after = (column: number): string => text.slice(column - 1 + use.name.length);
  const owners = new Set(dotted.map((column) => OWNER.exec(before(column))?.[0] ?? column));
  if (isMember(use)) return owners.size === 1 ? dotted : [];
  // In `Effect.Effect` the first is only the module.
  const isAllQualified = columns.every((column) => dotted.includes(column) || after(column).startsWith(`.${use.name}`));
  if (rivals.length === 1 && owners.size === 1 && isAllQualified) return dotted;
  // In `loads = json.loads` either may be meant.
  if (dotted.length > rivals.length - 1) return [];
  const isKeyOrText = (column: number): boolean => /['"`]$/.test(before(column)) || /^(=(?!=)|: )/.test(after(column));
  return columns.filter((column) => !dotted.includes(column) && !isKeyOrText(column));
}

/** Where `name` stands as a whole word. */
function columnsOf(text: string, name: string): number[] {
  const joins = (outer: string | undefined, inner: string): boolean =>
    NAME_CHARACTER.test(outer ?? '') && NAME_CHARACTER.test(inner);
  const columns: number[] = [];
  for (let index = name ? text.indexOf(name) : -1; index >= 0; index = text.indexOf(name, index + name.length)) {
    if (!joins(text[index - 1], name[0]!) && !joins(text[index + name.length], name.at(-1)!)) columns.push(index + 1);
  }
  return columns;
}

function isModule({ target }: Use): boolean {
  return target.type === 'File';
}

function isMember({ target }: Use): boolean {
  return target.type === 'Method' || target.type === 'Property';
}

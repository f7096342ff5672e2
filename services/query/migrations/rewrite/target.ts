import {
  type ExportDetail,
  exportNameOf,
  exportPathOf,
  type ExportUse,
  isMemberStep,
} from '../../../../contracts/exports.ts';
import { type GraphEdge, keyOfId, pathOfId } from '../../../../contracts/graph.ts';
import { type Renamed, startsEndingIn } from '../consumers.ts';

/** One line that uses an export name. */
export interface Use {
  name: string;
  path: string;
  line: number;
  kind: ExportUse;
}

export function usesIn(edges: readonly GraphEdge[]): Use[] {
  return edges.flatMap(({ from, to, lines, detail }) => {
    const key = keyOfId(to);
    if (key?.type !== 'Export') return [];
    const { uses }: ExportDetail = JSON.parse(detail!);
    return lines.map((line, at) => ({ name: key.name, path: pathOfId(from), line, kind: uses[at] ?? uses[0]! }));
  });
}

/** The renamed symbol, as one consumer's export names lead to it. */
export class Target {
  readonly oldName: string;
  readonly newName: string;
  readonly isMember: boolean;
  readonly isType: boolean;

  constructor(
    { oldName, newName, isMember, node }: Renamed,
    private readonly names: ReadonlySet<string>,
  ) {
    [this.oldName, this.newName, this.isMember] = [oldName, newName, isMember];
    this.isType = node.type === 'Class' || node.type === 'Interface' || node.type === 'Type';
  }

  /** Also for what is reached through it, such as a member of its instance. */
  isOnTheWay(name: string): boolean {
    return startsEndingIn(name, this.oldName).some((start) => this.names.has(start));
  }

  /** Whether a line with this use must spell the symbol, or a name for it: `Old`, or `Old.create`. */
  isNamedBy(name: string): boolean {
    if (this.names.has(name)) return true;
    if (this.isMember || !name.includes(this.oldName)) return false;
    const { module, steps } = exportPathOf(name);
    return isMemberStep(steps.at(-1) ?? '(') && this.names.has(exportNameOf({ module, steps: steps.slice(0, -1) }));
  }

  /** The name that a use has once the symbol is renamed. */
  successorOf(name: string): string {
    if (!name.includes(this.oldName)) return name;
    const { module, steps } = exportPathOf(name);
    const isMeant = (at: number): boolean => this.names.has(exportNameOf({ module, steps: steps.slice(0, at + 1) }));
    return exportNameOf({ module, steps: steps.map((step, at) => (isMeant(at) ? this.newName : step)) });
  }

  /** A name that nothing has, and that leads back to one occurrence. It starts as the old one does, since case can matter. */
  markerOf(id: number): string {
    return `${this.oldName}Qq${id}Qq`;
  }

  /** The occurrences whose markers stand in an export name just where the symbol would. */
  markedIn(name: string): number[] {
    if (!name.includes('Qq')) return [];
    const { module, steps } = exportPathOf(name);
    const ids = steps.map((step) => /^Qq(\d+)Qq$/.exec(step.replace(this.oldName, ''))?.[1]);
    const plain = steps.map((step, at) => (ids[at] ? this.oldName : step));
    return ids.flatMap((id, at) =>
      id && this.names.has(exportNameOf({ module, steps: plain.slice(0, at + 1) })) ? Number(id) : [],
    );
  }
}

import type { ExportUse } from '../../../../contracts/exports.ts';
import { MASK } from '../../../../contracts/parsing.ts';
import { languageOf } from '../../../../languages/registry.ts';
import { isComponentFile } from '../../../../languages/typescript/components/blocks.ts';
import { occurrencesIn } from './occurrences.ts';
import type { Manual } from './plan.ts';
import { hasAliases, isBinding, type Meanings, spelling } from './probes.ts';
import type { Target } from './target.ts';
import type { Spot } from './trials.ts';

const MASKED = 'a patch would have to show a masked secret on this line or the next';
/** Around a Go type that is all of a field. */
const STARTS_FIELD = /(?:^|\bstruct\s*\{|;)\s*\*?(?:\w+\.)?$/;
const ENDS_FIELD = /^(?:\[.*\])?\s*(?:[;}`"]|\/[/*]|$)/;

/** How one file is to be rewritten. It only ever gets more careful. */
export class FileDraft {
  private readonly lines: string[];
  private readonly naming: Spot[];
  private readonly bound: Spot[];
  /** Names in code that are known neither to mean the symbol, nor to be out of a rename's way. */
  private readonly strangers: Spot[];
  private readonly binds: boolean;
  /** Why a line is not edited. */
  private readonly left = new Map<number, string>();
  /** The name that its import gives is renamed throughout. Otherwise the import keeps the old name as an alias. */
  private renamesBinding: boolean;

  constructor(
    readonly path: string,
    text: string,
    private readonly spots: readonly Spot[],
    private readonly target: Target,
    meanings: Meanings,
    isPassedOn: boolean,
  ) {
    this.lines = text.split('\n');
    this.naming = spots.filter((spot) => meanings.naming.has(spot));
    this.binds = this.naming.some(isBinding);
    this.bound = this.binds ? spots.filter((spot) => meanings.bound.has(spot)) : [];
    this.strangers = spots.filter(
      (spot) =>
        spot.place === 'code' &&
        !['member', 'module', 'closing', 'aliased', 'key'].includes(spot.role) &&
        !meanings.naming.has(spot) &&
        !meanings.bound.has(spot),
    );
    // `git apply` wants a line after each change.
    for (const { line } of [...this.naming, ...this.bound]) {
      if (this.lines.slice(line - 1, line + 1).some((each) => each.includes(MASK))) this.left.set(line, MASKED);
    }

    const collides = occurrencesIn(text, path, target.newName).some(
      (each) => each.place === 'code' && each.role !== 'key' && (each.role !== 'member' || this.importsAt(each.line)),
    );
    const { ecosystem } = languageOf(path)!;
    if (hasAliases(path)) {
      // Other code may reach the name: through the module, a string such as in `__all__`, or markup that is not linked.
      const isReached =
        this.naming.some((spot) => spot.role === 'passed' && isBinding(spot)) ||
        isComponentFile(path) ||
        (ecosystem === 'python' && (isPassedOn || /(?:^|\/)__init__\.pyi?$/.test(path))) ||
        (ecosystem === 'python' && spots.some((spot) => spot.quoted === target.oldName && !meanings.bound.has(spot)));
      this.renamesBinding = this.binds && !collides && !isReached && this.strangers.length + this.left.size === 0;
    } else {
      this.renamesBinding = this.binds;
      const unqualified = [...this.naming.filter(({ role }) => role !== 'member'), ...this.bound];
      if (collides && !target.isMember) this.leave(unqualified, `the file already uses the name ${target.newName}`);
      // Half of an import's uses would compile under neither name.
      else if (this.binds && this.left.size > 0)
        this.leave(unqualified, 'another use of this import is on a masked line');
    }
    if (ecosystem === 'go' && target.isType) {
      const embedded = this.naming.filter(({ line, column }) => {
        const written = this.lines[line - 1]!;
        const [before, after] = [written.slice(0, column), written.slice(column + target.oldName.length)];
        return STARTS_FIELD.test(before) && ENDS_FIELD.test(after);
      });
      this.leave(embedded, 'it may be embedded, and then its field is renamed too');
    }
  }

  edits(): [Spot, string][] {
    const { oldName, newName } = this.target;
    const edits = this.naming.map((spot): [Spot, string] => [
      spot,
      this.renamesBinding && isBinding(spot)
        ? newName
        : spot.role === 'export'
          ? `${newName} as ${oldName}`
          : spelling(spot, oldName, newName),
    ]);
    for (const spot of this.renamesBinding ? this.bound : []) {
      // What the file gives to others keeps its name.
      const isKey = spot.role === 'shorthand' && languageOf(this.path)!.ecosystem === 'npm';
      edits.push([
        spot,
        isKey ? `${oldName}: ${newName}` : spot.role === 'export' ? `${newName} as ${oldName}` : newName,
      ]);
    }
    const kept = edits.filter(([{ line }]) => !this.left.has(line));
    const opened = new Set(kept.map(([{ tag }]) => tag));
    const closing = this.spots.filter(
      ({ role, tag, place }) => role === 'closing' && place === 'code' && opened.has(tag),
    );
    return [...kept, ...closing.map((spot): [Spot, string] => [spot, newName])];
  }

  /** Tells whether that changed anything. */
  keepBinding(): boolean {
    if (!this.renamesBinding || !hasAliases(this.path)) return false;
    this.renamesBinding = false;
    return true;
  }

  /** Drops the edits on these lines, or all. Tells whether there were any. */
  giveUp(lines?: readonly number[]): boolean {
    const edited = this.edits().map(([spot]) => spot);
    const dropped = edited.filter(({ line }) => (lines?.includes(line) ?? true) && !this.left.has(line));
    const isWhole = this.renamesBinding && dropped.length > 0;
    this.leave(isWhole ? edited : dropped, `as ${this.target.newName} it would mean something else here`);
    return dropped.length > 0;
  }

  /** Why a use on this line still has the old name. Nothing when it only follows from another place that is listed. */
  reasonAt(line: number, kind: ExportUse): string | undefined {
    if (kind === 'override') return 'it overrides the renamed member: rename it, with its own callers';
    const isOnlyBound = hasAliases(this.path) && !this.naming.some((spot) => spot.line === line);
    if (isOnlyBound && this.naming.some((spot) => spot.role !== 'member' && this.left.has(spot.line))) return undefined;
    return this.left.get(line) ?? 'the use is resolved, but the name to change could not be singled out';
  }

  /** Without aliases, a name that was not resolved may have depended on an import that is renamed. */
  doubts(): Manual[] {
    if (hasAliases(this.path) || this.target.isMember || !this.edits().some(([{ role }]) => role !== 'member'))
      return [];
    const reason = 'not resolved, so it was left: it may be a namesake';
    return this.strangers.map(({ line }) => ({ path: this.path, line, reason }));
  }

  private importsAt(line: number): boolean {
    return /^\s*(?:import|using)\s/.test(this.lines[line - 1]!);
  }

  private leave(spots: readonly Spot[], reason: string): void {
    for (const { line } of spots) if (!this.left.has(line)) this.left.set(line, reason);
  }
}

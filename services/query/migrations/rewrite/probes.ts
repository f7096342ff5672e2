// The graph knows the line of a use, and not its column. So each occurrence of the name is put to the linker.
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { languageOf } from '../../../../languages/registry.ts';
import type { Target, Use } from './target.ts';
import { placeOf, type Spot, type Trials } from './trials.ts';

/** On a line with more, the rest are not tried, and so are left to a person. */
const MOST_ON_A_LINE = 8;
const WITH_ALIASES = ['npm', 'python', 'rust'];

export interface Meanings {
  /** They spell the export's own name, so they must change. */
  naming: Set<Spot>;
  /** They mean the symbol through a name that an import gave. */
  bound: Set<Spot>;
}

export function hasAliases(path: string): boolean {
  return WITH_ALIASES.includes(languageOf(path)!.ecosystem);
}

/** `name` in the place of a spot that spells the export, so that no name which the file binds or gives changes. */
export function spelling({ role, path }: Spot, oldName: string, name: string): string {
  if (role === 'shorthand') return `${name}: ${oldName}`;
  return (role === 'import' || role === 'passed') && hasAliases(path) ? `${name} as ${oldName}` : name;
}

export async function meaningsOf(
  trials: Trials,
  target: Target,
  spots: readonly Spot[],
  uses: readonly Use[],
): Promise<Meanings> {
  const used = new Set(uses.filter(({ name }) => target.isNamedBy(name)).map(placeOf));
  const isOnUse = (spot: Spot): boolean => used.has(placeOf(spot));
  const withRole = (...roles: Spot['role'][]): Spot[] =>
    spots.filter((spot) => roles.includes(spot.role) && (spot.place === 'code' || isOnUse(spot)));
  const naming = new Set<Spot>();

  /** A spot spells the export if a marker in its place turns up in the export's name. */
  async function mark(tried: readonly Spot[]): Promise<void> {
    if (tried.length === 0) return;
    const edits = new Map(tried.map((spot) => [spot, spelling(spot, target.oldName, target.markerOf(spot.id))]));
    for (const { name, kind } of (await trials.run(edits)).uses) {
      // An override declares a member of the consumer's own, whose callers are no part of this rename.
      if (kind !== 'override') for (const id of target.markedIn(name)) naming.add(spots[id]!);
    }
  }

  const qualified = withRole('member', 'import', 'passed', 'aliased');
  await mark(qualified);
  // A namesake on the way to it, as in `this.url.url`, was renamed too.
  const missed = qualified.filter((spot) => !naming.has(spot) && isOnUse(spot));
  for (const turn of turnsOf(missed)) await mark(turn);
  // Patterns take a member by its key. Elsewhere a marker in this form is no valid code, so it is tried apart.
  const isScript = ({ path }: Spot): boolean => languageOf(path)!.ecosystem === 'npm';
  await mark(withRole('key').filter(isScript));
  await mark(withRole('shorthand').filter((spot) => isScript(spot) || target.isMember));

  const open = withRole('bare', 'key', 'shorthand', 'export').filter((spot) => !naming.has(spot) && isOnUse(spot));
  const silenced = [...naming].filter(({ role }) => role === 'member' || role === 'aliased');
  const real = await referencesAmong(trials, target, open, silenced);
  // Where no import binds the name, a wildcard, a namespace or a base class gives it.
  const binding = new Set([...naming].filter(isBinding).map(({ path }) => path));
  await mark(real.filter(({ path, role }) => !binding.has(path) && role !== 'shorthand'));
  return { naming, bound: new Set(real.filter((spot) => !naming.has(spot))) };
}

export function isBinding({ role, path }: Spot): boolean {
  return role === 'import' || (role === 'passed' && languageOf(path)!.ecosystem === 'rust');
}

/**
 * Which bare names refer to the symbol. With every other candidate on its line out of the way, a real one keeps a use
 * alive. One that is no reference is put back for the turns after it, since it may declare a namesake.
 */
async function referencesAmong(
  trials: Trials,
  target: Target,
  candidates: readonly Spot[],
  silenced: readonly Spot[],
): Promise<Spot[]> {
  const absent = `${target.oldName}Zz`;
  async function usesWithout(gone: readonly Spot[], tried: readonly Spot[]): Promise<Map<string, Use[]>> {
    const edits = new Map([...silenced, ...gone].map((spot) => [spot, absent]));
    const { uses } = await trials.run(edits, distinct(tried.map(({ path }) => path)));
    return groupBy(
      uses.filter(({ name }) => target.isNamedBy(name)),
      placeOf,
    );
  }

  let standing = turnsOf(candidates).flat();
  // A declaration may follow its use, so whoever stands is tried again after any other has dropped out.
  for (let tried = standing; tried.length > 0;) {
    const without = await usesWithout(standing, tried);
    const doubted = new Set<string>();
    for (const turn of turnsOf(tried)) {
      const kept = new Set(turn);
      const found = await usesWithout(
        standing.filter((spot) => !kept.has(spot)),
        turn,
      );
      const addsUse = (place: string): boolean =>
        found.get(place)?.some(({ name }) => !without.get(place)?.some((other) => other.name === name)) ?? false;
      const dropped = new Set(turn.filter((spot) => !addsUse(placeOf(spot))));
      standing = standing.filter((spot) => !dropped.has(spot));
      for (const { path } of dropped) doubted.add(path);
    }
    tried = standing.filter(({ path }) => doubted.has(path));
  }
  return standing;
}

/** The first of each line, then the second, and so on. */
function turnsOf(spots: readonly Spot[]): Spot[][] {
  const lines = [...groupBy(spots, placeOf).values()].map((onLine) => onLine.sort((a, b) => a.offset - b.offset));
  return Array.from({ length: MOST_ON_A_LINE }, (_, turn) => lines.flatMap((onLine) => onLine[turn] ?? [])).filter(
    (turn) => turn.length > 0,
  );
}

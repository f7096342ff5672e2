import type { RuleSettings } from '../../contracts/repository-settings.ts';
import { groupBy } from '../collections.ts';
import { matcherOf, partsOf } from '../globs.ts';
import type { Breach, Checking } from './breach.ts';
import { barrelOf, type Dependency } from './dependencies.ts';

/** Says why `from` may not depend on the file `to`, if it may not. */
type Judge = (from: string, to: string) => string | undefined;

/** Checks `forbid`, `forbid_packages`, `layers` and `independent`. A file breaks a rule once for each target. */
export async function forbiddenDependencies(
  { context, rule }: Checking,
  dependencies: readonly Dependency[],
): Promise<Breach[]> {
  const judge = judgeOf(rule.settings);
  const isAllowed = matcherOf(rule.settings.allow ?? []);
  const breaches: Breach[] = [];
  const inside = dependencies.filter(({ isOutside }) => !isOutside);
  for (const dependency of firstOfEach(inside, ({ to }) => to)) {
    const { from, to } = dependency;
    const why = judge(from, to);
    if (why === undefined) continue;
    const barrel = await barrelOf(context.graph, dependency);
    // The import of a forbidden barrel is a breach already, and an allowed one is the door that the rule leaves open.
    if (barrel && (judge(from, barrel) !== undefined || isAllowed(barrel))) continue;
    breaches.push(breachOf(dependency, to, barrel, why));
  }
  const forbiddenAs = packageJudgeOf(rule.settings);
  const outside = dependencies.filter(({ isOutside, to }) => isOutside && forbiddenAs(to));
  for (const dependency of firstOfEach(outside, ({ to }) => forbiddenAs(to)!)) {
    const barrel = await barrelOf(context.graph, dependency);
    if (barrel && isAllowed(barrel)) continue;
    breaches.push(breachOf(dependency, `the package ${forbiddenAs(dependency.to)}`, barrel, ''));
  }
  return breaches;
}

function judgeOf({ forbid = [], allow = [], layers = [], independent = [] }: RuleSettings): Judge {
  const [isForbidden, isAllowed] = [matcherOf(forbid), matcherOf(allow)];
  // A layer may lie in the folder of another, and the deepest match is the one that is meant.
  const parts = layers.map(partsOf);
  const layerOf = (path: string): number => {
    const depths = parts.map((partOf) => partOf(path)?.length ?? -1);
    return depths.some((depth) => depth >= 0) ? depths.indexOf(Math.max(...depths)) : -1;
  };
  const [layerAt, partOf] = [memoized(layerOf), memoized(partsOf(independent))];
  return (from, to) => {
    if (isAllowed(to)) return undefined;
    if (isForbidden(to)) return '';
    const [own, other] = [layerAt(from), layerAt(to)];
    if (other >= 0 && other < own) return `, but ${layers[other]!.join(' + ')} is above ${layers[own]!.join(' + ')}`;
    const [here, there] = [partOf(from), partOf(to)];
    return here && there && here !== there ? `, but ${here} and ${there} must stay apart` : undefined;
  };
}

/** Gives the part of a module's name that is forbidden: `lodash` for `lodash/fp`, if the rule names `lodash`. */
function packageJudgeOf({
  forbid_packages = [],
  allow_packages = [],
}: RuleSettings): (to: string) => string | undefined {
  const [forbidden, allowed] = [forbid_packages.map(packagePattern), allow_packages.map(packagePattern)];
  return memoized((to) =>
    allowed.some((pattern) => pattern.test(to))
      ? undefined
      : forbidden.map((pattern) => pattern.exec(to)?.[0]).find(Boolean),
  );
}

/** A name covers the modules in it. `fs` also means `node:fs`, and `*` stands for any part of one step. */
function packagePattern(name: string): RegExp {
  if (name === '*') return /^(?:@[^/]*\/[^/]*|[^/.]*)/;
  const pieces = name.replace(/^(?!node:)[a-z]+:(?!:)/, '').split(/\*+/);
  const [first, ...others] = pieces.map((piece) => piece.replace(/[^\w]/g, '\\$&'));
  // An inner piece is taken where it first fits and never given back, or each star would multiply the cost.
  const rest = others.map((piece, index) =>
    index < others.length - 1 ? `(?=([^/]*?${piece}))\\${index + 1}` : `[^/]*?${piece}`,
  );
  return new RegExp(`^(?:node:)?${first}${rest.map((part) => `(?:${part})`).join('')}(?=$|[/.])`);
}

/** A direct import says most, and then a name in an import list. */
function firstOfEach(dependencies: readonly Dependency[], targetOf: (dependency: Dependency) => string): Dependency[] {
  const rank = ({ through }: Dependency): number => (through && !through.path ? 1 : 0);
  return [...groupBy(dependencies, (each) => `${each.from}\n${targetOf(each)}`).values()].map((same) =>
    same.reduce((a, b) => ((rank(b) - rank(a) || b.line - a.line) < 0 ? b : a)),
  );
}

function breachOf(
  { from, line, through }: Dependency,
  target: string,
  barrel: string | undefined,
  why: string,
): Breach {
  const how = through ? `uses ${through.name ? `${through.name} of ` : ''}${target}` : `imports ${target}`;
  return { path: from, line, message: `${how}${barrel ? ` through ${barrel}` : ''}${why}`, subject: target };
}

function memoized<Result>(compute: (key: string) => Result): (key: string) => Result {
  const known = new Map<string, Result>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key)!;
}

type Version = [major: number, minor: number, patch: number];

/** From `low` up to `high`, which is not included. */
export interface Range {
  low: Version;
  high: Version;
}

const ANY: Range = { low: [0, 0, 0], high: [Infinity, 0, 0] };
const BOUND = /^(\^|~=|~>|~|===?|=|>=|<=|>|<|!=)?v?(\d+)(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?(?:[.+-]?[\w.+*-]*)$/;

/** The versions that a requirement allows, without its gaps. Nothing for a URL, a tag, a path or a variable. */
export function rangeOf(requirement: string): Range | undefined {
  const ranges = requirement.split('||').map((alternative) => {
    const words = alternative.replace(/(\S+) - (\S+)/, '>=$1 <=$2').replace(/(?<=[\^~=<>])\s+/g, '');
    const bounds = words
      .trim()
      .split(/[\s,]+/)
      .map(boundOf);
    return bounds.every((bound) => bound !== undefined) ? combined(bounds, -1, 0) : undefined;
  });
  return ranges.every((range) => range !== undefined) ? combined(ranges, 0, -1) : undefined;
}

/** With all the versions that are meant to be compatible with its own: the same major, or below 1 the same minor. */
export function widened({ low, high }: Range): Range {
  const lineOf = ([major, minor]: Version): Version => [major, major === 0 ? minor : 0, 0];
  const top = lineOf(high);
  return { low: lineOf(low), high: compare(top, high) === 0 ? high : next(top, top[0] === 0 ? 1 : 0) };
}

export function areDisjoint(one: Range, other: Range): boolean {
  return compare(one.high, other.low) <= 0 || compare(other.high, one.low) <= 0;
}

function boundOf(text: string): Range | undefined {
  const [whole, operator = '=', ...written] = BOUND.exec(text) ?? [];
  if (!whole) return undefined;
  const given = written.filter((part) => /^\d/.test(part ?? '')).map(Number);
  const low: Version = [given[0]!, given[1] ?? 0, given[2] ?? 0];
  const last = given.length - 1;
  if (operator === '!=') return ANY;
  if (operator[0] === '>') return { ...ANY, low };
  if (operator[0] === '<') return { ...ANY, high: operator === '<' ? low : next(low, last) };
  const firstSet = given.findIndex(Boolean);
  const place = { '^': firstSet < 0 ? last : firstSet, '~': Math.min(last, 1), '~=': last - 1, '~>': last - 1 }[
    operator
  ];
  return { low, high: next(low, Math.max(place ?? last, 0)) };
}

/** Takes the lowest (0) or the highest (-1) of each end. */
function combined(ranges: readonly Range[], low: number, high: number): Range {
  return {
    low: ranges
      .map((range) => range.low)
      .sort(compare)
      .at(low)!,
    high: ranges
      .map((range) => range.high)
      .sort(compare)
      .at(high)!,
  };
}

function next(version: Version, place: number): Version {
  return version.map((part, index) => (index < place ? part : index === place ? part + 1 : 0)) as Version;
}

function compare(a: Version, b: Version): number {
  const place = a.findIndex((part, index) => part !== b[index]);
  return place < 0 ? 0 : a[place]! - b[place]!;
}

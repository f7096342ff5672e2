import { LONGEST_PATH } from './limits.ts';
import { ANY, matchesPath, namePatternOf } from './wildcards.ts';

export type PathTest = (path: string) => boolean;

const LONGEST_GLOB = 1000;
const MOST_ALTERNATIVES = 256;
/** Braces with a comma, and with no other braces inside. */
const CHOICE = /(?<!\\)\{([^{},]*,[^{}]*)\}/;

/**
 * Glob libraries make regular expressions, which take minutes for one file when a name has six or seven stars. A glob
 * that is past a limit matches nothing.
 */
export function wholePathTest(globs: readonly string[]): PathTest {
  const patterns = globs
    .flatMap((glob) => (glob.length > LONGEST_PATH ? [] : (alternativesOf(glob) ?? [])))
    // A folder may be called `[id]`.
    .flatMap((glob) => (glob.includes('[') ? [glob, glob.replace(/(?<!\\)\[/g, '\\[')] : [glob]))
    .map((glob) => ({
      names: glob.split('/').map((name) => (name === '**' ? ANY : namePatternOf(name))),
      needed: longestLiteralOf(glob),
    }));
  return (path) =>
    path !== '' && patterns.some(({ names, needed }) => path.includes(needed) && matchesPath(names, path.split('/')));
}

/** Why a glob is not taken, as the end of a sentence that starts with it. */
export function faultOfGlob(glob: string): string | undefined {
  if (glob.length > LONGEST_GLOB) return `must not be longer than ${LONGEST_GLOB} characters`;
  if (/[!@+?*]\(|\([^()]*\||\{\w+\.\.\w+\}/.test(glob))
    return 'holds a group or a range; globs know *, **, ?, [a-z] and {a,b}';
  return alternativesOf(glob) ? undefined : `must not have more than ${MOST_ALTERNATIVES} alternatives in its braces`;
}

/** What `*.{ts,tsx}` stands for, or nothing when that is too much. */
function alternativesOf(glob: string): string[] | undefined {
  const [plain, waiting] = [new Set<string>(), new Set([glob])];
  for (const text of waiting) {
    waiting.delete(text);
    const choice = CHOICE.exec(text);
    if (!choice) plain.add(text);
    for (const option of choice?.[1]!.split(',') ?? []) {
      waiting.add(text.slice(0, choice!.index) + option + text.slice(choice!.index + choice![0].length));
    }
    if (plain.size + waiting.size > MOST_ALTERNATIVES) return undefined;
  }
  return [...plain];
}

/** Most paths lack it, and are ruled out at little cost. A slash beside `**` may match nothing. */
function longestLiteralOf(glob: string): string {
  const literals = glob.split(/\/?\*\*\/?|[*?]|[[\\][^]*/);
  return literals.reduce((longest, literal) => (literal.length > longest.length ? literal : longest));
}

import ignore, { type Ignore } from 'ignore';
import { asGitBytes } from '../../../graph/git-bytes.ts';
import { shortlistOf } from '../../../graph/shortlist.ts';

export type Verdict = 'excluded' | 'included' | undefined;

/** Ignore files in gitignore syntax, as they apply inside one folder. A later file overrides an earlier one. */
export class Patterns {
  static readonly NONE = new Patterns([]);

  private constructor(private readonly layers: readonly Layer[]) {}

  /** Adds a file whose patterns start at `prefix`: a folder with its last slash, or nothing for the root. */
  with(prefix: string, written: string | undefined, ignoreCase = false): Patterns {
    // Git's own template of an exclude file holds only comments, and must not slow every scan.
    if (!written || !/^[^#\n]/m.test(written)) return this;
    const text = asGitBytes(written);
    const lines = (text.match(/(?<=^|\n)[^#\n][^\n]*/g) ?? []).map((line): Line => ({ text: line }));
    const linesFor = shortlistOf(lines, (line) => line.text.replace(/^!/, ''));
    const reincluded = [...text.matchAll(/^!(.*\/.*[^/\s])/gm)].map((line) =>
      line[1]!
        .replace(/^\//, '')
        .split('/')
        .map((part): Line => ({ text: `/${part}` })),
    );
    return new Patterns([...this.layers, { prefix, linesFor, exceptions: [], ignoreCase, reincluded }]);
  }

  /** What the last matching pattern says about this very path. A folder's path ends with a slash. */
  verdict(path: string): Verdict {
    for (let index = this.layers.length - 1; index >= 0; index--) {
      const verdict = verdictIn(this.layers[index]!, path);
      if (verdict) return verdict;
    }
    return undefined;
  }

  /** The patterns for the entries of a folder. A file that excludes the folder has been overruled, and must not again. */
  inside(folder: string): Patterns {
    if (!this.layers.length) return this;
    return new Patterns(
      this.layers.map((layer) => {
        if (verdictIn(layer, folder) !== 'excluded') return layer;
        const pattern = `!/${asGitBytes(folder.slice(layer.prefix.length)).replace(/[\\*?[\]]/g, '\\$&')}`;
        return { ...layer, exceptions: [...layer.exceptions, newMatcher(layer.ignoreCase).add({ pattern })] };
      }),
    );
  }

  /** Whether a `!pattern` spells out a path that leads through this folder. */
  reincludesBelow(folder: string): boolean {
    return this.layers.some(({ prefix, reincluded }) => {
      const names = asGitBytes(folder.slice(prefix.length, -1)).split('/');
      return reincluded.some((parts) => leadsThrough(parts, names));
    });
  }
}

interface Layer {
  prefix: string;
  /** The few that may match, since trying every line on every path is quadratic. */
  linesFor(path: string): Line[];
  /** They let the folders around the present one back in. */
  exceptions: Ignore[];
  ignoreCase: boolean;
  /** The parts of each `!pattern` that names a path. */
  reincluded: Line[][];
}

interface Line {
  text: string;
  /** Made on first use. */
  matcher?: Ignore;
}

function verdictIn({ prefix, linesFor, exceptions, ignoreCase }: Layer, path: string): Verdict {
  const below = asGitBytes(path.slice(prefix.length));
  const matchers = linesFor(below).map((line) => matcherOf(line, ignoreCase));
  if (!matchers.length) return undefined;
  const { ignored, unignored } = newMatcher(ignoreCase)
    .add([...matchers, ...exceptions])
    .test(below);
  return ignored ? 'excluded' : unignored ? 'included' : undefined;
}

function leadsThrough(parts: Line[], names: string[]): boolean {
  for (const [index, name] of names.entries()) {
    const part = parts[index];
    // A leading `**` would send the scan through every dependency, so the folder must be named after it.
    if (part?.text === '/**')
      return index > 0 || names.some((_, start) => leadsThrough(parts.slice(1), names.slice(start)));
    if (!part || !matcherOf(part, false).ignores(name)) return false;
  }
  return parts.length > names.length;
}

function matcherOf(line: Line, ignoreCase: boolean): Ignore {
  return (line.matcher ??= newMatcher(ignoreCase).add(line.text));
}

function newMatcher(ignoreCase: boolean): Ignore {
  // Without this, a file called `...` is refused as a relative path.
  return ignore({ ignoreCase, allowRelativePaths: true });
}

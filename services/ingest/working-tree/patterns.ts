import ignore, { type Ignore } from 'ignore';

export type Verdict = 'excluded' | 'included' | undefined;

/** Ignore files in gitignore syntax, as they apply inside one folder. A later file overrides an earlier one. */
export class Patterns {
  static readonly NONE = new Patterns([]);

  private constructor(private readonly layers: readonly Layer[]) {}

  /** Adds a file whose patterns start at `prefix`: a folder with its last slash, or nothing for the root. */
  with(prefix: string, text: string | undefined, ignoreCase = false): Patterns {
    // Git's own template of an exclude file holds only comments, and must not slow every scan.
    if (!text || !/^[^#\n]/m.test(text)) return this;
    const matcher = newMatcher(ignoreCase).add(text);
    const reincluded = [...text.matchAll(/^!(.*\/.*[^/\s])/gm)].map((line) => line[1]!.replace(/^\//, '').split('/'));
    return new Patterns([...this.layers, { prefix, matcher, ignoreCase, reincluded }]);
  }

  /** What the last matching pattern says about this very path. A folder's path ends with a slash. */
  verdict(path: string): Verdict {
    for (let index = this.layers.length - 1; index >= 0; index--) {
      const { prefix, matcher } = this.layers[index]!;
      const { ignored, unignored } = matcher.test(path.slice(prefix.length));
      if (ignored || unignored) return ignored ? 'excluded' : 'included';
    }
    return undefined;
  }

  /** The patterns for the entries of a folder. A file that excludes the folder has been overruled, and must not again. */
  inside(folder: string): Patterns {
    if (!this.layers.length) return this;
    return new Patterns(
      this.layers.map((layer) => {
        const path = folder.slice(layer.prefix.length);
        if (!layer.matcher.ignores(path)) return layer;
        const exception = { pattern: `!/${path.replace(/[\\*?[\]]/g, '\\$&')}` };
        return { ...layer, matcher: newMatcher(layer.ignoreCase).add([layer.matcher, exception]) };
      }),
    );
  }

  /** Whether a `!pattern` spells out a path that leads through this folder. */
  reincludesBelow(folder: string): boolean {
    return this.layers.some(({ prefix, reincluded }) => {
      const names = folder.slice(prefix.length, -1).split('/');
      return reincluded.some((parts) => leadsThrough(parts, names));
    });
  }
}

interface Layer {
  prefix: string;
  matcher: Ignore;
  ignoreCase: boolean;
  /** The parts of each `!pattern` that names a path. */
  reincluded: string[][];
}

function leadsThrough(parts: string[], names: string[]): boolean {
  for (const [index, name] of names.entries()) {
    const part = parts[index];
    // A leading `**` would send the scan through every dependency, so the folder must be named after it.
    if (part === '**') return index > 0 || names.some((_, start) => leadsThrough(parts.slice(1), names.slice(start)));
    if (!part || !newMatcher(false).add(`/${part}`).ignores(name)) return false;
  }
  return parts.length > names.length;
}

function newMatcher(ignoreCase: boolean): Ignore {
  // Without this, a file called `...` is refused as a relative path.
  return ignore({ ignoreCase, allowRelativePaths: true });
}

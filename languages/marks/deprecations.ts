import type { Extraction, OutlineSymbol } from '../../contracts/parsing.ts';
import { tidyDoc } from '../facts/outline.ts';

/** One of the declarations that share a symbol. */
interface Declared {
  /** Absent unless it is deprecated. */
  advice: string | undefined;
  isOverload: boolean;
}

/** Tells which symbols are deprecated as a whole, from what is said of each of their declarations. */
export class Deprecations {
  private readonly declared = new Map<OutlineSymbol, Declared[]>();

  /** A setter says nothing about its property, so it is not noted. */
  note(symbol: OutlineSymbol, advice: string | undefined, isOverload = false): void {
    const known = this.declared.get(symbol);
    if (known) known.push({ advice, isOverload });
    else this.declared.set(symbol, [{ advice, isOverload }]);
  }

  /** A symbol is deprecated when all of its definitions are, or all of its overloads. */
  finish(): void {
    for (const [symbol, declared] of this.declared) {
      const groups = [false, true].map((wanted) => declared.filter(({ isOverload }) => isOverload === wanted));
      const whole = groups.find((group) => group.length > 0 && group.every(({ advice }) => advice !== undefined));
      if (whole) markDeprecated(symbol, whole.find(({ advice }) => advice)?.advice ?? '');
    }
  }
}

export function markDeprecated(marked: Pick<Extraction, 'marks'>, advice: string | undefined): void {
  if (advice !== undefined) (marked.marks ??= {}).deprecated ??= tidyDoc(advice.replace(/\s+/g, ' '));
}

/** The advice of a `@deprecated` tag, in a comment without its markers. It ends at a blank line or the next tag. */
export function deprecatedTag(comment: string): string | undefined {
  const prose = comment.replace(/^[ \t]*```[^]*?^[ \t]*```/gm, '');
  // Within a line it counts after a sentence or another tag, and not where a sentence speaks of the tag.
  const tag = /(?<=^[ \t]*(?:@\w+ +)*|\. +)@deprecated(?![\w/-]):?/m.exec(prose);
  return tag ? prose.slice(tag.index + tag[0].length).split(/\n\s*\n|\n\s*@\w/, 1)[0] : undefined;
}

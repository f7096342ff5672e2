import type { RuleView } from '../../contracts/operations/history/views.ts';
import type { PathPattern } from '../../contracts/wildcards.ts';

/** How one host finds and reads a CODEOWNERS file. */
export interface Dialect {
  /** The first that exists is the only one read. */
  locations: readonly string[];
  parse(text: string): Codeowners;
}

export interface Codeowners {
  /** Each decides by itself. GitHub has only one. */
  sections: Rule[][];
  problems: { line: number; text: string }[];
}

export interface Rule {
  view: Omit<RuleView, 'path'>;
  pattern: PathPattern;
  /** It wins over every other line of its section, wherever it stands. */
  isExclusion?: boolean;
}

/** The lines that are neither blank nor comments, split at the first white space that has no backslash. */
export function entriesOf(text: string): { line: number; whole: string; pattern: string; rest: string }[] {
  return text.split('\n').flatMap((row, index) => {
    const whole = row.replace(/^[ \t]+/, '').trimEnd();
    if (whole === '' || whole[0] === '#') return [];
    const [pattern] = /^(?:\\.?|[^ \t\\])+/.exec(whole)!;
    return { line: index + 1, whole, pattern, rest: whole.slice(pattern.length).trim() };
  });
}

/** Pasted text brings characters that look like a space or like nothing, and that neither host reads so. */
export function oddCharacterIn(text: string): string | undefined {
  const [odd] = /[^\S \t]|\p{Cf}/u.exec(text) ?? [];
  return odd && `the invisible character U+${odd.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}

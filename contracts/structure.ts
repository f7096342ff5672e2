declare module './bus.ts' {
  interface Requests {
    /** For each grammar, why it cannot read the pattern, or the empty text. */
    'parser.pattern': { message: { pattern: string; grammars: Grammar[] }; reply: string[] };
    /** One result for each file, in order. Its pattern must have passed `parser.pattern`. */
    'parser.match': { message: MatchJob[]; reply: MatchResult[] };
  }
}

export const STRUCTURE_LANGUAGES = ['typescript', 'javascript', 'python'] as const;

export type StructureLanguage = (typeof STRUCTURE_LANGUAGES)[number];
export type Grammar = StructureLanguage | 'tsx';

export interface MatchJob {
  grammar: Grammar;
  text: string;
  pattern: string;
}

export type MatchResult =
  | {
      matches: Span[];
      /** What the grammar could not read, so that a match there may be missed. */
      unread: Span[];
    }
  | { failure: string; isTooSlow: boolean };

/** Offsets in UTF-16 units, with the end left out, and the lines of both. */
export type Span = [start: number, end: number, firstLine: number, lastLine: number];

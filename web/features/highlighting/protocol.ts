/** Text is coloured and drawn in blocks of this many lines. */
export const BLOCK_LINES = 100;

/** Of one line: the offset at which each token ends, and its colour unless it is plain. */
export type Tokens = [end: number, colour: string | undefined][];

export interface Request {
  id: number;
  /** Without it, the work for this id stops. */
  work?: {
    lines: string[];
    /** A path, or the name of a language. */
    language: string;
    /** The block that is on screen. */
    urgentBlock: number;
  };
}

export interface Reply {
  id: number;
  block: number;
  tokens: Tokens[];
}

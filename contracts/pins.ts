import { NODE_TYPES } from './graph.ts';
import type { Actor } from './operation.ts';

export const PIN_TYPES = [...NODE_TYPES, 'System', 'Component', 'Feature'] as const;
export type PinType = (typeof PIN_TYPES)[number];

/** A part of the code as it was when a record named it. It is never updated: each checkout works out where it is now. */
export interface Pin {
  id: string;
  type: PinType;
  name: string;
  /** Its file or folder, or the files of a group. A record shows only to a caller who sees those of all its pins. */
  paths: string[];
  /** Files and symbols have one. */
  body?: PinnedBody;
}

/** What a file or symbol is recognised by after a move, a new name or an edit. */
export interface PinnedBody {
  /** `bodyHash` of its lines. */
  hash: string;
  /** The same, with its own name left out. */
  nameless: string;
  /** The lowest hashes of its telling lines, which stand for them all. */
  sketch: number[];
  lineCount: number;
  /** One long line of it, to search for. */
  probe?: string;
  /** The ids of what looked like it already then. It is never taken to have become one of them. */
  twins: string[];
}

/** Lines of a file. Blank lines have no hash. */
export interface PinnedRange {
  start: number;
  end: number;
  /** Of each line, and of a few lines on either side. */
  hashes: number[];
  before: number[];
  after: number[];
  /** How often the file held these lines. */
  copies: number;
  /** How they began. */
  quote: string;
}

/** Who wrote an entry of a record, when, and on which commit. */
export interface Provenance extends Actor {
  /** ISO 8601. */
  at: string;
  revision?: string;
}

/** `moved` covers a new name. `unknown`: its file is there, but could not be read whole. */
export const PIN_STATES = ['present', 'moved', 'gone', 'unknown'] as const;
export type PinState = (typeof PIN_STATES)[number];

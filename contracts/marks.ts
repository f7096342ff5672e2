/** What a file's text says about a node, beyond its structure. Few nodes have any, and stores find those quickly. */
export interface Marks {
  /** In the order of their lines. */
  anchors?: Anchor[];
  /** The reason or advice as written, or the empty text. */
  deprecated?: string;
  /** Only a file has them. */
  risks?: Risk[];
}

/** A pattern that nothing in its own file excuses. Sentinel judges it by the rest of the graph. */
export type Risk = {
  line: number;
  /** The qualified name of the symbol that it is in. */
  symbol?: string;
} & (
  | { kind: 'stub'; form: 'unfinished' | 'unexplained' }
  | { kind: 'constant'; value: boolean }
  /** `attempt` is the first line of what is tried. `loses` names a call in it that stores or sends something. */
  | { kind: 'swallowed'; attempt: string; loses?: string }
  /** `issued` has the format of a known provider, and `weak` may be a password that a person chose. */
  | { kind: 'secret'; form: 'private_key' | 'issued' | 'random' | 'weak' }
);

export const ANCHOR_KINDS = ['feature', 'connects', 'summary', 'module'] as const;

/** What a person declared in a comment, such as `@memory:feature:Checkout`. */
export interface Anchor {
  kind: (typeof ANCHOR_KINDS)[number];
  /** A name as written, or the summary. `connects:A, B` gives one anchor for each name. */
  text: string;
  line: number;
  /** The plain comment lines that follow it, joined by line feeds. */
  notes?: string;
}

/** The distinct texts of one kind: a node's features, say. */
export function anchorTexts(marks: Marks | undefined, kind: Anchor['kind']): string[] {
  return [...new Set(marks?.anchors?.filter((anchor) => anchor.kind === kind).map(({ text }) => text))];
}

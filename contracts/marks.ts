/** What a file's text says about a node, beyond its structure. Few nodes have any, and stores find those quickly. */
export interface Marks {
  /** The reason or advice as written, or the empty text. */
  deprecated?: string;
}

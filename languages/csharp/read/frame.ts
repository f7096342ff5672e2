import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import * as shared from '../../tree-sitter/frame.ts';
import type { Node } from './syntax.ts';

/** Each namespace declaration has one of its own, with its usings in `scope`. */
export interface SourceFile extends shared.SourceFile {
  readonly namespace: string;
  /** As they were before comments were taken out. Empty in a file without doc comments. */
  readonly sourceLines: readonly string[];
  /** For each type of the file, by its full name, what the outline tells it from its namesakes by. */
  readonly homes: Map<string, object>;
  /** The symbols of the lambdas that answer routes. */
  readonly handlers: Map<Node, OutlineSymbol>;
}

export type EnclosingClass = shared.EnclosingClass<SourceFile>;
export type Frame = shared.Frame<SourceFile>;
export const Frame = shared.Frame<SourceFile>;

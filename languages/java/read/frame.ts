import * as shared from '../../tree-sitter/frame.ts';

export interface SourceFile extends shared.SourceFile {
  readonly usesLombok: boolean;
}

export type EnclosingClass = shared.EnclosingClass<SourceFile>;
export type Frame = shared.Frame<SourceFile>;
export const Frame = shared.Frame<SourceFile>;

import type * as ast from 'oxc-parser';
import { deprecatedTag } from '../../marks/deprecations.ts';
import { type Comments, FILE_TAG, withoutStars } from './comments.ts';
import { pathOf, unwrap } from './syntax.ts';

const IMPORTS_UTIL = /\b(?:from |require\()['"](?:node:)?util(?:-deprecate)?['"]/;

/** The advice in the comment before a definition, if that deprecates it. */
export function taggedAdvice(comments: Comments, offset: number): string | undefined {
  const doc = comments.docBefore(offset);
  if (doc === undefined) return undefined;
  // A doc is cut short, and tags come last.
  const block = comments.blockBefore(offset);
  return (block && deprecatedTag(withoutStars(block.value))) ?? deprecatedTag(doc);
}

/** The advice in a comment above all code that calls itself the file's. */
export function fileAdvice(comments: readonly ast.Comment[], codeStart: number): string | undefined {
  const header = comments.find(({ start, value }) => start < codeStart && FILE_TAG.test(value));
  return header && deprecatedTag(withoutStars(header.value));
}

/** The message of `util.deprecate(fn, message)`. */
export function wrappedAdvice(text: string, value: ast.Expression | null | undefined): string | undefined {
  const call = value && unwrap(value);
  if (call?.type !== 'CallExpression' || !/^(?:\w*util\w*\.)?deprecate$/i.test(pathOf(call.callee) ?? ''))
    return undefined;
  return IMPORTS_UTIL.test(text) ? writtenText(text, call.arguments[1]) : undefined;
}

function writtenText(text: string, node: ast.Argument | undefined): string {
  if (node?.type === 'BinaryExpression')
    return writtenText(text, node.left as ast.Expression) + writtenText(text, node.right);
  if (node?.type === 'TemplateLiteral') return text.slice(node.start + 1, node.end - 1);
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : '';
}

import type { SyntaxNode } from '../tree-sitter/syntax-tree.ts';
import { textOf } from '../tree-sitter/tokens.ts';

// Brackets, argument lists, expression statements and the parts of strings are not listed, so their contents take
// their place: a call's children are its callee and then its arguments.
// prettier-ignore
export const BRANCHES = [
  'ERROR', 'block', 'import_statement', 'import_from_statement', 'future_import_statement', 'aliased_import',
  'relative_import', 'dotted_name', 'assert_statement', 'return_statement', 'raise_statement', 'global_statement',
  'nonlocal_statement', 'type_alias_statement', 'if_statement', 'elif_clause', 'else_clause', 'for_statement',
  'while_statement', 'try_statement', 'except_clause', 'finally_clause', 'with_statement', 'match_statement',
  'case_clause', 'case_pattern', 'class_pattern', 'keyword_pattern', 'union_pattern', 'dict_pattern', 'splat_pattern',
  'as_pattern', 'function_definition', 'class_definition', 'decorated_definition', 'decorator', 'parameters',
  'lambda_parameters', 'typed_parameter', 'default_parameter', 'typed_default_parameter', 'list_splat_pattern',
  'dictionary_splat_pattern', 'type_parameter', 'type', 'generic_type', 'union_type', 'member_type', 'constrained_type',
  'assignment', 'augmented_assignment', 'named_expression', 'pattern_list', 'tuple_pattern', 'list_pattern', 'call',
  'keyword_argument', 'list_splat', 'dictionary_splat', 'attribute', 'subscript', 'slice', 'lambda', 'await', 'yield',
  'conditional_expression', 'boolean_operator', 'not_operator', 'comparison_operator', 'binary_operator',
  'unary_operator', 'list', 'set', 'tuple', 'expression_list', 'dictionary', 'pair', 'list_comprehension',
  'set_comprehension', 'dictionary_comprehension', 'generator_expression', 'for_in_clause', 'if_clause', 'string',
  'concatenated_string', 'delete_statement',
] as const;
// prettier-ignore
export const LEAVES = [
  'identifier', 'integer', 'float', 'true', 'false', 'none', 'ellipsis', 'wildcard_import', 'pass_statement',
  'break_statement', 'continue_statement',
] as const;

export type NodeType = (typeof BRANCHES)[number] | (typeof LEAVES)[number];
/** In broken source any child may be absent. */
export type Node = SyntaxNode<NodeType>;

export function isAsync(text: string, node: Node): boolean {
  return text.startsWith('async', node.start);
}

/** The operator between two operands. */
export function operatorBetween(text: string, left: Node, right: Node): string {
  return text.slice(left.end, right.start).replace(/#.*|[\s()\\]/g, '');
}

/** `a` or `a.b.c`, and nothing for any other expression. */
export function pathOf(text: string, node: Node | undefined): string | undefined {
  if (node?.type === 'identifier') return textOf(text, node);
  if (node?.type === 'dotted_name') return node.children.map((part) => textOf(text, part)).join('.');
  if (node?.type === 'type') return pathOf(text, node.children[0]);
  if ((node?.type !== 'attribute' && node?.type !== 'member_type') || node.children.length !== 2) return undefined;
  const object = pathOf(text, node.children[0]);
  return object && `${object}.${textOf(text, node.children[1]!)}`;
}

/** The last name of `a.b`, `a.b(...)` or `a.b[...]`, and otherwise the empty text. */
export function lastNameOf(text: string, node: Node | undefined): string {
  if (node?.type === 'identifier') return textOf(text, node);
  if (node?.type === 'attribute') return lastNameOf(text, node.children[1]);
  return node?.type === 'call' || node?.type === 'subscript' ? lastNameOf(text, node.children[0]) : '';
}

/** What stands between the quotes of a string without interpolations. Escapes stay as they are written. */
export function stringContent(text: string, node: Node | undefined): { start: number; value: string } | undefined {
  if (node?.type !== 'string' || node.children.length > 0) return undefined;
  let opening = node.start;
  while (opening < node.end && text[opening] !== '"' && text[opening] !== "'") opening++;
  const quotes = node.end - opening >= 6 && text[opening + 1] === text[opening] ? 3 : 1;
  return { start: opening + quotes, value: text.slice(opening + quotes, node.end - quotes) };
}

/** A docstring without the indentation of its later lines. */
export function docstring(text: string, node: Node | undefined): string | undefined {
  const doc = stringContent(text, node)?.value;
  const indentation = doc && /\n([ \t]+)\S/.exec(doc)?.[1];
  return indentation ? doc.replaceAll(`\n${indentation}`, '\n') : doc;
}

/** Where the code of a statement ends. The grammar counts trailing comments as part of a block. */
export function endOfCode(node: Node): number {
  const last = node.children.at(-1);
  if (!last) return node.end;
  return node.type === 'block' || last.end === node.end ? endOfCode(last) : node.end;
}

/** Whether a name or attribute is spelled as classes are, and not as a variable or a constant. */
export function isClassName(text: string, node: Node): boolean {
  return (node.type === 'identifier' || node.type === 'attribute') && /^_*[A-Z].*[a-z]/.test(lastNameOf(text, node));
}

export function stringsIn(node: Node): Node[] {
  return node.type === 'string' ? [node] : node.children.flatMap(stringsIn);
}

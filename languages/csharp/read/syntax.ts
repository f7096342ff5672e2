import type { SyntaxNode } from '../../tree-sitter/syntax-tree.ts';
import { nextToken } from '../../tree-sitter/tokens.ts';

// Brackets, modifiers, arguments, unary operators and most statements and patterns are not listed, so their contents
// take their place: a call's children are its callee and then its arguments, each after its name if it has one.
// prettier-ignore
export const BRANCHES = [
  'using_directive', 'extern_alias_directive', 'namespace_declaration', 'file_scoped_namespace_declaration',
  'class_declaration', 'struct_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration',
  'delegate_declaration', 'extension_declaration', 'receiver_parameter', 'declaration_list',
  'enum_member_declaration_list', 'base_list', 'type_parameter', 'type_parameter_constraints_clause', 'attribute_list',
  'attribute', 'field_declaration', 'event_field_declaration', 'enum_member_declaration', 'property_declaration',
  'event_declaration', 'indexer_declaration', 'accessor_declaration', 'method_declaration', 'constructor_declaration',
  'destructor_declaration', 'operator_declaration', 'conversion_operator_declaration', 'local_function_statement',
  'explicit_interface_specifier', 'constructor_initializer', 'parameter_list', 'bracketed_parameter_list', 'parameter',
  'arrow_expression_clause', 'block', 'variable_declaration', 'variable_declarator', 'tuple_pattern', 'for_statement',
  'foreach_statement', 'while_statement', 'do_statement', 'using_statement', 'catch_clause', 'catch_declaration', 'return_statement', 'yield_statement',
  'labeled_statement', 'goto_statement', 'switch_statement', 'switch_section', 'switch_expression',
  'switch_expression_arm', 'declaration_pattern', 'var_pattern', 'type_pattern', 'recursive_pattern', 'list_pattern',
  'positional_pattern_clause', 'property_pattern_clause', 'subpattern', 'parenthesized_variable_designation',
  'invocation_expression', 'member_access_expression', 'conditional_access_expression', 'element_access_expression',
  'element_binding_expression', 'object_creation_expression', 'implicit_object_creation_expression',
  'anonymous_object_creation_expression', 'array_creation_expression', 'implicit_array_creation_expression',
  'stackalloc_expression', 'initializer_expression', 'collection_expression', 'with_expression', 'with_initializer',
  'lambda_expression', 'anonymous_method_expression', 'assignment_expression', 'binary_expression',
  'conditional_expression', 'await_expression', 'cast_expression', 'as_expression', 'is_expression',
  'is_pattern_expression', 'declaration_expression', 'tuple_expression', 'typeof_expression', 'sizeof_expression',
  'default_expression', 'throw_expression', 'range_expression', 'interpolated_string_expression', 'interpolation',
  'query_expression', 'from_clause', 'join_clause', 'join_into_clause', 'let_clause', 'select_clause', 'group_clause',
  'generic_name', 'qualified_name', 'alias_qualified_name', 'array_type', 'tuple_type', 'tuple_element',
  'function_pointer_type',
] as const;
// prettier-ignore
export const LEAVES = [
  'identifier', 'implicit_parameter', 'predefined_type', 'implicit_type', 'this', 'base', 'discard', 'null_literal',
  'boolean_literal', 'character_literal', 'integer_literal', 'real_literal', 'string_literal',
  'verbatim_string_literal', 'raw_string_literal',
] as const;

export type NodeType = (typeof BRANCHES)[number] | (typeof LEAVES)[number];
/** In broken source any child may be absent. */
export type Node = SyntaxNode<NodeType>;

/** Without the `@` that lets a keyword be a name. */
export function nameIn(text: string, node: Node | undefined): string {
  return node ? text.slice(text[node.start] === '@' ? node.start + 1 : node.start, node.end) : '';
}

/** The identifier that `A.B.Name<T>` or `a.b.Name` ends in. */
export function lastNameOf(node: Node): Node {
  const inner = node.type === 'generic_name' ? node.children[0] : node.children.at(-1);
  return inner ? lastNameOf(inner) : node;
}

/** The children of a declaration after its attributes. */
export function partsOf({ children }: Node): readonly Node[] {
  return children[0]?.type === 'attribute_list' ? children.filter(({ type }) => type !== 'attribute_list') : children;
}

/** Where a declaration goes on after its attributes. */
export function startAfterAttributes(text: string, node: Node): number {
  const last =
    node.children[0]?.type === 'attribute_list' && node.children.findLast(({ type }) => type === 'attribute_list');
  return last ? nextToken(text, last.end) : node.start;
}

/** The words between a declaration's attributes and its type or name. */
export function modifiersOf(text: string, node: Node): string {
  return text.slice(startAfterAttributes(text, node), partsOf(node)[0]?.start ?? node.end);
}

export function isTypeDeclaration({ type }: Node): boolean {
  return (
    type === 'class_declaration' ||
    type === 'interface_declaration' ||
    type === 'record_declaration' ||
    type === 'struct_declaration' ||
    type === 'enum_declaration' ||
    type === 'delegate_declaration'
  );
}

/** A member that is written as `IContract.Name`. */
export function isExplicit({ children }: Node): boolean {
  return children.some(({ type }) => type === 'explicit_interface_specifier');
}

export function isString({ type }: Node): boolean {
  return type === 'string_literal' || type === 'verbatim_string_literal' || type === 'raw_string_literal';
}

/** Escapes stay as they are written. */
export function stringContent(text: string, { type, start, end }: Node): string {
  const content = text.slice(text.indexOf('"', start) + 1, text.lastIndexOf('"', end - 1));
  return type === 'raw_string_literal' ? content.replace(/^"+|"+$/g, '').trim() : content;
}

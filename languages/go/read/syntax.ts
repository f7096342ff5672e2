import type { SyntaxNode } from '../../tree-sitter/syntax-tree.ts';

const COMPOSITE_TYPES = [
  'qualified_type',
  'generic_type',
  'pointer_type',
  'slice_type',
  'array_type',
  'implicit_length_array_type',
  'map_type',
  'channel_type',
  'function_type',
  'struct_type',
  'interface_type',
] as const;

/** Whatever is not listed gives way to its children: parentheses, lists of statements and of arguments, and the like. */
export const BRANCHES = [
  ...COMPOSITE_TYPES,
  'package_clause',
  'import_spec',
  'function_declaration',
  'method_declaration',
  'const_declaration',
  'var_declaration',
  'type_declaration',
  'const_spec',
  'var_spec',
  'type_spec',
  'type_alias',
  'type_parameter_list',
  'type_parameter_declaration',
  'type_arguments',
  'field_declaration',
  'method_elem',
  'parameter_list',
  'parameter_declaration',
  'variadic_parameter_declaration',
  'block',
  'short_var_declaration',
  'assignment_statement',
  'receive_statement',
  'return_statement',
  'if_statement',
  'for_statement',
  'range_clause',
  'expression_switch_statement',
  'type_switch_statement',
  'expression_case',
  'type_case',
  'default_case',
  'communication_case',
  'expression_list',
  'call_expression',
  'selector_expression',
  'index_expression',
  'slice_expression',
  'unary_expression',
  'binary_expression',
  'type_assertion_expression',
  'type_conversion_expression',
  'type_instantiation_expression',
  'composite_literal',
  'literal_value',
  'keyed_element',
  'func_literal',
  'variadic_argument',
] as const;

/** Literals are listed so that arguments keep their positions. */
export const LEAVES = [
  'identifier',
  'type_identifier',
  'field_identifier',
  'package_identifier',
  'interpreted_string_literal',
  'raw_string_literal',
  'int_literal',
  'float_literal',
  'imaginary_literal',
  'rune_literal',
  'nil',
  'true',
  'false',
  'iota',
] as const;

export type NodeType = (typeof BRANCHES)[number] | (typeof LEAVES)[number];
export type Node = SyntaxNode<NodeType>;

const TYPES = new Set<NodeType>([...COMPOSITE_TYPES, 'type_identifier']);

export function isType({ type }: Node): boolean {
  return TYPES.has(type);
}

export function isString({ type }: Node): boolean {
  return type === 'interpreted_string_literal' || type === 'raw_string_literal';
}

/** The last name in `*pkg.Name[T]`. */
export function typeNameIn(node: Node | undefined): Node | undefined {
  if (node?.type === 'pointer_type' || node?.type === 'generic_type') return typeNameIn(node.children[0]);
  return node?.type === 'qualified_type' ? node.children[1] : node?.type === 'type_identifier' ? node : undefined;
}

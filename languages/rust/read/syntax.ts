import type { SyntaxNode } from '../../tree-sitter/syntax-tree.ts';

// A node that is left out gives way to its children, so references, parentheses, `dyn` and `impl` leave no trace.
const ITEMS = [
  'function_item',
  'function_signature_item',
  'struct_item',
  'union_item',
  'enum_item',
  'trait_item',
  'impl_item',
  'mod_item',
  'foreign_mod_item',
  'const_item',
  'static_item',
  'type_item',
  'associated_type',
  'use_declaration',
  'extern_crate_declaration',
  'macro_definition',
] as const;

const TYPES = [
  'scoped_type_identifier',
  'generic_type',
  'generic_type_with_turbofish',
  'pointer_type',
  'array_type',
  'tuple_type',
  'function_type',
  'bounded_type',
  'bracketed_type',
  'qualified_type',
  'removed_trait_bound',
] as const;
const PLAIN_TYPES = ['type_identifier', 'primitive_type', 'unit_type', 'never_type'] as const;

export const BRANCHES = [
  ...ITEMS,
  ...TYPES,
  'declaration_list',
  'enum_variant',
  'field_declaration',
  'ordered_field_declaration_list',
  'parameters',
  'parameter',
  'type_parameters',
  'type_parameter',
  'const_parameter',
  'type_arguments',
  'type_binding',
  'trait_bounds',
  'where_predicate',
  'lifetime',
  'label',
  'block',
  'async_block',
  'let_declaration',
  'let_condition',
  'if_expression',
  'match_expression',
  'match_arm',
  'match_pattern',
  'while_expression',
  'loop_expression',
  'for_expression',
  'return_expression',
  'break_expression',
  'continue_expression',
  'closure_expression',
  'closure_parameters',
  'call_expression',
  'generic_function',
  'field_expression',
  'scoped_identifier',
  'struct_expression',
  'field_initializer',
  'base_field_initializer',
  'await_expression',
  'try_expression',
  'index_expression',
  'range_expression',
  'type_cast_expression',
  'assignment_expression',
  'compound_assignment_expr',
  'binary_expression',
  'array_expression',
  'tuple_expression',
  'macro_invocation',
  'tuple_pattern',
  'tuple_struct_pattern',
  'struct_pattern',
  'field_pattern',
  'slice_pattern',
  'or_pattern',
  'captured_pattern',
  'range_pattern',
] as const;

export const LEAVES = [
  ...PLAIN_TYPES,
  'identifier',
  'self',
  'super',
  'crate',
  'string_literal',
  'integer_literal',
  'float_literal',
  'boolean_literal',
  'unit_expression',
  'remaining_field_pattern',
] as const;

export type NodeType = (typeof BRANCHES)[number] | (typeof LEAVES)[number];
export type Node = SyntaxNode<NodeType>;

const ITEM_SET = new Set<NodeType>(ITEMS);
const TYPE_SET = new Set<NodeType>([...TYPES, ...PLAIN_TYPES]);

export function isItem({ type }: Node): boolean {
  return ITEM_SET.has(type);
}

export function isType({ type }: Node): boolean {
  return TYPE_SET.has(type);
}

export function childrenOf(node: Node, type: NodeType): Node[] {
  return node.children.filter((child) => child.type === type);
}

/** The position of the first child that follows this sign or keyword of the node itself, or the number of children. */
export function positionAfter(code: string, node: Node, sign: string): number {
  let from = node.start;
  const position = node.children.findIndex(({ start, end }) => {
    const follows = code.slice(from, start).includes(sign);
    from = end;
    return follows;
  });
  return position < 0 ? node.children.length : position;
}

/** Each child from `first` on with its place in a list, where `_` is no child but takes a place. */
export function placesIn(code: string, node: Node, first = 0): [child: Node, place: number][] {
  let from = node.children[first - 1]?.end ?? node.start;
  let place = 0;
  return node.children.slice(first).map((child) => {
    for (; from < child.start; from++) if (code[from] === ',') place++;
    from = child.end;
    return [child, place];
  });
}

/** Types, traits, variants and constants are, by a convention that the compiler warns about. */
export function isCapitalised(name: string): boolean {
  return /^_*\p{Lu}/u.test(name);
}

import type { SyntaxNode } from '../../tree-sitter/syntax-tree.ts';

export { childOfType, isFollowedBy, nextToken, textOf } from '../../tree-sitter/tokens.ts';

// Brackets, modifiers, lists of arguments or parameters and most statements are not listed, so their contents take
// their place: a call's children are its receiver, its name and then its arguments.
// prettier-ignore
export const BRANCHES = [
  'class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration',
  'annotation_type_declaration', 'class_body', 'interface_body', 'enum_body', 'annotation_type_body', 'superclass',
  'super_interfaces', 'extends_interfaces', 'permits', 'type_parameter', 'enum_constant', 'field_declaration',
  'constant_declaration', 'method_declaration', 'annotation_type_element_declaration', 'constructor_declaration',
  'compact_constructor_declaration', 'constructor_body', 'formal_parameter', 'spread_parameter', 'receiver_parameter',
  'variable_declarator', 'local_variable_declaration', 'block', 'for_statement', 'enhanced_for_statement',
  'try_with_resources_statement', 'resource', 'catch_clause', 'return_statement', 'switch_expression', 'switch_label',
  'type_pattern', 'record_pattern', 'record_pattern_component', 'explicit_constructor_invocation', 'marker_annotation',
  'annotation', 'element_value_pair', 'element_value_array_initializer', 'scoped_identifier', 'method_invocation',
  'object_creation_expression', 'field_access', 'array_access', 'array_creation_expression', 'array_initializer',
  'method_reference', 'lambda_expression', 'cast_expression', 'assignment_expression', 'binary_expression',
  'unary_expression', 'update_expression', 'ternary_expression', 'instanceof_expression', 'class_literal',
  'generic_type', 'scoped_type_identifier', 'array_type', 'wildcard', 'module_declaration',
] as const;
// prettier-ignore
export const LEAVES = [
  'identifier', 'type_identifier', 'integral_type', 'floating_point_type', 'boolean_type', 'void_type', 'this', 'super',
  'string_literal', 'character_literal', 'decimal_integer_literal', 'hex_integer_literal', 'octal_integer_literal',
  'binary_integer_literal', 'decimal_floating_point_literal', 'hex_floating_point_literal', 'true', 'false',
  'null_literal',
] as const;

export type NodeType = (typeof BRANCHES)[number] | (typeof LEAVES)[number];
/** In broken source any child may be absent. */
export type Node = SyntaxNode<NodeType>;

export function isType({ type }: Node): boolean {
  switch (type) {
    case 'type_identifier':
    case 'generic_type':
    case 'scoped_type_identifier':
    case 'array_type':
    case 'integral_type':
    case 'floating_point_type':
    case 'boolean_type':
    case 'void_type':
    case 'wildcard':
      return true;
    default:
      return false;
  }
}

export function isAnnotation({ type }: Node): boolean {
  return type === 'marker_annotation' || type === 'annotation';
}

export function isTypeDeclaration({ type }: Node): boolean {
  return (
    type === 'class_declaration' ||
    type === 'interface_declaration' ||
    type === 'enum_declaration' ||
    type === 'record_declaration' ||
    type === 'annotation_type_declaration'
  );
}

/** The names in `a.b.C`, and nothing for anything but a chain of names. */
export function namesIn(node: Node): Node[] | undefined {
  const names: Node[] = [];
  let link = node;
  while (link.type !== 'identifier' && link.type !== 'type_identifier') {
    const isChain =
      link.type === 'field_access' || link.type === 'scoped_identifier' || link.type === 'scoped_type_identifier';
    const last = link.children.at(-1);
    if (!isChain || link.children.length < 2 || !last!.type.endsWith('identifier')) return undefined;
    names.push(last!);
    link = link.children[0]!;
  }
  names.push(link);
  return names.reverse();
}

/** By convention: a package starts in lower case, a constant has no lower case, and a type is neither. */
export function isTypeName(name: string): boolean {
  return /^\p{Lu}.*\p{Ll}/u.test(name);
}

/** Escapes stay as they are written. */
export function stringContent(text: string, { start, end }: Node): string {
  return text.startsWith('"""', start) ? text.slice(start + 3, end - 3).trim() : text.slice(start + 1, end - 1);
}

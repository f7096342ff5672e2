import type { Node } from 'web-tree-sitter';
import { outlineExtractor } from '../outlined/extract.ts';
import {
  type Callee,
  childOfType,
  type Definition,
  type Imported,
  named,
  type Place,
} from '../tree-sitter/outline-table.ts';

const BESIDE_FILE = /^\(?\s*(?:__DIR__|dirname\(__FILE__\))\s*\.\s*(["'])\/([^"'$]+)\1\s*\)?$/;
const LITERAL = /^\(?\s*(["'])([^"'$]+)\1\s*\)?$/;

const method = (node: Node): Callee => lastNameOf(node.childForFieldName('name'));

export const extractPhp = outlineExtractor({
  grammar: 'php',
  definitions: {
    class_declaration: (node) => named(node, 'Class'),
    trait_declaration: (node) => named(node, 'Class'),
    enum_declaration: (node) => named(node, 'Class'),
    interface_declaration: (node) => named(node, 'Interface'),
    function_definition: (node) => named(node, 'Function'),
    method_declaration: methodIn,
    enum_case: (node) => named(node, 'Property'),
    property_declaration: (node, { isLocal }) => (isLocal ? [] : elementsOf(node, 'property_element', 'Property')),
    const_declaration: (node, { inside }) => elementsOf(node, 'const_element', inside ? 'Property' : 'Variable'),
  },
  functions: ['anonymous_function', 'arrow_function', 'anonymous_class'],
  wrappers: [],
  comments: ['comment'],
  calls: {
    function_call_expression: (node) => lastNameOf(node.childForFieldName('function')),
    member_call_expression: method,
    nullsafe_member_call_expression: method,
    scoped_call_expression: method,
    object_creation_expression: (node) => lastNameOf(node.firstNamedChild),
  },
  imports: {
    namespace_use_clause: usedBy,
    require_expression: includedBy,
    require_once_expression: includedBy,
    include_expression: includedBy,
    include_once_expression: includedBy,
  },
  namespaceOf: (root) =>
    childOfType(root, 'namespace_definition')?.childForFieldName('name')?.text.replaceAll('\\', '.'),
});

function methodIn(node: Node, { container }: Place): Definition | undefined {
  const name = node.childForFieldName('name')?.text ?? '';
  const isTest =
    container?.name.endsWith('Test') &&
    (name.startsWith('test') || /\bTest\b/.test(node.childForFieldName('attributes')?.text ?? ''));
  return named(node, 'Method', {
    exported: isPublic(node),
    role: name === '__construct' ? 'constructor' : isTest ? 'test' : undefined,
  });
}

function elementsOf(node: Node, element: string, type: 'Property' | 'Variable'): Definition[] {
  return node.namedChildren
    .filter((child) => child.type === element && child.firstNamedChild?.text)
    .map((child) => ({
      name: child.firstNamedChild!.text.replace(/^\$/, ''),
      type,
      exported: isPublic(node),
      body: child.namedChild(1),
      // A property and a method may share a name.
      home: element,
    }));
}

function isPublic(node: Node): boolean {
  return childOfType(node, 'visibility_modifier')?.text !== 'private';
}

function lastNameOf(node: Node | null): Callee {
  const last = node?.type === 'qualified_name' ? node.lastNamedChild : node;
  return last?.type === 'name' ? last : undefined;
}

function usedBy(clause: Node): Imported[] {
  const group =
    clause.parent?.type === 'namespace_use_group' ? childOfType(clause.parent.parent, 'namespace_name') : undefined;
  const name = childOfType(clause, 'name', 'qualified_name')?.text;
  return name ? [{ specifier: (group ? `${group.text}\\${name}` : name).replace(/^\\/, '') }] : [];
}

function includedBy(node: Node): Imported[] {
  const written = node.firstNamedChild?.text ?? '';
  const [beside, literal] = [BESIDE_FILE.exec(written)?.[2], LITERAL.exec(written)?.[2]];
  const specifier = beside ?? literal ?? written.slice(0, 200);
  return specifier ? [{ specifier, form: beside ? 'beside' : literal ? 'path' : 'computed' }] : [];
}

import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';
import { type Definition, named, type OutlineTable } from '../tree-sitter/outline-table.ts';

const FUNCTION_VALUES = ['arrow_function', 'function_expression', 'generator_function'];
const WRAPPERS = ['lexical_declaration', 'variable_declaration', 'ambient_declaration', 'export_statement'];

const holdsFunction = (node: Node): boolean => FUNCTION_VALUES.includes(node.childForFieldName('value')?.type ?? '');
const as = (type: SymbolType) => (node: Node) => define(node, type);
const inInterface = (type: SymbolType) => (node: Node) =>
  node.parent?.type === 'interface_body' ? define(node, type) : undefined;

export const OUTLINE: OutlineTable = {
  grammar: 'typescript',
  definitions: {
    class_declaration: as('Class'),
    abstract_class_declaration: as('Class'),
    interface_declaration: as('Interface'),
    type_alias_declaration: as('Type'),
    enum_declaration: as('Type'),
    function_declaration: as('Function'),
    generator_function_declaration: as('Function'),
    function_signature: as('Function'),
    method_definition: as('Method'),
    abstract_method_signature: as('Method'),
    method_signature: inInterface('Method'),
    property_signature: inInterface('Property'),
    public_field_definition: (node) => define(node, holdsFunction(node) ? 'Method' : 'Property'),
    variable_declarator: (node, { inside }) => {
      if (node.childForFieldName('name')?.type !== 'identifier') return undefined;
      if (holdsFunction(node)) return define(node, 'Function');
      return inside ? undefined : define(node, 'Variable');
    },
  },
  functions: FUNCTION_VALUES,
  wrappers: WRAPPERS,
  comments: ['comment'],
};

function define(node: Node, type: SymbolType): Definition | undefined {
  let outermost = node;
  while (outermost.parent && WRAPPERS.includes(outermost.parent.type)) outermost = outermost.parent;
  const value = node.childForFieldName('value');
  return named(node, type, {
    body: node.childForFieldName('body') ?? value?.childForFieldName('body') ?? value,
    exported: outermost.type === 'export_statement',
    role: type === 'Method' && node.childForFieldName('name')?.text === 'constructor' ? 'constructor' : undefined,
  });
}

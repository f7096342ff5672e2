import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';

/** How one grammar spells definitions. A definition's name is its `name` field. */
export interface OutlineTable {
  /** By node type. A function may decline, and learns the type of the enclosing symbol. */
  definitions: Readonly<Record<string, SymbolType | ((node: Node, inside?: SymbolType) => SymbolType | undefined)>>;
  /** Node types whose definitions are locals, even where the node has no name itself. */
  functions: readonly string[];
  /** Node types around a definition that count towards its range. */
  wrappers: readonly string[];
  /** Takes the outermost wrapper. */
  isExported(outermost: Node): boolean;
  constructorName: string;
}

const FUNCTION_VALUES = ['arrow_function', 'function_expression', 'generator_function'];
const holdsFunction = (node: Node): boolean => FUNCTION_VALUES.includes(node.childForFieldName('value')?.type ?? '');
const inInterface =
  (type: SymbolType) =>
  (node: Node): SymbolType | undefined =>
    node.parent?.type === 'interface_body' ? type : undefined;

const typescript: OutlineTable = {
  definitions: {
    class_declaration: 'Class',
    abstract_class_declaration: 'Class',
    interface_declaration: 'Interface',
    type_alias_declaration: 'Type',
    enum_declaration: 'Type',
    function_declaration: 'Function',
    generator_function_declaration: 'Function',
    function_signature: 'Function',
    method_definition: 'Method',
    abstract_method_signature: 'Method',
    method_signature: inInterface('Method'),
    property_signature: inInterface('Property'),
    public_field_definition: (node) => (holdsFunction(node) ? 'Method' : 'Property'),
    variable_declarator: (node, inside) => {
      if (node.childForFieldName('name')?.type !== 'identifier') return undefined;
      if (holdsFunction(node)) return 'Function';
      return inside ? undefined : 'Variable';
    },
  },
  functions: FUNCTION_VALUES,
  wrappers: ['lexical_declaration', 'variable_declaration', 'ambient_declaration', 'export_statement'],
  isExported: (outermost) => outermost.type === 'export_statement',
  constructorName: 'constructor',
};

export const OUTLINE_TABLES = { typescript, tsx: typescript } satisfies Record<string, OutlineTable>;

import type { Node } from 'web-tree-sitter';
import type { SymbolType } from '../../contracts/graph.ts';
import { outlineExtractor } from '../outlined/extract.ts';
import { type Callee, childOfType, type Definition, type Place } from '../tree-sitter/outline-table.ts';

const BODIES = ['class_body', 'enum_class_body', 'function_body', 'block'];
/** A factory function may have the name of the type that it makes. */
const AS_TYPE = { home: 'type' };
const BEFORE_CONSTRUCTOR =
  /\n(?<=\bclass \w+(?:<.*>)?\n)(?:\s*(?:@\w+\b(?:\((?:[^()]|\([^()]*\))*\))?|public|protected|internal|private|actual|\/\/.*(?!.)))*\s*constructor\b/g;

// The members of a companion object are its class's.
export const extractKotlin = outlineExtractor({
  grammar: 'kotlin',
  prepare,
  definitions: {
    class_declaration: (node) =>
      define(node, node.children.some(({ type }) => type === 'interface') ? 'Interface' : 'Class', AS_TYPE),
    object_declaration: (node) => define(node, 'Class', AS_TYPE),
    type_alias: (node) => define(node, 'Type', AS_TYPE),
    enum_entry: (node) => define(node, 'Property'),
    function_declaration: (node) =>
      define(node, node.parent?.type.endsWith('class_body') ? 'Method' : 'Function', {
        role: /@(?:\w+\.)*(?:Parameterized)?Test\b/.test(modifiersOf(node)) ? 'test' : undefined,
      }),
    secondary_constructor: (node) => define(node, 'Method', { name: 'constructor', role: 'constructor' }),
    class_parameter: (node) =>
      node.children.some(({ type }) => type === 'val' || type === 'var')
        ? define(node, 'Property', { home: 'value' })
        : undefined,
    property_declaration: propertyIn,
  },
  functions: ['lambda_literal', 'anonymous_function', 'anonymous_initializer', 'getter', 'setter'],
  wrappers: [],
  comments: ['line_comment', 'block_comment'],
  calls: {
    call_expression: (node) => lastNameOf(node.firstNamedChild),
    constructor_invocation: (node) => (node.parent?.type === 'annotation' ? [] : lastNameOf(node.firstNamedChild)),
    infix_expression: (node) => lastNameOf(node.namedChild(1)),
  },
  imports: {
    import(node) {
      const name = childOfType(node, 'qualified_identifier', 'identifier')?.text.replaceAll('`', '');
      return name ? [{ specifier: node.text.includes('.*') ? `${name}.*` : name }] : [];
    },
  },
  namespaceOf: (root) => childOfType(root, 'package_header')?.firstNamedChild?.text.replaceAll('`', ''),
});

/** The grammar ends a class at a line break before its constructor, and does not know the prefix in `$$"…"`. */
function prepare(text: string): string {
  return text
    .replace(BEFORE_CONSTRUCTOR, (gap) => gap.replace(/\/\/.*|\n/g, spaces))
    .replace(/(?<=[\s(])\${2,}(?=")/g, spaces);
}

function spaces(text: string): string {
  return ' '.repeat(text.length);
}

function define(node: Node, type: SymbolType, more: Partial<Definition> = {}): Definition | undefined {
  const name = (more.name ?? childOfType(node, 'identifier')?.text)?.replaceAll('`', '');
  const visibility = childOfType(childOfType(node, 'modifiers'), 'visibility_modifier')?.text;
  const exported = visibility !== 'private' && visibility !== 'internal';
  return name ? { type, exported, body: childOfType(node, ...BODIES), ...more, name } : undefined;
}

function propertyIn(node: Node, { inside, isLocal }: Place): Definition | undefined {
  const variable = childOfType(node, 'variable_declaration');
  if (isLocal || !variable) return undefined;
  const name = variable.firstNamedChild?.text;
  return define(node, inside ? 'Property' : 'Variable', { name, body: variable.nextSibling, home: 'value' });
}

function modifiersOf(node: Node): string {
  return childOfType(node, 'modifiers')?.text ?? '';
}

function lastNameOf(node: Node | null): Callee {
  if (node?.type === 'navigation_expression' || node?.type === 'user_type') {
    return node.namedChildren.findLast(({ type }) => type === 'identifier');
  }
  // The grammar binds `!` and `-` tighter than a call.
  if (node?.type === 'unary_expression') return lastNameOf(node.lastNamedChild);
  return node?.type === 'identifier' ? node : undefined;
}

import type { Node } from 'web-tree-sitter';
import { outlineExtractor } from '../outlined/extract.ts';
import {
  type Callee,
  type Definition,
  type Imported,
  named,
  oncePerNode,
  type Place,
} from '../tree-sitter/outline-table.ts';

const NESTING = ['class', 'module', 'comment'];
const BINDERS = [
  'method_parameters',
  'block_parameters',
  'lambda_parameters',
  'left_assignment_list',
  'exception_variable',
];
const VISIBILITY = /^(?:private|protected|public)$/;
const TEST_CASE = /^(?:it|test|specify|scenario)$/;
/** No runner calls its `test_connection`, since it has no test case as its base. */
const PLAIN_CLASS = /^class (?!.*(?:Test|Spec|Case|TC_))/;
const BESIDE_FILE = /^File\.expand_path\((["'])([^"'#]+)\1, *(__dir__|__FILE__)\)$/;
/** Where a bare word is a name that is being given, or is told by the node around it. */
const NO_USE = /parameters?$|^(?:method|singleton_method|setter|alias|left_assignment_list|exception_variable)$/;

export const extractRuby = outlineExtractor({
  grammar: 'ruby',
  definitions: {
    class: classIn,
    // One that holds only classes and modules is a namespace.
    module: (node) =>
      node.childForFieldName('body')?.namedChildren.every(({ type }) => NESTING.includes(type))
        ? undefined
        : classIn(node),
    method: methodIn,
    singleton_method: methodIn,
    alias: (node, { inside }) =>
      inside === 'Class' ? named(node, 'Method', { name: nameOf(node.childForFieldName('name')) }) : undefined,
    assignment(node, { inside, isLocal }) {
      const left = node.childForFieldName('left');
      if (isLocal || left?.type !== 'constant') return undefined;
      const right = node.childForFieldName('right');
      const isClass = right?.type === 'call' && /^(?:Struct\.new|Class\.new|Data\.define)\b/.test(right.text);
      if (isClass) return { name: left.text, type: 'Class', exported: true, body: right.childForFieldName('block') };
      return { name: left.text, type: inside ? 'Property' : 'Variable', exported: true, body: right };
    },
    call: definedByCall,
  },
  functions: [],
  wrappers: [],
  comments: ['comment'],
  calls: { call: calleeOf, identifier: bareCallee },
  imports: { call: requiredBy },
});

function classIn(node: Node): Definition | undefined {
  const written = node.childForFieldName('name');
  const outer = node.parent?.parent;
  const standsAlone = outer?.type === 'module';
  return named(node, 'Class', {
    name: (written?.childForFieldName('name') ?? written)?.text,
    body: bodyOf(node),
    standsAlone,
    home: `${standsAlone ? outer.childForFieldName('name')?.text : ''} ${written?.text}`,
  });
}

function methodIn(node: Node, { inside, container }: Place): Definition | undefined {
  const name = node.childForFieldName('name')?.text ?? '';
  const receiver = node.childForFieldName('object');
  const isSingleton = receiver !== null || node.parent?.parent?.type === 'singleton_class';
  const owners = receiver?.type === 'constant' && inside !== 'Class' ? [receiver.text] : [];
  const isTest = name.startsWith('test_') && !PLAIN_CLASS.test(container?.signature ?? '');
  return named(node, inside === 'Class' || isSingleton ? 'Method' : 'Function', {
    body: bodyOf(node),
    owners,
    home: isSingleton ? 'singleton' : undefined,
    exported: receiver !== null || (isPublic(node) && !hiddenByNameIn(node.parent!).has(name)),
    role: name === 'initialize' ? 'constructor' : isTest ? 'test' : undefined,
  });
}

function definedByCall(node: Node, { inside, isLocal }: Place): Definition[] {
  if (isLocal || node.childForFieldName('receiver')) return [];
  const method = node.childForFieldName('method')?.text ?? '';
  const values = node.childForFieldName('arguments')?.namedChildren ?? [];
  const body = node.childForFieldName('block');
  if (TEST_CASE.test(method) && body && values[0]?.type === 'string') {
    const name = values[0].text.slice(1, -1).replace(/\s+/g, ' ');
    return name ? [{ name, type: 'Function', role: 'test', exported: false, body, home: `${node.startIndex}` }] : [];
  }
  if (inside !== 'Class') return [];
  const names = values.filter(({ type }) => type === 'simple_symbol').map((symbol) => nameOf(symbol)!);
  if (method.startsWith('attr_'))
    return names.map((name) => ({ name, type: 'Property', exported: isPublic(node), isDeclaration: true }));
  const makesMethod = /^(?:define_method|alias_method)$/.test(method) && values[0]?.type === 'simple_symbol';
  return makesMethod ? [{ name: names[0]!, type: 'Method', exported: isPublic(node), body }] : [];
}

function bodyOf(node: Node): Node | null {
  return node.childForFieldName('body') ?? node.lastChild;
}

function nameOf(symbol: Node | null): string | undefined {
  return symbol?.text.replace(/^:/, '');
}

function isPublic(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'argument_list') return !/^pr[io]/.test(parent.parent?.childForFieldName('method')?.text ?? '');
  const marker = parent && markersIn(parent).findLast(({ startIndex }) => startIndex < node.startIndex);
  return !marker || marker.text === 'public';
}

function calleeOf(node: Node): Callee | Callee[] {
  const method = node.childForFieldName('method');
  const receiver = node.childForFieldName('receiver');
  if (method?.text === 'new')
    return [method, receiver?.type === 'constant' ? receiver : receiver?.childForFieldName('name')];
  const { parent } = node;
  return method && parent?.type === 'assignment' && parent.firstChild?.id === node.id ? `${method.text}=` : method;
}

/** A word without arguments calls a method, unless its method gives that name to a parameter or a variable. */
function bareCallee(node: Node): Callee {
  const { parent, text } = node;
  if (!parent || NO_USE.test(parent.type) || parent.childForFieldName('method')?.id === node.id) return undefined;
  let scope = parent;
  while (scope.parent && !/method$|^class$|^module$/.test(scope.type)) scope = scope.parent;
  return variablesOf(scope).has(text) || VISIBILITY.test(text) ? undefined : node;
}

const variablesOf = oncePerNode((scope) => {
  const names = [
    ...scope
      .descendantsOfType(BINDERS)
      .flatMap((list) => list.namedChildren.map((each) => each.childForFieldName('name') ?? each)),
    ...scope.descendantsOfType(['assignment', 'operator_assignment']).map((each) => each.firstChild!),
  ];
  return new Set(names.map(({ text }) => text));
});

const markersIn = oncePerNode((body) =>
  body.namedChildren.filter((each) => each.type === 'identifier' && VISIBILITY.test(each.text)),
);

/** As in `private :total`. */
const hiddenByNameIn = oncePerNode((body) => {
  const calls = body.namedChildren.filter((each) => each.type === 'call' && /^(?:private|protected)\b/.test(each.text));
  return new Set(calls.flatMap((call) => call.childForFieldName('arguments')?.namedChildren.map(nameOf) ?? []));
});

function requiredBy(node: Node): Imported[] {
  const method = node.childForFieldName('method')?.text ?? '';
  if (!/^(?:require(?:_relative)?|autoload)$/.test(method) || node.childForFieldName('receiver')) return [];
  const written = node.childForFieldName('arguments')?.lastNamedChild?.text;
  if (!written) return [];
  const literal = /^(["'])([^"'#]+)\1$/.exec(written)?.[2];
  if (literal) return [{ specifier: literal, form: method === 'require_relative' ? 'relative' : undefined }];
  const [, , path, start] = BESIDE_FILE.exec(written) ?? [];
  if (path && (start === '__dir__' || path.startsWith('../'))) {
    return [{ specifier: start === '__dir__' ? path : path.slice('../'.length), form: 'relative' }];
  }
  return [{ specifier: written.slice(0, 200), form: 'computed' }];
}

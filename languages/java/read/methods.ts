import type { SymbolRole } from '../../../contracts/graph.ts';
import { Flag, Kind, Note, UNKNOWN } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { CONSTRUCTOR } from '../names.ts';
import { annotationsOf, readAnnotations } from './annotations.ts';
import { define } from './definitions.ts';
import type { Frame } from './frame.ts';
import { readDeclaredType, readStatement } from './statements.ts';
import { childOfType, isAnnotation, isType, textOf, type Node } from './syntax.ts';
import { arrayOf, readType, readTypeParameters, withBrackets } from './types.ts';

const TEST_ANNOTATION = /^(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|RetryingTest)$/;
const ROUTE_ANNOTATION = /^(?:Request|Get|Post|Put|Patch|Delete)Mapping$/;

export function isMethod({ type }: Node): boolean {
  return (
    type === 'method_declaration' ||
    type === 'constructor_declaration' ||
    type === 'compact_constructor_declaration' ||
    type === 'annotation_type_element_declaration'
  );
}

/** A method or a constructor. JUnit 3 knows a test by its name alone, when its class `holdsTests`. */
export function readMethod(outer: Frame, node: Node, holdsTests: boolean): Declaration | undefined {
  const { facts, text } = outer;
  const { children } = node;
  const at = children.findIndex(({ type }) => type === 'identifier');
  if (at < 0) return undefined;
  const name = textOf(text, children[at]!);
  const isConstructor = node.type.endsWith('constructor_declaration');
  const last = children.at(-1)!;
  const body = last.type === 'block' || last.type === 'constructor_body' ? last : undefined;
  const method = facts.declare(Kind.Function, isConstructor ? CONSTRUCTOR : name);
  const frame = outer.inner();
  frame.owner = define(outer, method, {
    node,
    name,
    type: 'Method',
    headerEnd: body?.start ?? node.end - 1,
    home: outer,
    role: isConstructor ? 'constructor' : roleOf(text, node, !!body, holdsTests && name.startsWith('test')),
    isPublic: outer.enclosingClass?.isInterface,
  });
  readAnnotations(frame, node, method);
  method.typeParameters = readTypeParameters(frame, node);
  if (!isConstructor) method.type = readType(frame, children.find(isType));
  method.parameters = [];
  frame.body = { type: method.type, returns: [] };
  for (const child of children.slice(at + 1)) {
    if (isParameter(child)) method.parameters.push(readParameter(frame, child));
    else if (child.type !== 'receiver_parameter') readStatement(frame, child);
  }
  if (frame.body.returns.length) facts.note(Note.Returned, method, facts.union(frame.body.returns));
  return method;
}

export function isParameter({ type }: Node): boolean {
  return type === 'formal_parameter' || type === 'spread_parameter';
}

export function readParameter(frame: Frame, node: Node): Declaration {
  const name = parameterName(node);
  const type = readDeclaredType(frame, node);
  const parameter = frame.declare(Kind.Variable, name ? textOf(frame.text, name) : '');
  parameter.type = name ? withBrackets(frame, type, name) : UNKNOWN;
  if (node.type === 'spread_parameter') {
    parameter.flags = Flag.Rest;
    parameter.type = arrayOf(frame, type);
  }
  const injected = readAnnotations(frame, node, parameter);
  if (injected !== UNKNOWN) {
    // No caller decides its value, so the body sees it as a local.
    const local = frame.declare(Kind.Variable, parameter.name);
    local.type = parameter.type;
    frame.facts.note(Note.Held, local, injected);
  }
  return parameter;
}

export function parameterName(node: Node): Node | undefined {
  return childOfType(childOfType(node, 'variable_declarator') ?? node, 'identifier');
}

function roleOf(text: string, node: Node, hasBody: boolean, isNamedAsTest: boolean): SymbolRole | undefined {
  if (!hasBody) return undefined;
  if (isNamedAsTest && !node.children.some(isParameter) && childOfType(node, 'void_type')) return 'test';
  if (!node.children.some(isAnnotation)) return undefined;
  const names = [...annotationsOf(text, node).keys()];
  if (names.some((name) => TEST_ANNOTATION.test(name))) return 'test';
  return names.some((name) => ROUTE_ANNOTATION.test(name)) ? 'route' : undefined;
}

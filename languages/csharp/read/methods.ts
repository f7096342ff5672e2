import type { SymbolRole } from '../../../contracts/graph.ts';
import { extensionName, Flag, Kind, Note, Op, UNKNOWN } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { CONSTRUCTOR, CONVERSION, extensionScope, INDEXER } from '../names.ts';
import { attributesOf, readAttributes } from './attributes.ts';
import { readConstructorCall } from './calls.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { addMember, declareProperties, readAccessors, readProperties } from './properties.ts';
import { readStatement } from './statements.ts';
import { modifiersOf, nameIn, partsOf, type Node } from './syntax.ts';
import { readType, readTypeParameters } from './types.ts';

/** Libraries derive their own from xUnit's two, as in `SkippableFact`. */
const TEST_ATTRIBUTE = /(?:Fact|Theory|TestMethod)$|^(?:Test|TestCase|TestCaseSource)$/;
const ROUTE_ATTRIBUTE = /^(?:Route|AcceptVerbs|Http(?:Get|Post|Put|Patch|Delete|Head|Options))$/;

export function isMethod({ type }: Node): boolean {
  return (
    type === 'method_declaration' ||
    type === 'constructor_declaration' ||
    type === 'indexer_declaration' ||
    type === 'operator_declaration' ||
    type === 'conversion_operator_declaration' ||
    type === 'destructor_declaration'
  );
}

export function nameOfMethod(text: string, node: Node): string {
  const parts = partsOf(node);
  const list = parts.findIndex(({ type }) => type === 'parameter_list');
  if (node.type === 'indexer_declaration') return INDEXER;
  if (node.type.endsWith('operator_declaration')) {
    const header = text.slice(node.type === 'operator_declaration' ? parts[0]?.end : node.start, parts[list]?.start);
    return /(?:(?:im|ex)plicit\s+)?operator\b[^.]*/.exec(header)?.[0].replace(/\s+/g, ' ').trim() ?? 'operator';
  }
  const name = nameIn(
    text,
    parts.findLast(({ type }, at) => at < list && type === 'identifier'),
  );
  return node.type === 'destructor_declaration' ? `~${name}` : name;
}

/** Any member with parameters. `shared` is what an `extension` block gives each of its methods. */
export function readMethod(
  outer: Frame,
  node: Node,
  shared?: Pick<Declaration, 'parameters' | 'typeParameters'>,
): void {
  const { facts, text, file, enclosingClass } = outer;
  const name = nameOfMethod(text, node);
  const isConstructor = node.type === 'constructor_declaration';
  const method = facts.declare(
    Kind.Function,
    isConstructor ? CONSTRUCTOR : name.startsWith('implicit ') ? CONVERSION : name,
  );
  readFunction(outer, node, method, name);
  if (shared && !(method.flags & Flag.Static)) {
    method.parameters!.unshift(...shared.parameters!);
    method.typeParameters = [...(shared.typeParameters ?? []), ...(method.typeParameters ?? [])];
  }
  if (!(isConstructor && method.flags & Flag.Static)) addMember(outer, node, method);
  if (method.parameters![0] && method.parameters![0].flags & Flag.Receiver) {
    const scope = extensionScope(file.namespace, enclosingClass!.declaration.name);
    facts.addToScope(scope, extensionName(name), facts.declared(method));
  }
}

/** A member or a local function, whose declaration is made already. */
export function readFunction(outer: Frame, node: Node, declaration: Declaration, name: string): void {
  const { facts, text } = outer;
  const parts = partsOf(node);
  const list = parts.find(({ type }) => type === 'parameter_list' || type === 'bracketed_parameter_list');
  const body = parts.find(({ type }) => type === 'block' || type === 'arrow_expression_clause');
  const initialiser = childOfType(node, 'constructor_initializer');
  const isLocal = node.type === 'local_function_statement';
  const isIndexer = node.type === 'indexer_declaration';
  const frame = outer.inner();
  frame.owner = define(outer, declaration, {
    node,
    name,
    type: isLocal ? 'Function' : isIndexer ? 'Property' : 'Method',
    headerEnd: isIndexer && list ? list.end : ((initialiser ?? body)?.start ?? node.end - 1),
    home: outer.enclosingClass && !isLocal ? outer.enclosingClass.declaration.symbol! : outer,
    role: node.type === 'constructor_declaration' ? 'constructor' : roleOf(text, node),
  });
  declaration.typeParameters = readTypeParameters(frame, node);
  const hasResult = node.type !== 'constructor_declaration' && node.type !== 'destructor_declaration';
  if (hasResult) declaration.type = readType(frame, parts[0]);
  readAttributes(frame, node, declaration);
  declaration.parameters = readParameters(frame, list);
  if (initialiser) readConstructorCall(frame, initialiser);
  const isAsync = modifiersOf(text, node).includes('async');
  frame.body = { type: isAsync ? facts.wrap(Op.Await, declaration.type) : declaration.type, returns: [] };
  if (isIndexer) readAccessors(frame, node, declaration.type);
  else if (body) readStatement(frame, body);
  if (frame.body.returns.length) facts.note(Note.Returned, declaration, facts.union(frame.body.returns));
}

/** `extension(Order order) { … }`. Its methods are extension methods, and its properties only symbols. */
export function readExtensionBlock(outer: Frame, node: Node): void {
  const frame = outer.inner();
  const typeParameters = readTypeParameters(frame, node);
  const written = childOfType(node, 'receiver_parameter');
  if (!written) return;
  const [type, name] = partsOf(written);
  const receiver = frame.declare(Kind.Variable, nameIn(frame.text, name));
  receiver.type = readType(frame, type);
  receiver.flags = Flag.Receiver | Flag.Explicit;
  for (const member of node.children) {
    if (isMethod(member)) readMethod(frame, member, { typeParameters, parameters: [receiver] });
    else if (member.type === 'property_declaration') readProperties(frame, member, declareProperties(frame, member));
  }
}

export function readParameters(frame: Frame, list: Node | undefined): Declaration[] {
  const parameters =
    list?.children.flatMap((node) => (node.type === 'parameter' ? readParameter(frame, node) : [])) ?? [];
  // The grammar gives `params T[] name` no node of its own.
  const [type, name] =
    list?.children.filter((node) => node.type !== 'parameter' && node.type !== 'attribute_list') ?? [];
  if (!name) return parameters;
  const rest = frame.declare(Kind.Variable, nameIn(frame.text, name));
  rest.type = readType(frame, type);
  rest.flags = Flag.Rest;
  return [...parameters, rest];
}

function readParameter(frame: Frame, node: Node): Declaration {
  const parts = partsOf(node);
  const [type, name, fallback] = parts.length > 1 ? parts : [undefined, ...parts];
  const declared = readType(frame, type);
  const value = readExpression(frame, fallback, declared);
  const parameter = frame.declare(Kind.Variable, nameIn(frame.text, name));
  parameter.type = declared;
  if (fallback) parameter.flags |= Flag.Optional;
  if (value !== UNKNOWN) frame.facts.note(Note.Held, parameter, value);
  if (parts[0]?.start !== node.start) {
    if (modifiersOf(frame.text, node).includes('this')) parameter.flags |= Flag.Receiver | Flag.Explicit;
    readAttributes(frame, node, parameter);
  }
  return parameter;
}

function roleOf(text: string, node: Node): SymbolRole | undefined {
  if (node.children[0]?.type !== 'attribute_list') return undefined;
  const names = [...attributesOf(text, node).keys()];
  if (names.some((name) => TEST_ATTRIBUTE.test(name))) return 'test';
  return names.some((name) => ROUTE_ATTRIBUTE.test(name)) ? 'route' : undefined;
}

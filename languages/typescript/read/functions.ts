import type * as ast from 'oxc-parser';
import { Flow } from '../../facts/flow.ts';
import { Flag, Kind, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { documentedParameter, documentedType, readTemplates, tagsBefore } from '../jsdoc/annotations.ts';
import type { Tag } from '../jsdoc/tags.ts';
import { readExpression } from './expressions.ts';
import { forgetAssignments } from './narrowing.ts';
import { bindPattern } from './patterns.ts';
import { NO_RECEIVER, type Frame, type Reader, type Receiver } from './reader.ts';
import { noteIdleFunction } from './risks.ts';
import { readStatements } from './statements.ts';
import { usesContext, type FunctionValue } from './syntax.ts';
import { readType, readTypeParameters } from './types.ts';

interface Surroundings {
  /** The type that is expected of the function. */
  context?: Expression;
  tags?: readonly Tag[];
  receiver?: Receiver;
}

/** What functions, method signatures and function types have in common. */
interface Signature {
  typeParameters?: ast.TSTypeParameterDeclaration | null;
  params: ast.ParamPattern[];
  returnType?: ast.TSTypeAnnotation | null;
}

/** Fills in `declaration`. The caller has made its symbol, if it has one, the owner. */
export function readFunction(
  reader: Reader,
  node: FunctionValue,
  declaration: Declaration,
  { context = UNKNOWN, tags, receiver }: Surroundings,
): void {
  const { facts, scope, hoistingScope, flow, frame: outerFrame, receiver: outerReceiver } = reader;
  const isArrow = node.type === 'ArrowFunctionExpression';
  // What conditions showed still holds in a closure, but not in a declaration, which is hoisted above them.
  reader.flow = isArrow || node.type === 'FunctionExpression' ? reader.flow.fork() : new Flow();
  reader.flow.ended = false;
  forgetAssignments(reader);
  if (node.type === 'FunctionExpression' && node.id) {
    reader.enterScope();
    reader.bindOwnName(node.id.name, declaration);
  }
  reader.hoistingScope = reader.scope = new Scope(reader.scope);
  if (!isArrow) {
    reader.flow.assign('this', undefined);
    reader.receiver = receiver ?? ownReceiver(reader, declaration);
  }
  const frame: Frame = { declaration, context, isAsync: node.async, returns: [], yields: [] };
  reader.frame = frame;

  readSignature(reader, node, declaration, context, tags);
  const first = declaration.parameters?.[0];
  const declaredThis = first && first.flags & Flag.Receiver ? first.type : documentedType(reader, tags, 'this');
  if (declaredThis || first?.name === 'this') reader.receiver = { value: declaredThis };

  if (declaration.symbol) noteIdleFunction(reader, node, declaration.symbol);
  if (!node.body) declaration.flags |= Flag.Overload;
  else if (node.body.type === 'BlockStatement') readStatements(reader, node.body.body);
  else readReturned(reader, node.body);

  const isDeclared = node.returnType || tags?.some(({ name, type }) => name === 'returns' && type);
  if (node.body && !isDeclared) {
    const result = facts.union(frame.returns);
    if (node.generator) {
      declaration.value = facts.builtin(node.async ? 'AsyncGenerator' : 'Generator', [
        facts.union(frame.yields),
        result,
      ]);
    } else {
      declaration.value = node.async ? facts.builtin('Promise', [facts.wrap(Op.Await, result)]) : result;
    }
  } else if (frame.returns.length) facts.note(Note.Returned, declaration, facts.union(frame.returns));
  reader.scope = scope;
  reader.hoistingScope = hoistingScope;
  reader.flow = flow;
  reader.frame = outerFrame;
  reader.receiver = outerReceiver;
}

/** In JavaScript a function with a capital name may be a constructor. */
function ownReceiver(reader: Reader, declaration: Declaration): Receiver {
  if (!reader.isJavaScript || !/^[_$]*[A-Z]/.test(declaration.name)) return NO_RECEIVER;
  return { value: reader.facts.receiver(Op.This, declaration), owner: declaration };
}

/** A function that no definition names. With a name of its own, it is a symbol. */
export function readFunctionValue(reader: Reader, node: FunctionValue, context: Expression): Expression {
  const name = node.id?.name ?? '';
  const declaration = reader.facts.declare(Kind.Function, name);
  if (name && name === reader.parent?.name) {
    // In `const Row = memo(function Row() {})` there is only one thing to show.
    declaration.symbol = reader.parent;
  } else if (name) {
    const headEnd = node.body!.start;
    declaration.symbol = reader.addSymbol(reader.parent, node, { name, type: 'Function', span: node, headEnd });
  }
  const tags = tagsBefore(reader, node.start);
  reader.inside(declaration.symbol, () => readFunction(reader, node, declaration, { context, tags }));
  return reader.facts.declared(declaration);
}

export function readReturned(reader: Reader, node: ast.Expression): void {
  const { facts, frame } = reader;
  let expected = UNKNOWN;
  if (frame && usesContext(node)) {
    expected = frame.declaration.type || (frame.context && facts.call(Op.Call, frame.context));
    if (frame.isAsync) expected = facts.wrap(Op.Await, expected);
  }
  const value = readExpression(reader, node, expected);
  frame?.returns.push(value);
}

/** Reads type parameters, parameters and the return type, and binds their names in the current scope. */
export function readSignature(
  reader: Reader,
  node: Signature,
  declaration: Declaration,
  context: Expression = UNKNOWN,
  tags?: readonly Tag[],
): void {
  declaration.typeParameters = tags ? readTemplates(reader, tags) : readTypeParameters(reader, node.typeParameters);
  const parameters: Declaration[] = (declaration.parameters = []);
  let position = 0;
  for (const written of node.params) {
    const parameter = readParameter(reader, written, position, context, tags);
    parameters.push(parameter);
    if (!(parameter.flags & Flag.Receiver)) position++;
  }
  const returned = node.returnType?.typeAnnotation;
  if (returned) declaration.type = readReturnType(reader, returned, parameters);
  else if (tags) declaration.type = documentedType(reader, tags, 'returns', parameters);
}

export function readReturnType(reader: Reader, node: ast.TSType, parameters: readonly Declaration[]): Expression {
  if (node.type !== 'TSTypePredicate') return readType(reader, node);
  const type = node.typeAnnotation ? readType(reader, node.typeAnnotation.typeAnnotation) : UNKNOWN;
  const subject = node.parameterName;
  if (node.asserts) return reader.facts.nothing;
  const position = parameters
    .filter(({ flags }) => !(flags & Flag.Receiver))
    .findIndex(({ name }) => subject.type === 'Identifier' && name === subject.name);
  return position < 0 || !type ? reader.boolean : reader.facts.positional(Op.Predicate, type, position);
}

function readParameter(
  reader: Reader,
  written: ast.ParamPattern,
  position: number,
  context: Expression,
  tags: readonly Tag[] | undefined,
): Declaration {
  const { facts } = reader;
  const decorators = written.decorators?.map(({ expression }) => readExpression(reader, expression));
  const node = written.type === 'TSParameterProperty' ? written.parameter : written;
  const isRest = node.type === 'RestElement';
  const pattern = isRest ? node.argument : node.type === 'AssignmentPattern' ? node.left : node;
  const name = pattern.type === 'Identifier' ? pattern.name : '';
  const parameter = reader.declareValue(Kind.Variable, name, name ? reader.scope : undefined);
  if (name === 'this') parameter.flags = Flag.Receiver;
  else if (isRest) parameter.flags = Flag.Rest;
  else if (node.optional || node.type === 'AssignmentPattern') parameter.flags = Flag.Optional;

  const annotation = node.typeAnnotation ?? pattern.typeAnnotation;
  let isTyped = Boolean(annotation);
  if (annotation) parameter.type = readType(reader, annotation.typeAnnotation);
  else if (tags) isTyped = documentedParameter(reader, tags, parameter, position);
  const fallback = node.type === 'AssignmentPattern' ? readExpression(reader, node.right, parameter.type) : UNKNOWN;
  if (fallback) facts.note(Note.Held, parameter, fallback);
  if (decorators) for (const decorator of decorators) facts.note(Note.Decorator, parameter, decorator);

  if (!isTyped) {
    const expected = facts.positional(Op.ParameterOf, context, position);
    if (isRest) parameter.value = facts.builtin('Array', [expected]);
    else if (expected) parameter.value = expected;
    // With nothing in it, the union never reads as another name for the default.
    else if (fallback) parameter.value = facts.union([fallback, facts.nothing]);
    else parameter.flags |= Flag.Open;
  }
  if (!name) bindPattern(reader, pattern, facts.declared(parameter), { scope: reader.scope });
  return parameter;
}

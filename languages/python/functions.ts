import type { SymbolRole } from '../../contracts/graph.ts';
import { Flag, Kind, Note, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import type { SymbolDetails } from '../facts/outline.ts';
import type { Declaration } from '../facts/scope.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { readDeclaredType, readTypeParameters } from './annotations.ts';
import {
  decoratorNames,
  describeDefinition,
  isRouteDecorator,
  readDecorators,
  type Definition,
} from './definitions.ts';
import { noteDeprecation } from './deprecations.ts';
import { elementOf, readExpression } from './expressions.ts';
import { offerFixture, requestFixtures } from './fixtures.ts';
import { Frame } from './frame.ts';
import { addSymbol, bindName } from './names.ts';
import { noteIdleFunction } from './risks.ts';
import { readBlock } from './statements.ts';
import { isAsync, lastNameOf, type Node } from './syntax.ts';

/** Methods that get the class as their first argument without saying so. */
const CLASS_METHODS = new Set(['__new__', '__init_subclass__', '__class_getitem__']);
const ACCESSORS = new Set(['setter', 'deleter', 'getter']);

type Receiver = 'instance' | 'class' | undefined;

export function readFunction(outer: Frame, definition: Definition): void {
  const { facts, text } = outer;
  const { node, name } = definition;
  const decorators = decoratorNames(outer, definition);
  const isMethod = outer.kind === 'class';
  const isAccessor = isMethod && decorators.some((decorator) => ACCESSORS.has(decorator));
  const isProperty = isAccessor || (isMethod && decorators.some((decorator) => /property$/i.test(decorator)));
  const symbol = addSymbol(outer, {
    ...describeDefinition(outer, definition),
    type: isProperty ? 'Property' : isMethod ? 'Method' : 'Function',
    role: roleOf(outer, definition),
  });
  noteDeprecation(outer, definition, symbol);
  if (symbol && !isAccessor) noteIdleFunction(outer, definition, symbol, decorators);
  const frame = new Frame(outer.file, 'function', outer);
  frame.symbol = frame.owner = symbol;

  // Decorators, defaults and annotations see the scope outside, but their edges start at the function.
  const { owner } = outer;
  outer.owner = symbol;
  const decoratorValues = readDecorators(outer, definition);
  const typeParameters = readTypeParameters(frame, childOfType(node, 'type_parameter'));
  const signatureFrame = typeParameters ? frame : outer;
  const isClassMethod =
    CLASS_METHODS.has(name) || decorators.some((decorator) => /^class(method|property)$/.test(decorator));
  const isStatic = decorators.includes('staticmethod') && !isClassMethod;
  const receiver = isMethod && !isStatic ? (isClassMethod ? 'class' : 'instance') : undefined;
  if (isMethod) frame.receiver = undefined;
  const parameters = readParameters(signatureFrame, frame, childOfType(node, 'parameters'), receiver, UNKNOWN);
  const isFixture = decorators.includes('fixture');
  if (isFixture || symbol?.role === 'test') requestFixtures(outer, definition, parameters);
  const annotation = childOfType(node, 'type');
  const declaredType = annotation ? readDeclaredType(signatureFrame, annotation) : UNKNOWN;
  outer.owner = owner;

  // Reading a property gives what its getter returns, whatever a setter does.
  const isSetter = isAccessor && !decorators.includes('getter') && outer.scope.own(name) !== undefined;
  const declaration = isSetter ? facts.declare(Kind.Function, name) : bindName(outer, Kind.Function, name);
  declaration.symbol = symbol;
  declaration.line = outer.lineOf(node);
  declaration.parameters = parameters;
  declaration.typeParameters = typeParameters;
  for (const decorator of decoratorValues) facts.note(Note.Decorator, declaration, decorator);
  if (isProperty) declaration.flags |= Flag.Getter;
  if (isMethod && receiver !== 'instance') declaration.flags |= Flag.Static;
  if (decorators.includes('overload')) {
    declaration.flags |= Flag.Overload;
    outer.flow.assign(name, undefined);
  }

  readBlock(frame, childOfType(node, 'block'));
  const isGenerator = frame.yields.length > 0;
  const wrapped = (result: Expression): Expression => {
    if (decorators.includes('contextmanager') || decorators.includes('asynccontextmanager')) {
      return facts.builtin(isAsync(text, node) ? 'AsyncContextManager' : 'ContextManager', [
        elementOf(frame, node, result),
      ]);
    }
    return isAsync(text, node) && !isGenerator ? facts.builtin('Awaitable', [result]) : result;
  };
  const result = declaredType || resultOf(frame, node);
  if (declaredType !== UNKNOWN) declaration.type = wrapped(result);
  else declaration.value = wrapped(result);
  if (declaredType !== UNKNOWN && frame.returns.length)
    facts.note(Note.Returned, declaration, facts.union(frame.returns));
  if (isFixture) offerFixture(outer, definition, declaration, isGenerator ? elementOf(frame, node, result) : result);
}

/** `expected` is the function type that the lambda is passed as. */
export function readLambda(outer: Frame, node: Node, expected: Expression): Expression {
  const declaration = outer.facts.declare(Kind.Function, '');
  readLambdaParts(outer, outer.inline('function'), node, declaration, undefined, expected);
  return outer.facts.declared(declaration);
}

/** `name = lambda: ...` is a function like any other. */
export function readNamedLambda(outer: Frame, node: Node, details: SymbolDetails): Expression {
  const isMethod = outer.kind === 'class';
  const frame = new Frame(outer.file, 'function', outer);
  const declaration = bindName(outer, Kind.Function, details.name);
  declaration.line = details.start;
  frame.owner = declaration.symbol = addSymbol(outer, { ...details, type: isMethod ? 'Method' : 'Function' });
  readLambdaParts(outer, frame, node, declaration, isMethod ? 'instance' : undefined, UNKNOWN);
  return outer.facts.declared(declaration);
}

function readLambdaParts(
  outer: Frame,
  frame: Frame,
  node: Node,
  declaration: Declaration,
  receiver: Receiver,
  expected: Expression,
): void {
  const list = childOfType(node, 'lambda_parameters');
  declaration.parameters = readParameters(outer, frame, list, receiver, expected);
  declaration.value = readExpression(frame, node.children[list ? 1 : 0]);
}

function readParameters(
  outer: Frame,
  frame: Frame,
  list: Node | undefined,
  receiver: Receiver,
  expected: Expression,
): Declaration[] {
  const { facts, text } = frame;
  const parameters: Declaration[] = [];
  for (const [position, item] of (list?.children ?? []).entries()) {
    let nameNode: Node | undefined = item;
    while (nameNode && nameNode.type !== 'identifier') nameNode = nameNode.children[0];
    if (!nameNode) continue;
    const annotation = childOfType(item, 'type');
    const hasDefault = item.type === 'default_parameter' || item.type === 'typed_default_parameter';
    const type = annotation ? readDeclaredType(outer, annotation) : UNKNOWN;
    const defaultNode = hasDefault ? item.children[annotation ? 2 : 1] : undefined;
    const defaultValue = readExpression(outer, defaultNode);
    const parameter = bindName(frame, Kind.Variable, textOf(text, nameNode));
    parameter.type = type;
    if (hasDefault) parameter.flags |= Flag.Optional;
    if (defaultValue !== UNKNOWN && defaultValue !== facts.nothing) facts.note(Note.Held, parameter, defaultValue);

    if (text.startsWith('**', item.start)) {
      // No position leads here, so it is no part of the signature.
      parameter.type = facts.builtin('dict', [facts.builtin('str'), type]);
      continue;
    }
    parameters.push(parameter);
    if (text[item.start] === '*') {
      parameter.flags |= Flag.Rest;
      parameter.type = facts.builtin('tuple', [type]);
    } else if (position === 0 && receiver) {
      const instance = facts.receiver(Op.This, frame.enclosingClass!.declaration);
      parameter.flags |= Flag.Receiver;
      parameter.value = receiver === 'class' ? facts.wrap(Op.ClassOf, instance) : instance;
      frame.receiver = parameter;
    } else if (expected !== UNKNOWN && !hasDefault) {
      parameter.value = facts.positional(Op.ParameterOf, expected, position);
    } else if (lastNameOf(text, defaultNode)) {
      // A named default is one of the things that it may hold.
      parameter.value = facts.union([defaultValue, UNKNOWN]);
    } else if (!annotation) {
      parameter.flags |= Flag.Open;
    }
  }
  return parameters;
}

function resultOf({ facts, text, yields, returns, flow }: Frame, node: Node): Expression {
  if (yields.length > 0)
    return facts.builtin(isAsync(text, node) ? 'AsyncGenerator' : 'Generator', [facts.union(yields)]);
  // A body that only raises leaves its result to the overrides.
  return returns.length === 0 && flow.ended ? UNKNOWN : facts.union(returns);
}

function roleOf(outer: Frame, { name, decorators }: Definition): SymbolRole | undefined {
  if (outer.kind === 'class' && (name === '__init__' || name === '__new__')) return 'constructor';
  if (decorators.some((decorator) => isRouteDecorator(outer.text, decorator))) return 'route';
  if (outer.kind === 'module') return /^test(_|[A-Z])/.test(name) ? 'test' : undefined;
  return outer.kind === 'class' && outer.enclosingClass!.holdsTests && name.startsWith('test') ? 'test' : undefined;
}

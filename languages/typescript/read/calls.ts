import type * as ast from 'oxc-parser';
import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { memberOfThis } from './assigned-members.ts';
import { narrowed, readExpression, readReference, templateOf } from './expressions.ts';
import { readFunction } from './functions.ts';
import { inlineHandlerOf } from './handlers.ts';
import { addImport } from './modules.ts';
import type { Reader } from './reader.ts';
import { isNullish, isReference, memberName, pathOf, requiredSpecifier, unwrap, usesContext } from './syntax.ts';
import type { FunctionValue } from './syntax.ts';
import { readType, readTypeArguments } from './types.ts';

type Call = ast.CallExpression | ast.NewExpression;

/** Gives the result, and leaves the values of the arguments in `values`. */
export function readCall(reader: Reader, node: Call, values: Expression[] = []): Expression {
  const { facts } = reader;
  const specifier = requiredSpecifier(node);
  if (specifier !== undefined) return facts.module(Op.Required, addImport(reader, specifier, node.start));

  const borrowed = borrowedFunction(reader, node);
  const isBound = borrowed && memberName(borrowed) === 'bind';
  let callee = isBound ? readExpression(reader, borrowed.object) : readCallee(reader, borrowed?.object ?? node.callee);
  if (node.typeArguments) callee = facts.generic(Op.Applied, callee, readTypeArguments(reader, node.typeArguments));
  const isNew = node.type === 'NewExpression' || node.callee.type === 'Super';
  const call = callee && facts.call(isNew ? Op.New : Op.Call, callee);
  const handler = inlineHandlerOf(reader, node);

  let written = node.arguments;
  if (borrowed) {
    const skipped = memberName(borrowed) === 'call' ? 1 : written.length;
    for (const argument of written.slice(0, skipped)) readArgument(reader, argument, UNKNOWN);
    if (skipped > 1) values.push(facts.wrap(Op.Spread, UNKNOWN));
    written = written.slice(skipped);
  }
  for (const argument of written) {
    const isExpected = argument.type !== 'SpreadElement' && usesContext(argument);
    const context = isExpected ? facts.positional(Op.Expected, call, values.length) : UNKNOWN;
    if (argument === handler?.node) {
      const declaration = facts.declare(Kind.Function, '');
      const { name, role } = handler;
      const headEnd = handler.node.body!.start;
      const symbol = reader.addSymbol(reader.parent, node, { name, type: 'Function', role, span: node, headEnd });
      declaration.symbol = symbol;
      reader.inside(symbol, () => readFunction(reader, argument as FunctionValue, declaration, { context }));
      values.push(facts.declared(declaration));
    } else {
      values.push(readArgument(reader, argument, context));
    }
  }
  if (call) facts.setArguments(call, values);
  if (!isBound) noteWritten(reader, node.callee, call);
  // With nothing in it, the union never reads as another name for the function.
  if (isBound) return facts.union([callee, facts.nothing]);
  if (reader.pushedValues.size && node.arguments[0]?.type !== 'SpreadElement') notePush(reader, node.callee, values);
  return call;
}

export function readTaggedTemplate(reader: Reader, node: ast.TaggedTemplateExpression): Expression {
  const tag = readCallee(reader, node.tag);
  readTypeArguments(reader, node.typeArguments);
  const values = node.quasi.expressions.map((part) => readExpression(reader, part));
  if (!tag) return UNKNOWN;
  const { facts } = reader;
  const call = facts.call(Op.Call, tag, [
    facts.valued(facts.placeholder(), templateOf(reader, node.quasi, values)),
    ...values,
  ]);
  noteWritten(reader, node.tag, call);
  return call;
}

/** In a chain of calls, each is on the line of its own name. */
function noteWritten(reader: Reader, callee: ast.Expression, call: Expression): void {
  const { start } = callee.type === 'MemberExpression' ? callee.property : callee;
  reader.facts.addWritten(reader.owner, reader.lineAt(start), call);
}

function readArgument(reader: Reader, node: ast.Argument, context: Expression): Expression {
  if (node.type !== 'SpreadElement') return readExpression(reader, node, context);
  return reader.facts.wrap(Op.Spread, readExpression(reader, node.argument));
}

/** Records the call, if the callee has a name, and gives the callee's value. */
function readCallee(reader: Reader, written: ast.Expression): Expression {
  const node = unwrap(written);
  if (node.type === 'SequenceExpression' && node.expressions[0]!.type === 'Literal' && node.expressions.length === 2) {
    // Compilers write `(0, module.name)()` to call without a receiver.
    return readCallee(reader, node.expressions[1]!);
  }
  if (node.type === 'ThisExpression' && reader.receiver.isStatic)
    reader.site(SiteKind.Call, node.start, reader.receiver.value);
  const isMember = node.type === 'MemberExpression' && memberName(node) !== undefined;
  if (!isMember && node.type !== 'Identifier' && node.type !== 'Super') return readExpression(reader, written);
  const target = (node.type === 'Super' && reader.receiver.base) || readReference(reader, node);
  reader.site(SiteKind.Call, isMember ? node.property.start : node.start, target);
  const isCast = written.type === 'TSAsExpression' || written.type === 'TSTypeAssertion';
  return isCast ? readType(reader, written.typeAnnotation) : narrowed(reader, node, target);
}

/**
 * The callee in `f.call(…)`, `f.apply(…)` or `f.bind(…)`. Any object may have a method of such a name, so this takes a
 * known function, or a first argument that makes sense only as a receiver.
 */
function borrowedFunction(reader: Reader, { callee, arguments: [first] }: Call): ast.MemberExpression | undefined {
  if (callee.type !== 'MemberExpression' || !first || first.type === 'SpreadElement') return undefined;
  const name = memberName(callee);
  if ((name !== 'call' && name !== 'apply' && name !== 'bind') || !isReference(callee.object)) return undefined;
  const path = pathOf(callee.object)!;
  const isFunction = path.includes('.prototype.') || reader.scope.find(path, Meaning.Value)?.kind === Kind.Function;
  return isFunction || first.type === 'ThisExpression' || isNullish(first) ? callee : undefined;
}

function notePush(reader: Reader, callee: ast.Expression, values: readonly Expression[]): void {
  if (callee.type !== 'MemberExpression' || memberName(callee) !== 'push' || !values[0]) return;
  const { object } = callee;
  const array =
    object.type === 'Identifier' ? reader.scope.find(object.name, Meaning.Value) : memberOfThis(reader, object);
  if (array) reader.pushedValues.get(array)?.push(values[0]);
}

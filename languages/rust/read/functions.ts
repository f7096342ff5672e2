import { Flag, Kind, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readPattern } from './patterns.ts';
import { isType, placesIn, type Node } from './syntax.ts';
import { readGenerics, readType } from './types.ts';

/** `ofBlock` are the type parameters of its `impl`. Without a receiver, only the arguments can tell them. */
export function readFunction(
  outer: Frame,
  node: Node,
  declaration: Declaration,
  ofBlock: readonly Declaration[] = [],
): void {
  const { facts, code } = outer;
  const frame = outer.inside(declaration.symbol);
  frame.isConditional = false;
  const generics = readGenerics(frame, node);
  const list = childOfType(node, 'parameters');
  const written = list?.children.filter(({ type }) => type === 'parameter' || type === 'self') ?? [];
  const hasReceiver = written[0]?.type === 'self' || written[0]?.children[0]?.type === 'self';
  const inferred = (declaration.typeParameters = hasReceiver ? generics : [...generics, ...ofBlock]);
  declaration.parameters = written.map((each, position) => {
    const type = each.children.find(isType);
    if (position || !hasReceiver) return readParameter(frame, each, parameterType(frame, type, inferred), UNKNOWN);
    const receiver = frame.declareLocal('self', frame.self?.type ?? UNKNOWN, readType(frame, type));
    receiver.flags = Flag.Receiver | Flag.Explicit;
    return receiver;
  });
  const result = node.children.find((child) => isType(child) && child.start > (list?.start ?? Infinity));
  const type = result ? readType(frame, result) : facts.nothing;
  const isAsync = /\basync\b/.test(code.slice(node.start, node.children[0]?.start));
  declaration.type = isAsync ? facts.builtin('Future', [type]) : type;
  const body = childOfType(node, 'block');
  if (!body) return;
  frame.returned.push(readExpression(frame, body));
  for (const value of result ? frame.returned : [])
    if (value !== UNKNOWN) facts.note(Note.Returned, declaration, value);
}

/** `expected` is the type that its place asks for, which tells the parameters that state none. */
export function readClosure(frame: Frame, node: Node, expected: Expression): Expression {
  const { facts, code } = frame;
  const closure = facts.declare(Kind.Function, '');
  const list = childOfType(node, 'closure_parameters');
  const body = node.children.at(-1);
  const value = readReturning(frame, () => {
    const parameters: Declaration[] = (closure.parameters = []);
    for (const [each, place] of list ? placesIn(code, list) : []) {
      while (parameters.length < place) parameters.push(facts.declare(Kind.Variable, ''));
      const written = each.type === 'parameter' ? each.children.find(isType) : undefined;
      const type = written && !/\b_\b/.test(frame.nameOf(written)) ? readType(frame, written) : UNKNOWN;
      parameters.push(readParameter(frame, each, type, facts.positional(Op.ParameterOf, expected, place)));
    }
    return body && body !== list ? readExpression(frame, body) : UNKNOWN;
  });
  closure.type = readType(frame, node.children.find(isType));
  closure.value = /^async\b/.test(code.slice(node.start, list?.start)) ? facts.builtin('Future', [value]) : value;
  return facts.declared(closure);
}

/** The value of a closure's body or of an `async` block, where `return` ends only that. */
export function readReturning(frame: Frame, read: () => Expression): Expression {
  const outer = frame.returned;
  const returned: Expression[] = (frame.returned = []);
  const last = frame.within(read);
  frame.returned = outer;
  return frame.facts.union([last, ...returned]);
}

function readParameter(frame: Frame, node: Node, type: Expression, value: Expression): Declaration {
  const pattern = node.type === 'parameter' ? node.children.find((child) => !isType(child)) : node;
  if (pattern?.type === 'identifier') return frame.declareLocal(frame.nameOf(pattern), value, type);
  const parameter = frame.declareLocal('', value, type);
  if (pattern) readPattern(frame, pattern, frame.facts.declared(parameter));
  return parameter;
}

/** A type parameter comes with its bounds, since those tell a closure its parameters and hold more to infer. */
function parameterType(frame: Frame, node: Node | undefined, generics: readonly Declaration[]): Expression {
  const type = readType(frame, node);
  const bounds = node && generics.find(({ name }) => name === frame.nameOf(node))?.type;
  return bounds ? frame.facts.group(Op.Intersection, [type, bounds]) : type;
}

import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { Flag, Kind, Note, Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import type { SymbolDetails } from '../facts/outline.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import { readDeclaredType } from './annotations.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readNamedLambda } from './functions.ts';
import { addMember, addSymbol, bindName, exactly, homeOf, narrowedByAssignment, valueOfName } from './names.ts';
import { docstring, pathOf, type Node } from './syntax.ts';
import { readTypeDefinition } from './type-definitions.ts';

const CONSTANTS = new Set(['none', 'true', 'false', 'integer', 'string']);

/** `following` is the next statement, which may be the variable's docstring. */
export function readAssignment(frame: Frame, statement: Node, following?: Node): Expression {
  const { facts, text } = frame;
  const [target, second, third] = statement.children;
  const annotation = second?.type === 'type' ? second : undefined;
  const source = annotation ? third : second;
  if (target?.type !== 'identifier') {
    const type = annotation ? readDeclaredType(frame, annotation) : UNKNOWN;
    const value = readExpression(frame, source);
    assignTarget(frame, target, value, statement, type);
    return value;
  }

  const name = textOf(text, target);
  const home = homeOf(frame, name);
  // The stand-in for a failed optional import is not what a later use means.
  if (source && CONSTANTS.has(source.type) && home.kind === 'module' && home.scope.own(name)?.kind === Kind.Import) {
    return readExpression(frame, source);
  }
  const details = { ...describeVariable(frame, name, statement), doc: docstring(text, following) };
  if (source?.type === 'lambda' && !annotation) return readNamedLambda(frame, source, details);
  if (source && readTypeDefinition(frame, details, annotation, source)) return UNKNOWN;

  const symbol = variableSymbol(frame, details);
  const isAlias = symbol !== undefined && frame === home && pathOf(text, source) !== undefined;
  const { owner } = frame;
  if (frame.kind === 'module' || isAlias) frame.owner = symbol;
  const type = annotation ? readDeclaredType(frame, annotation) : UNKNOWN;
  const value = readExpression(frame, source, isAlias ? SiteKind.Alias : SiteKind.Reference);
  frame.owner = owner;

  const enclosing = home.kind === 'class' ? home.enclosingClass : undefined;
  const isEnumMember = enclosing?.isEnum && source && !name.startsWith('_');
  const held = isEnumMember ? facts.generic(Op.Instance, facts.declared(enclosing.declaration)) : value;
  const declaration = bindName(frame, Kind.Variable, name, held);
  declaration.symbol = symbol;
  declaration.type = type;
  declaration.line = details.start;
  if (enclosing) declaration.flags |= Flag.Static;
  if (isEnumMember) facts.note(Note.Held, declaration, value);
  if (type !== UNKNOWN && frame.kind === 'function') {
    frame.narrow(name, narrowedByAssignment(frame, exactly(frame, declaration), value));
  }
  return value;
}

/** Gives a value to a name, attribute or pattern. Only the targets of an assignment `statement` become symbols. */
export function assignTarget(
  frame: Frame,
  target: Node | undefined,
  value: Expression,
  statement?: Node,
  type: Expression = UNKNOWN,
): void {
  switch (target?.type) {
    case 'identifier': {
      const name = textOf(frame.text, target);
      const declaration = bindName(frame, Kind.Variable, name, value);
      declaration.symbol = statement && variableSymbol(frame, describeVariable(frame, name, statement));
      declaration.line = frame.lineOf(target);
      if (frame.kind === 'class') declaration.flags |= Flag.Static;
      break;
    }
    case 'attribute':
      assignAttribute(frame, target, value, statement ?? target, type);
      break;
    case 'pattern_list':
    case 'tuple_pattern':
    case 'list_pattern':
    case 'tuple':
    case 'list':
      unpack(frame, target, value, statement);
      break;
    default:
      readExpression(frame, target);
  }
}

export function describeVariable(frame: Frame, name: string, statement: Node): SymbolDetails {
  const { lines } = frame.file;
  const start = lines.at(statement.start);
  const end = lines.at(statement.end);
  const signature = frame.text.slice(
    statement.start,
    start === end ? statement.end : frame.text.indexOf('\n', statement.start),
  );
  return { name, type: frame.kind === 'class' ? 'Property' : 'Variable', start, end, signature };
}

function variableSymbol(frame: Frame, details: SymbolDetails): OutlineSymbol | undefined {
  const home = homeOf(frame, details.name);
  if (home.kind !== 'module' && home.kind !== 'class') return undefined;
  if (home === frame) return details.name === '__all__' ? undefined : addSymbol(frame, details);
  const earlier = home.scope.own(details.name);
  if (earlier?.symbol) frame.facts.addSite(SiteKind.Reference, frame.owner, details.start, exactly(frame, earlier));
  return earlier ? earlier.symbol : addSymbol(frame, details);
}

function unpack(frame: Frame, pattern: Node, value: Expression, statement: Node | undefined): void {
  const { facts, text } = frame;
  const { children } = pattern;
  // `(a) = b` only has brackets.
  if (pattern.type === 'tuple_pattern' && children.length === 1 && !textOf(text, pattern).includes(',')) {
    assignTarget(frame, children[0], value, statement);
    return;
  }
  let isAfterStar = false;
  for (const [position, child] of children.entries()) {
    if (child.type === 'list_splat_pattern' || child.type === 'list_splat') {
      isAfterStar = true;
      assignTarget(frame, child.children[0], facts.builtin('list', [facts.wrap(Op.Element, value)]), statement);
    } else if (isAfterStar || value === UNKNOWN) {
      assignTarget(frame, child, facts.wrap(Op.Element, value), statement);
    } else {
      assignTarget(frame, child, facts.pair(Op.Index, value, facts.integer(position)), statement);
    }
  }
}

function assignAttribute(frame: Frame, target: Node, value: Expression, statement: Node, type: Expression): void {
  const { facts, text, receiver, enclosingClass } = frame;
  const path = pathOf(text, target);
  if (path && frame.knowsPaths) frame.flow.assign(path, undefined);
  const member = readExpression(frame, target);
  if (!path) return;
  const assigned = narrowedByAssignment(frame, member, value);
  if (assigned !== member) frame.narrow(path, assigned);

  const [object, nameNode] = target.children;
  if (textOf(text, nameNode!) === 'base_url')
    facts.addWritten(frame.owner, frame.lineOf(target), facts.call(Op.Call, member, [value]));
  if (!receiver || !enclosingClass || textOf(text, object!) !== receiver.name) return;
  const rebound = frame.file.declarations.get(valueOfName(frame, receiver.name));
  if (rebound && rebound !== receiver) return;
  const declaration = facts.declare(Kind.Variable, textOf(text, nameNode!));
  declaration.type = type;
  declaration.value = value;
  declaration.line = frame.lineOf(target);
  addMember(enclosingClass.declaration, declaration);
  const details: SymbolDetails = { ...describeVariable(frame, declaration.name, statement), type: 'Property' };
  enclosingClass.attributes.push({ declaration, details });
}

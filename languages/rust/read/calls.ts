import { Meaning, Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { CALL_MEMBER } from '../names.ts';
import { memberName, readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readMacroCall } from './macros.ts';
import { linkPath, namesVariant, readPath } from './paths.ts';
import { isCapitalised, type Node } from './syntax.ts';
import { readType, readTypeArguments } from './types.ts';

export function readCall(frame: Frame, node: Node): Expression {
  const { facts, code } = frame;
  const [written, ...values] = node.children;
  if (!written) return UNKNOWN;
  if (code[written.end] === '!') return readMacroCall(frame, written, values);
  const name = (written.type === 'generic_function' && written.children[0]) || written;
  // `(self.handler)(…)` calls a field.
  const isMethod = name.type === 'field_expression' && name.children.length === 1 && written.start === node.start;
  if (isMethod) return readMethodCall(frame, written, name, values);
  const isPath = name.type === 'scoped_identifier' || (name.type === 'identifier' && !frame.local(frame.nameOf(name)));
  if (!isPath) return called(frame, facts.member(readExpression(frame, written), CALL_MEMBER), name, values);
  const path = readPath(frame, name, Meaning.Value);
  const callee = name === written ? path : facts.generic(Op.Applied, path, readTypeArguments(frame, written));
  const call = called(frame, constructorFor(frame, name, callee), name, values);
  if (isCapitalised(frame.nameOf(name.children.at(-1) ?? name))) linkMaking(frame, name, path);
  else frame.site(SiteKind.Invocation, name.end - 1, call);
  return call;
}

export function readStructLiteral(frame: Frame, node: Node): Expression {
  const { facts } = frame;
  const [name, ...fields] = node.children;
  if (!name) return UNKNOWN;
  const path = readPath(frame, name, Meaning.Value | Meaning.Type);
  linkMaking(frame, name, path);
  const made = facts.call(Op.Call, constructorFor(frame, name, path));
  const isStruct = !namesVariant(frame, name);
  const values = fields.flatMap((field) => {
    if (field.type === 'base_field_initializer') return (readExpression(frame, field), []);
    const fieldName = /^[^\s:]*/.exec(frame.nameOf(field))![0];
    const written = field.type === 'field_initializer' ? field.children.at(-1) : field;
    const member = isStruct ? facts.member(facts.generic(Op.Instance, path), fieldName) : UNKNOWN;
    frame.site(SiteKind.Reference, field.start, member);
    return facts.keyword(written ? readExpression(frame, written, member) : UNKNOWN, fieldName);
  });
  facts.setArguments(made, values);
  return made;
}

function readMethodCall(frame: Frame, written: Node, name: Node, values: readonly Node[]): Expression {
  const { facts } = frame;
  const method = memberName(frame, name);
  const object = name.children[0]!;
  const value = readExpression(frame, object);
  // References leave no trace in types, but a second star on `self` is sure to be the type's own `Deref`.
  const isDereferenced =
    object.type === 'self' && !frame.self?.isReference && frame.code.startsWith('**', object.start - 2);
  const receiver = isDereferenced ? frame.implied(value, 'deref') : value;
  const member = facts.member(handsOn(frame, object, method) ? UNKNOWN : receiver, method);
  const isCollected = method === 'collect' && written !== name;
  const callee =
    written === name || isCollected ? member : facts.generic(Op.Applied, member, readTypeArguments(frame, written));
  const call = called(frame, callee, name, values);
  frame.site(SiteKind.Invocation, name.end - 1, call);
  if (isCollected)
    return readType(frame, childOfType(written, 'type_arguments')?.children[0], facts.wrap(Op.Element, receiver));
  const local = method === 'push_str' && frame.local(frame.nameOf(object));
  if (local) facts.note(Note.Appended, local, UNKNOWN);
  // The projection that `pin_project` makes has the struct's own fields.
  if (method === 'project' && frame.file.hasProjections) return receiver;
  // A router's chain may have hundreds of links, and each gives the router back.
  const isRoute =
    method === 'route' && values.length === 2 && values[0]!.type === 'string_literal' && frame.file.hasRouters;
  return isRoute || (method === 'clone' && !values.length) ? receiver : call;
}

/**
 * A method that calls its own name on `self` in another guise means a namesake: `(self as &Self).read(…)`,
 * `Pin::new(self).consume(…)`, or `delegate!(self.poll(…))`, which the macro rewrites.
 */
function handsOn(frame: Frame, object: Node, method: string): boolean {
  if (method !== frame.owner?.name) return false;
  if (object.type === 'self') return frame.macroDepth > frame.macroDepthAtOwner;
  return /^(?:self\s+as\b|(?:\w+::)*Pin::\w+\(\s*self\s*\)$)/.test(frame.nameOf(object));
}

function called(frame: Frame, callee: Expression, name: Node, values: readonly Node[]): Expression {
  const { facts } = frame;
  const call = facts.call(Op.Call, callee);
  // The routes and requests of a test that lies in a product file would pass for the product's.
  if (frame.file.mayHaveContacts && !frame.isTest) facts.addWritten(frame.owner, frame.lineOf(name.end - 1), call);
  const read = values.map((value, position) => {
    const expected = value.type === 'closure_expression' ? facts.positional(Op.Expected, call, position) : UNKNOWN;
    return readExpression(frame, value, expected);
  });
  facts.setArguments(call, read);
  return call;
}

/** `Self` keeps its type's arguments. */
function constructorFor(frame: Frame, name: Node, path: Expression): Expression {
  return frame.self && frame.nameOf(name) === 'Self' ? frame.facts.wrap(Op.ClassOf, frame.self.type) : path;
}

/** Making a struct calls it, as instantiating a class does. A variant is only named. */
function linkMaking(frame: Frame, name: Node, path: Expression): void {
  linkPath(frame, namesVariant(frame, name) ? SiteKind.Reference : SiteKind.Call, name, path);
}

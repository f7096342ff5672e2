import type * as ast from 'oxc-parser';
import { Flag, Kind, Meaning, Op, SiteKind, WHOLE_MODULE, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { CONSTRUCTOR_MEMBER } from '../members.ts';
import { isModuleExports } from './commonjs.ts';
import { define } from './definitions.ts';
import { readExpression, readReference, readUse } from './expressions.ts';
import type { Reader, Receiver } from './reader.ts';
import { finalValue, isFunction, isReference, keyName, memberName, pathOf } from './syntax.ts';

/** Where an assignment declares a member. */
interface Place {
  owner: Declaration;
  /** The declaration whose symbol the member goes under. */
  named: Declaration;
  isStatic: boolean;
  receiver: Receiver;
}

/** Reads `this.x = …`, `Foo.x = …` or `Foo.prototype.x = …` where that declares `x`. Gives nothing elsewhere. */
export function readMemberDefinition(
  reader: Reader,
  node: ast.AssignmentExpression,
  span: ast.Span,
): Expression | undefined {
  const { left, right } = node;
  if (left.type !== 'MemberExpression') return undefined;
  const holdsFunction = isFunction(finalValue(right));
  // Such a function is a definition even where its name is computed or taken.
  const isMethod = holdsFunction && !reader.frame;
  const name = memberName(left) ?? (isMethod ? keyName(left.property, true) : undefined);
  if (name === undefined || name === CONSTRUCTOR_MEMBER) return undefined;
  if (name === 'prototype') return readPrototype(reader, left.object, right);
  const isOnThis = left.object.type === 'ThisExpression';
  if (isOnThis && right.type === 'CallExpression' && pathOf(right.callee) === `this.${name}.bind`) return undefined;
  const place = isOnThis ? placeOnThis(reader, name) : placeOn(reader, left.object, holdsFunction);
  const definition = { name, span, value: right, isMember: true };
  if (!place) {
    if (!isMethod || isOnThis) return undefined;
    // The object is declared elsewhere, but the function is written here, and owns its calls.
    const context = readUse(reader, left);
    const loose = define(reader, { ...definition, context, parent: reader.parent, home: node, showsData: false });
    return reader.facts.declared(loose);
  }
  const { owner, named, receiver } = place;
  if (!isMethod && findMember(owner, name, place.isStatic)) return undefined;
  if (left.computed) readExpression(reader, left.property);
  if (!isOnThis) readExpression(reader, left.object);
  const member = define(reader, {
    ...definition,
    parent: named.symbol ?? reader.parent,
    home: node,
    showsData: isOnThis || !reader.frame,
    receiver,
  });
  if (place.isStatic) member.flags |= Flag.Static;
  reader.addMember(owner, member, left.start);
  return reader.facts.declared(member);
}

/** The member that `this.name` stands for, if the enclosing class has declared it by now. */
export function memberOfThis({ receiver }: Reader, node: ast.Expression): Declaration | undefined {
  if (node.type !== 'MemberExpression' || node.object.type !== 'ThisExpression') return undefined;
  return receiver.owner && findMember(receiver.owner, memberName(node), Boolean(receiver.isStatic));
}

function findMember(owner: Declaration, name: string | undefined, isStatic: boolean): Declaration | undefined {
  return owner.members?.find((member) => member.name === name && Boolean(member.flags & Flag.Static) === isStatic);
}

function placeOnThis({ isJavaScript, receiver }: Reader, name: string): Place | undefined {
  const { owner } = receiver;
  if (!isJavaScript || !owner || receiver.declared?.has(name)) return undefined;
  return { owner, named: owner, isStatic: Boolean(receiver.isStatic), receiver };
}

function placeOn(reader: Reader, object: ast.Expression, holdsFunction: boolean): Place | undefined {
  const { facts } = reader;
  if (object.type === 'MemberExpression' && memberName(object) === 'prototype') {
    const owner = constructorAt(reader, object.object);
    return (
      owner && { owner, named: owner, isStatic: false, receiver: { value: facts.receiver(Op.This, owner), owner } }
    );
  }
  const named = declarationAt(reader, object);
  // Inside a function, only what that function made can get new members.
  if (!named || (reader.frame && reader.hoistingScope.own(named.name) !== named)) return undefined;
  const receiver = { value: facts.declared(named) };
  if (named.kind === Kind.Function || (named.kind === Kind.Class && reader.isJavaScript)) {
    return { owner: named, named, isStatic: true, receiver };
  }
  if (!reader.isJavaScript || named.kind !== Kind.Variable || named.type) return undefined;
  const literal = reader.containers.get(named);
  if (literal) return { owner: literal, named, isStatic: false, receiver };
  // Such as `const response = Object.create(base)`, which is then given its methods.
  return holdsFunction && !reader.frame ? { owner: named, named, isStatic: true, receiver } : undefined;
}

/** The declaration of `a` or `a.b`, as far as this file has told by now. */
function declarationAt(reader: Reader, node: ast.Expression): Declaration | undefined {
  if (isModuleExports(reader, node)) return reader.commonJs?.definitions.get(WHOLE_MODULE);
  if (node.type === 'Identifier') return reader.scope.find(node.name, Meaning.Value);
  if (node.type !== 'MemberExpression') return undefined;
  if (isModuleExports(reader, node.object)) return reader.commonJs?.definitions.get(memberName(node) ?? '');
  const object = declarationAt(reader, node.object);
  if (!object) return undefined;
  const container = reader.containers.get(object);
  return findMember(container ?? object, memberName(node), !container);
}

function constructorAt(reader: Reader, node: ast.Expression): Declaration | undefined {
  const found = reader.isJavaScript ? declarationAt(reader, node) : undefined;
  return found?.kind === Kind.Function || found?.kind === Kind.Class ? found : undefined;
}

/** `Foo.prototype = { … }` gives `Foo` its methods, and `Foo.prototype = Object.create(Base.prototype)` its base. */
function readPrototype(reader: Reader, constructor: ast.Expression, value: ast.Expression): Expression | undefined {
  const owner = constructorAt(reader, constructor);
  if (!owner) return undefined;
  if (value.type === 'ObjectExpression') {
    reader.namedObjects.set(value, { object: owner, shows: 'all' });
    return reader.inside(owner.symbol, () => readExpression(reader, value));
  }
  const isCreated = value.type === 'CallExpression' && pathOf(value.callee) === 'Object.create';
  const base = isCreated ? value.arguments[0] : value.type === 'NewExpression' ? value.callee : undefined;
  if (base) addBase(reader, owner, base);
  return undefined;
}

/** Reads `util.inherits(Foo, Base)` and `Object.setPrototypeOf(Foo.prototype, Base.prototype)`. */
export function noteInheritance(reader: Reader, { callee, arguments: [child, base] }: ast.CallExpression): void {
  if (!child || !base || !/(?:^|\.)inherits$|^Object\.setPrototypeOf$/.test(pathOf(callee) ?? '')) return;
  const owner = constructorAt(reader, withoutPrototype(child));
  if (owner && !owner.bases?.length) addBase(reader, owner, base);
}

function addBase(reader: Reader, owner: Declaration, written: ast.Argument): void {
  const node = withoutPrototype(written);
  if (!isReference(node)) return;
  const base = readReference(reader, node);
  owner.bases = [reader.facts.generic(Op.Instance, base)];
  // The linker takes a function for a constructor only when it has members.
  owner.members ??= [reader.facts.declare(Kind.Variable, CONSTRUCTOR_MEMBER)];
  reader.facts.addSite(SiteKind.Extends, owner.symbol, reader.lineAt(node.start), base);
}

function withoutPrototype(node: ast.Argument): ast.Expression {
  if (node.type === 'SpreadElement') return node.argument;
  return node.type === 'MemberExpression' && memberName(node) === 'prototype' ? node.object : node;
}

import type * as ast from 'oxc-parser';
import { Flag, Kind, Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { documentedHeritage, readTemplates, tagsBefore } from '../jsdoc/annotations.ts';
import type { Tag } from '../jsdoc/tags.ts';
import { CONSTRUCTOR_MEMBER } from '../members.ts';
import { define } from './definitions.ts';
import { readExpression, readReference } from './expressions.ts';
import { readFunction } from './functions.ts';
import { addSetters } from './objects.ts';
import type { Reader, Receiver } from './reader.ts';
import { readStatements } from './statements.ts';
import { isReference, keyName } from './syntax.ts';
import { readHeritage, readIndexSignature } from './type-members.ts';
import { readTypeArguments, readTypeParameters } from './types.ts';

/** Fills in `declaration`, whose symbol the caller has set. */
export function readClass(reader: Reader, node: ast.Class, declaration: Declaration, tags?: readonly Tag[]): void {
  const { enclosingType, receiver } = reader;
  reader.enterScope();
  if (node.type === 'ClassExpression' && node.id) reader.bindOwnName(node.id.name, declaration);
  reader.inside(declaration.symbol, () => {
    readDecorators(reader, node, declaration);
    declaration.typeParameters = tags ? readTemplates(reader, tags) : readTypeParameters(reader, node.typeParameters);
    const base = readBases(reader, node, declaration, tags);
    reader.enclosingType = declaration;
    readMembers(reader, node.body.body, declaration, base);
  });
  reader.leaveScope();
  reader.enclosingType = enclosingType;
  reader.receiver = receiver;
}

/** A class that no definition names, as a mixin returns. */
export function readClassValue(reader: Reader, node: ast.Class): Expression {
  const name = node.id?.name ?? '';
  const declaration = reader.facts.declare(Kind.Class, name);
  if (name) {
    const symbol = { name, type: 'Class', span: node, headEnd: node.body.start } as const;
    declaration.symbol = name === reader.parent?.name ? reader.parent : reader.addSymbol(reader.parent, node, symbol);
  }
  readClass(reader, node, declaration);
  return reader.facts.declared(declaration);
}

/** Where the signature of something decorated starts. */
export function afterDecorators({ decorators }: { decorators: ast.Decorator[] }): number | undefined {
  return decorators.at(-1)?.end;
}

function readDecorators(reader: Reader, { decorators }: { decorators: ast.Decorator[] }, target: Declaration): void {
  for (const { expression } of decorators)
    reader.facts.note(Note.Decorator, target, readExpression(reader, expression));
}

/** Gives the name after `extends`, if that is a name. */
function readBases(reader: Reader, node: ast.Class, declaration: Declaration, tags?: readonly Tag[]): Expression {
  let named = UNKNOWN;
  const bases: Expression[] = [];
  const { superClass } = node;
  if (superClass) {
    if (isReference(superClass)) named = readReference(reader, superClass);
    reader.site(SiteKind.Extends, superClass.end - 1, named);
    const base = named || readExpression(reader, superClass);
    const [documented] = documentedHeritage(reader, tags, 'extends');
    bases.push(
      documented || reader.facts.generic(Op.Instance, base, readTypeArguments(reader, node.superTypeArguments)),
    );
  }
  for (const clause of node.implements ?? []) bases.push(readHeritage(reader, clause, SiteKind.Implements));
  bases.push(...documentedHeritage(reader, tags, 'implements'));
  declaration.bases = bases;
  return named;
}

function readMembers(
  reader: Reader,
  elements: readonly ast.ClassElement[],
  owner: Declaration,
  base: Expression,
): void {
  const { facts } = reader;
  const instance: Receiver = { value: facts.receiver(Op.This, owner), owner, base, declared: declaredNames(elements) };
  const statics: Receiver = { ...instance, value: facts.wrap(Op.ClassOf, instance.value), isStatic: true };
  const setters: Declaration[] = [];
  for (const element of elements) {
    if (element.type === 'TSIndexSignature') {
      readIndexSignature(reader, element, owner);
      continue;
    }
    reader.receiver = element.type === 'StaticBlock' || element.static ? statics : instance;
    reader.flow.assign('this', undefined);
    if (element.type === 'StaticBlock') {
      readStaticBlock(reader, element);
      continue;
    }
    if (element.computed) readExpression(reader, element.key as ast.Expression);
    const name = keyName(element.key, element.computed) ?? '[computed]';
    const isMethod = 'kind' in element;
    const member = isMethod ? readMethod(reader, element, name, owner) : readField(reader, element, name, owner);
    reader.inside(member.symbol, () => readDecorators(reader, element, member));
    if (element.static) member.flags |= Flag.Static;
    if (element.accessibility === 'private' || name[0] === '#') member.flags |= Flag.Private;
    if (isMethod && element.kind === 'set') setters.push(member);
    else reader.addMember(owner, member, element.key.start);
  }
  addSetters(owner, setters);
}

function declaredNames(elements: readonly ast.ClassElement[]): Set<string | undefined> {
  return new Set(elements.map((element) => ('key' in element ? keyName(element.key, element.computed) : undefined)));
}

function readStaticBlock(reader: Reader, block: ast.StaticBlock): void {
  const { frame, hoistingScope } = reader;
  reader.enterScope();
  reader.hoistingScope = reader.scope;
  const declaration = reader.facts.declare(Kind.Function, '');
  reader.frame = { declaration, context: UNKNOWN, isAsync: false, returns: [], yields: [] };
  readStatements(reader, block.body);
  reader.leaveScope();
  reader.frame = frame;
  reader.hoistingScope = hoistingScope;
}

function readField(
  reader: Reader,
  field: ast.PropertyDefinition | ast.AccessorProperty,
  name: string,
  owner: Declaration,
): Declaration {
  return define(reader, {
    name,
    span: field,
    headStart: afterDecorators(field),
    value: field.value,
    annotation: field.typeAnnotation,
    parent: reader.parent,
    home: homeOf(reader, owner),
    isMember: true,
    showsData: true,
    receiver: reader.receiver,
  });
}

function readMethod(reader: Reader, method: ast.MethodDefinition, name: string, owner: Declaration): Declaration {
  const { kind, value } = method;
  const isAccessor = kind === 'get' || kind === 'set';
  const member = reader.facts.declare(Kind.Function, kind === 'constructor' ? CONSTRUCTOR_MEMBER : name);
  if (isAccessor) member.flags = Flag.Getter;
  member.symbol = reader.addSymbol(reader.parent, homeOf(reader, owner), {
    name,
    type: isAccessor ? 'Property' : 'Method',
    span: method,
    headStart: afterDecorators(method),
    headEnd: value.body?.start,
    role: kind === 'constructor' ? kind : undefined,
  });
  const surroundings = { receiver: reader.receiver, tags: tagsBefore(reader, method.start) };
  reader.inside(member.symbol, () => readFunction(reader, value, member, surroundings));
  if (kind === 'constructor') addParameterProperties(reader, value, member, owner);
  return member;
}

/** A static member and an instance member of one name are two symbols. */
function homeOf({ receiver }: Reader, owner: Declaration): object {
  return receiver.isStatic ? receiver : owner;
}

function addParameterProperties(reader: Reader, node: ast.Function, method: Declaration, owner: Declaration): void {
  for (const [position, written] of node.params.entries()) {
    if (written.type !== 'TSParameterProperty') continue;
    const parameter = method.parameters![position]!;
    const { name, type, value } = parameter;
    const property = reader.facts.declare(Kind.Variable, name);
    property.type = type;
    property.value = value;
    reader.facts.note(Note.Held, property, reader.facts.declared(parameter));
    if (written.accessibility === 'private') property.flags = Flag.Private;
    const symbol = { name, type: 'Property', span: written, headStart: afterDecorators(written) } as const;
    property.symbol = reader.addSymbol(reader.parent, owner, symbol);
    reader.addMember(owner, property, written.start);
  }
}

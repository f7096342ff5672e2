import { Flag, Kind, Op, SiteKind, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readAnnotations } from './annotations.ts';
import { define } from './definitions.ts';
import { declareFields, readFields, type Field } from './fields.ts';
import type { EnclosingClass, Frame } from './frame.ts';
import { addEnumMethods, addFunctionalMethod, addRecordMembers } from './implicit.ts';
import { addLombokMembers, declareLombokNames } from './lombok.ts';
import { isMethod, isParameter, readMethod } from './methods.ts';
import { readStatement } from './statements.ts';
import { childOfType, isType, isTypeDeclaration, textOf, type Node } from './syntax.ts';
import { readType, readTypeParameters } from './types.ts';

/** Any named type. To the linker they are all classes, since Java's interfaces have static members too. */
export function readClass(outer: Frame, node: Node, declared?: Declaration): void {
  const { facts, text } = outer;
  const name = nameOf(text, node);
  const declaration = declared ?? outer.declare(Kind.Class, name);
  const body = node.children.findLast(({ type }) => type.endsWith('_body'));
  const isInterface = node.type === 'interface_declaration' || node.type === 'annotation_type_declaration';
  const header = outer.inner();
  header.owner = define(outer, declaration, {
    node,
    name,
    type: isInterface ? 'Interface' : 'Class',
    headerEnd: body?.start ?? node.end,
    home: declared ? outer : node,
    isPublic: declared && outer.enclosingClass?.isInterface,
  });
  declaration.typeParameters = readTypeParameters(header, node);
  declaration.bases = readBases(header, node);
  const own = facts.generic(Op.Instance, facts.declared(declaration));
  if (node.type === 'enum_declaration') declaration.bases.unshift(facts.builtin('Enum', [own]));
  const members = [...node.children.filter(isParameter), ...(body?.children ?? [])];
  readMembers(enter(header, declaration, isInterface), members, node);
}

/** Its methods are symbols under whatever holds it. Gives the instance. */
export function readAnonymousClass(outer: Frame, body: Node, base: Expression): Expression {
  const { facts } = outer;
  const declaration = facts.declare(Kind.Class, '');
  declaration.bases = [base];
  readMembers(enter(outer, declaration, false), body.children, undefined);
  return facts.generic(Op.Instance, facts.declared(declaration));
}

export function nameOf(text: string, node: Node): string {
  const name = childOfType(node, 'identifier');
  return name ? textOf(text, name) : '';
}

function readBases(frame: Frame, node: Node): Expression[] {
  return node.children.flatMap(({ type, children }) => {
    if (type === 'permits') for (const child of children) readStatement(frame, child);
    if (type !== 'superclass' && type !== 'extends_interfaces' && type !== 'super_interfaces') return [];
    const kind = type === 'super_interfaces' ? SiteKind.Implements : SiteKind.Extends;
    return children.filter(isType).map((base) => readType(frame, base, kind));
  });
}

function enter(outer: Frame, declaration: Declaration, isInterface: boolean): EnclosingClass {
  const frame = outer.inner();
  frame.body = undefined;
  declaration.members = [];
  return (frame.enclosingClass = {
    declaration,
    self: frame.facts.receiver(Op.This, declaration),
    methodNames: new Set(),
    isInterface,
    frame,
    meanings: { variable: new Map(), type: new Map(), method: new Map() },
  });
}

function readMembers(enclosing: EnclosingClass, nodes: readonly Node[], classNode: Node | undefined): void {
  const { frame, declaration, methodNames } = enclosing;
  const { text } = frame;
  const members = declaration.members!;
  const classes = new Map<Node, Declaration>();
  const fields = new Map<Node, Field[]>();
  for (const node of nodes) {
    if (isTypeDeclaration(node)) classes.set(node, frame.declare(Kind.Class, nameOf(text, node)));
    else if (isMethod(node)) methodNames.add(nameOf(text, node));
    else fields.set(node, declareFields(frame, node));
  }
  const allFields = [...fields.values()].flat();
  members.push(...classes.values(), ...allFields.map((field) => field.declaration));
  const written = new Set(methodNames);
  const isRecord = classNode?.type === 'record_declaration';
  const isEnum = classNode?.type === 'enum_declaration';
  if (isEnum) methodNames.add('values').add('valueOf');
  if (isRecord) for (const field of allFields) if (isParameter(field.node)) methodNames.add(field.declaration.name);
  if (classNode && frame.file.usesLombok) declareLombokNames(enclosing, classNode, allFields);
  if (classNode) readAnnotations(frame.parent!, classNode, declaration);

  const superclass = classNode && childOfType(classNode, 'superclass');
  enclosing.hasSuperclass = !!superclass;
  const holdsTests = !!superclass && /Test/.test(textOf(text, superclass));
  const abstractMethods: Declaration[] = [];
  // A field that shares a method's name comes last, so that the method has the plain id.
  const later: Node[] = [];
  for (const node of nodes) {
    const declared = fields.get(node);
    if (classes.has(node)) readClass(frame, node, classes.get(node));
    else if (declared?.some((field) => written.has(field.declaration.name))) later.push(node);
    else if (declared?.length) readFields(frame, node, declared);
    else if (declared) readStatement(frame, node);
    else {
      const method = readMethod(frame, node, holdsTests);
      if (method && node.type !== 'compact_constructor_declaration') members.push(method);
      if (method && !childOfType(node, 'block') && !(method.flags & Flag.Static)) abstractMethods.push(method);
    }
  }
  for (const node of later) readFields(frame, node, fields.get(node)!);

  if (enclosing.isInterface) addFunctionalMethod(enclosing, abstractMethods);
  if (isEnum) addEnumMethods(enclosing);
  if (isRecord) addRecordMembers(enclosing, allFields);
  if (classNode && frame.file.usesLombok) addLombokMembers(enclosing, classNode, allFields);
}

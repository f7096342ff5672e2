import { Flag, Kind, Meaning, Note, Op, SiteKind, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType, isFollowedBy, textOf } from '../../tree-sitter/tokens.ts';
import { Asks, CONSTRUCTOR, DELEGATE_METHOD, POSSIBLE_CONTROLLER, typeScope, withArity } from '../names.ts';
import { readAttributes } from './attributes.ts';
import { readArguments } from './calls.ts';
import { define } from './definitions.ts';
import type { EnclosingClass, Frame } from './frame.ts';
import { isMethod, nameOfMethod, readExtensionBlock, readMethod, readParameters } from './methods.ts';
import { declareProperties, readProperties, type Property } from './properties.ts';
import { isExplicit, isTypeDeclaration, lastNameOf, modifiersOf, nameIn, partsOf, type Node } from './syntax.ts';
import { itemName, moduleOf, readType, readTypeParameters } from './types.ts';

/** Any named type. To the linker they are all classes. */
export function readClass(outer: Frame, node: Node, declaration: Declaration): void {
  const { facts, text } = outer;
  const body = node.children.find(({ type }) => type === 'declaration_list' || type === 'enum_member_declaration_list');
  const isInterface = node.type === 'interface_declaration';
  const header = outer.inner();
  header.owner = define(outer, declaration, {
    node,
    name: nameIn(text, nameNodeOf(node)),
    type: isInterface ? 'Interface' : node.type === 'delegate_declaration' ? 'Type' : 'Class',
    headerEnd: body?.start ?? node.end - 1,
    home: homeOf(outer, declaration.name),
  });
  if (isInterface) declaration.flags |= Flag.Interface;
  declaration.typeParameters = readTypeParameters(header, node);
  declaration.members = [];
  if (node.type === 'delegate_declaration') return readDelegate(header, node, declaration);

  const modifiers = modifiersOf(text, node);
  if (modifiers.includes('partial') && !/\bfile\s/.test(modifiers)) joinParts(outer, declaration);
  const parameters = childOfType(node, 'parameter_list');
  if (parameters) {
    const constructor = facts.declare(Kind.Function, CONSTRUCTOR);
    constructor.parameters = readParameters(header, parameters);
    declaration.members.push(constructor);
  }
  declaration.bases = node.type === 'enum_declaration' ? [outer.builtin('Enum')] : readBases(header, node, declaration);
  const frame = header.inner();
  frame.body = undefined;
  const self = facts.receiver(Op.This, declaration);
  frame.enclosingClass = { declaration, self, methodNames: new Set(), isInterface, frame, meanings: {} };
  const [base] = childOfType(node, 'base_list')?.children ?? [];
  frame.enclosingClass.hasSuperclass = !!base && !isNamedAsInterface(text, base);
  const positional = node.type === 'record_declaration' ? (parameters?.children ?? []) : [];
  readMembers(frame.enclosingClass, node, positional, body?.children ?? []);
  if (/\bstruct\s/.test(modifiers) && !(declaration.flags & Flag.Partial)) addNullableValue(frame, declaration);
  if (
    node.type === 'class_declaration' &&
    !/abstract|static/.test(modifiers) &&
    mayBeController(text, node, declaration)
  ) {
    facts.note(Note.Decorator, declaration, facts.name(outer.file.scope, POSSIBLE_CONTROLLER, Meaning.Type));
  }
}

/** What scopes call the type that a node declares. */
export function keyOf(text: string, node: Node): string {
  return withArity(
    nameIn(text, nameNodeOf(node)),
    node.children.filter(({ type }) => type === 'type_parameter').length,
  );
}

function nameNodeOf(node: Node): Node | undefined {
  return partsOf(node)[node.type === 'delegate_declaration' ? 1 : 0];
}

/** Parts of one type in one place share a symbol, and so do the alternatives of an `#if`. */
function homeOf(frame: Frame, key: string): object {
  const { homes } = frame.file;
  const fullName = `${frame.file.namespace} ${frame.owner?.qualifiedName} ${key}`;
  if (!homes.has(fullName)) homes.set(fullName, {});
  return homes.get(fullName)!;
}

function joinParts(frame: Frame, part: Declaration): void {
  const { facts, file } = frame;
  let path = part.name;
  for (let outer = frame.enclosingClass; outer; outer = outer.frame.parent?.enclosingClass) {
    path = `${outer.declaration.name}.${path}`;
  }
  part.flags |= Flag.Partial;
  part.value = facts.member(moduleOf(frame, `${Asks.Types} ${file.namespace}`), `+${path}`);
  facts.addToScope(typeScope(file.namespace), `+${path}`, facts.declared(part));
}

function readDelegate(frame: Frame, node: Node, delegate: Declaration): void {
  readAttributes(frame, node, delegate);
  const type = readType(frame, partsOf(node)[0]);
  const parameters = readParameters(frame, childOfType(node, 'parameter_list'));
  for (const name of [DELEGATE_METHOD, 'Invoke']) {
    delegate.members!.push(Object.assign(frame.facts.declare(Kind.Function, name), { type, parameters }));
  }
  delegate.bases = [frame.builtin('Delegate')];
}

function readBases(frame: Frame, node: Node, declaration: Declaration): Expression[] {
  const { facts, text } = frame;
  const [first, ...rest] = childOfType(node, 'base_list')?.children ?? [];
  if (!first) return [];
  const hasArguments = isFollowedBy(text, first, '(');
  const items = rest.splice(0, hasArguments ? countInBrackets(text, first, rest) : 0);
  const bases = [first, ...rest].map((base) => {
    if (node.type === 'interface_declaration') return readType(frame, base, SiteKind.Extends);
    // A base from outside can be told only by its name.
    const isInterface = base !== first || isNamedAsInterface(text, base);
    return readType(frame, base, isInterface ? SiteKind.Implements : SiteKind.Inherits);
  });
  if (hasArguments) {
    const callee = facts.receiver(Op.Super, declaration);
    frame.addSite(SiteKind.Call, first, callee);
    readArguments(frame, facts.call(Op.New, callee), first, items);
  }
  return bases;
}

function isNamedAsInterface(text: string, type: Node): boolean {
  return /^I[A-Z][a-z]/.test(nameIn(text, lastNameOf(type)));
}

/** How many of the nodes after `head` lie within the brackets that follow it. */
function countInBrackets(text: string, head: Node, nodes: readonly Node[]): number {
  let depth = 0;
  const outside = nodes.findIndex((node, at) => {
    const gap = text.slice((nodes[at - 1] ?? head).end, node.start);
    depth += gap.split('(').length - gap.split(')').length;
    return depth <= 0;
  });
  return outside < 0 ? nodes.length : outside;
}

function readMembers(
  enclosing: EnclosingClass,
  classNode: Node,
  positional: readonly Node[],
  nodes: readonly Node[],
): void {
  const { frame, declaration, methodNames } = enclosing;
  const { facts, text } = frame;
  const members = declaration.members!;
  const classes = new Map<Node, Declaration>();
  const properties = new Map<Node, Property[]>();
  for (const node of [...positional, ...nodes]) {
    if (isTypeDeclaration(node)) classes.set(node, frame.declare(Kind.Class, keyOf(text, node)));
    else if (!isMethod(node)) properties.set(node, declareProperties(frame, node));
    else if (node.type === 'method_declaration' && !isExplicit(node)) {
      methodNames.add(nameOfMethod(text, node));
    }
  }
  members.push(...classes.values());
  // A class's attributes may name its constants.
  readAttributes(frame, classNode, declaration);
  for (const [position, node] of positional.entries()) {
    const declared = properties.get(node)!;
    readProperties(frame, node, declared);
    members.push(
      Object.assign(facts.declare(Kind.Variable, itemName(position)), { type: declared[0]?.declaration.type }),
    );
  }
  // Explicit members come last, so that a public namesake has the plain id.
  for (const node of [...nodes.filter((each) => !isExplicit(each)), ...nodes.filter(isExplicit)]) {
    if (classes.has(node)) readClass(frame, node, classes.get(node)!);
    else if (node.type === 'extension_declaration') readExtensionBlock(frame, node);
    else if (isMethod(node)) readMethod(frame, node);
    else readProperties(frame, node, properties.get(node)!);
  }
}

/** `T?` is taken for `T`, so a struct without a `Value` of its own gives itself. */
function addNullableValue({ facts, enclosingClass }: Frame, { members }: Declaration): void {
  if (members!.some(({ name }) => name === 'Value')) return;
  members!.push(Object.assign(facts.declare(Kind.Variable, 'Value'), { type: enclosingClass!.self }));
}

function mayBeController(text: string, node: Node, { name }: Declaration): boolean {
  return name.endsWith('Controller') || /\[(?:Route|Http(?:Get|Post|Put|Patch|Delete))\b/.test(textOf(text, node));
}

import { Flag, Kind, Op, SiteKind, UNKNOWN, heirIndex, interfaceIndex, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { CALL_MEMBER, PREDECLARED_TYPES } from '../stubs.ts';
import { readExpression, readName } from './expressions.ts';
import { readSignature } from './functions.ts';
import type { Reader } from './reader.ts';
import { isType, typeNameIn, type Node } from './syntax.ts';

const NAMED_ELEMENTS = new Set(['method_elem', 'qualified_type', 'generic_type', 'interface_type']);
const DIRECTION = /^<-|^chan\s*<-/;

/** A pointer is what it points to, or nothing. A length or a direction is a further argument, which only tells types apart. */
export function readType(reader: Reader, node: Node | undefined, kind = SiteKind.TypeReference): Expression {
  if (!node) return UNKNOWN;
  const { facts } = reader;
  const { children } = node;
  switch (node.type) {
    case 'identifier':
    case 'type_identifier': {
      const name = reader.textOf(node);
      const predeclared = PREDECLARED_TYPES.get(name);
      if (predeclared && !reader.local(name)) return facts.builtin(predeclared);
      return facts.generic(Op.Instance, readName(reader, node, kind));
    }
    case 'qualified_type':
    case 'selector_expression':
      return facts.generic(Op.Instance, readTypeName(reader, node, kind));
    case 'generic_type':
      return facts.generic(Op.Instance, readTypeName(reader, children[0], kind), readTypes(reader, children[1]));
    case 'pointer_type':
      return facts.union([readType(reader, children[0], kind), facts.nothing]);
    case 'array_type':
      readExpression(reader, children[0]);
      return facts.builtin('_slice', [readType(reader, children[1]), facts.text(lengthOf(reader, children[0]))]);
    case 'slice_type':
    case 'implicit_length_array_type':
      return facts.builtin('_slice', readTypes(reader, node));
    case 'map_type':
      return facts.builtin('_map', readTypes(reader, node));
    case 'channel_type':
      return facts.builtin('_chan', [
        ...readTypes(reader, node),
        facts.text(DIRECTION.exec(reader.textOf(node))?.[0].trim()[0] ?? ''),
      ]);
    case 'function_type':
      return facts.declared(readFunctionType(reader, node));
    case 'struct_type':
    case 'interface_type': {
      if (node.type === 'interface_type' && !children.length) return facts.builtin('any');
      const declaration = facts.declare(Kind.Class, '');
      readUnderlying(reader, declaration, node);
      return facts.generic(Op.Instance, facts.declared(declaration));
    }
    default:
      return readExpression(reader, node);
  }
}

export function readTypes(reader: Reader, list: Node | undefined): Expression[] {
  return list?.children.map((child) => readType(reader, child)) ?? [];
}

/** `Name` or `pkg.Name`. The grammar also takes some values for these. */
export function readTypeName(reader: Reader, node: Node | undefined, kind: SiteKind): Expression {
  if (!node) return UNKNOWN;
  const [qualifier, name] = node.children;
  if (!qualifier || !name) return readName(reader, node, kind);
  return reader.site(kind, name, reader.facts.member(readName(reader, qualifier), reader.textOf(name)));
}

export function readTypeParameters(reader: Reader, list: Node | undefined): Declaration[] | undefined {
  // A constraint may name a later parameter.
  const groups = list?.children.map(({ children }) => ({
    declarations: children
      .filter(({ type }) => type === 'identifier')
      .map((name) => reader.declare(Kind.TypeParameter, reader.textOf(name))),
    terms: children.filter(isType),
  }));
  return groups?.flatMap(({ declarations, terms }) => {
    const constraint = reader.facts.union(terms.map((term) => readType(reader, term)));
    for (const declaration of declarations) declaration.type = constraint;
    return declarations;
  });
}

/** Gives a defined type its members. What it embeds, or is defined as, counts as a base. */
export function readUnderlying(reader: Reader, declaration: Declaration, node: Node): void {
  if (node.type === 'function_type') declaration.members = [readFunctionType(reader, node)];
  else if (node.type === 'struct_type')
    declaration.members = node.children.flatMap((field) => readField(reader, declaration, field));
  else if (node.type === 'interface_type') readInterface(reader, declaration, node);
  else {
    declaration.bases = [readType(reader, node)];
    declaration.flags |= Flag.Distinct;
  }
}

/** A constant is the same with and without its package. */
function lengthOf(reader: Reader, node: Node | undefined): string {
  return node ? reader.textOf(node).replace(/\b\p{Ll}\w*\.|\s/gu, '') : '';
}

function readFunctionType(reader: Reader, node: Node): Declaration {
  const declaration = reader.facts.declare(Kind.Function, CALL_MEMBER);
  reader.within(undefined, () => readSignature(reader, declaration, node.children));
  return declaration;
}

function readField(reader: Reader, owner: Declaration, node: Node): Declaration[] {
  const names = node.children.filter(({ type }) => type === 'field_identifier');
  const typeNode = node.children.find(isType);
  const embedded = names.length ? undefined : typeNameIn(typeNode);
  const fields = (embedded ? [embedded] : names).map((nameNode) => {
    const name = reader.textOf(nameNode);
    const field = reader.facts.declare(Kind.Variable, name);
    // A field hides a promoted namesake, and overrides nothing.
    field.flags = Flag.Private;
    // Of a struct without a name, only what can be called is worth a node.
    const isShown = owner.symbol || (reader.owner && typeNode?.type === 'function_type');
    if (isShown && !embedded && name !== '_') reader.define(field, { name, type: 'Property', node });
    return field;
  });
  const type = embedded
    ? readEmbedded(reader, owner, typeNode!)
    : reader.within(fields[0], () => readType(reader, typeNode));
  for (const field of fields) field.type = type;
  return fields;
}

function readInterface(reader: Reader, declaration: Declaration, node: Node): void {
  const { facts } = reader;
  declaration.flags |= Flag.Structural;
  declaration.members = node.children.flatMap((element) => {
    const [nameNode, ...signature] = element.children;
    if (element.type !== 'method_elem' || !nameNode) {
      readEmbedded(reader, declaration, element);
      return [];
    }
    const method = facts.declare(Kind.Function, reader.textOf(nameNode));
    if (reader.owner) reader.define(method, { name: method.name, type: 'Method', node: element, headEnd: element.end });
    reader.within(method, () => readSignature(reader, method, signature));
    return method;
  });
  // A type that meets it has every one of its methods, so one is enough to find it by. A long name is a rare one.
  const [rarest] = declaration.members.map(({ name }) => name).sort((left, right) => right.length - left.length);
  const isIndexed = rarest && reader.owner && !node.children.some((element) => limitsTypes(reader, element));
  if (isIndexed) facts.addToScope(interfaceIndex(rarest), '', facts.declared(declaration));
}

/** An element such as `~int` or `[]byte` makes an interface a constraint, which methods alone do not meet. */
function limitsTypes(reader: Reader, element: Node): boolean {
  if (element.type !== 'type_identifier') return !NAMED_ELEMENTS.has(element.type);
  const name = reader.textOf(element);
  return PREDECLARED_TYPES.has(name) && !/^(?:any|comparable|error)$/.test(name);
}

function readEmbedded(reader: Reader, owner: Declaration, node: Node): Expression {
  const named = node.type === 'pointer_type' ? node.children[0] : node;
  const type = readType(reader, named, owner.symbol ? SiteKind.Extends : SiteKind.TypeReference);
  (owner.bases ??= []).push(type);
  const name = typeNameIn(node);
  if (name && owner.symbol) reader.facts.addToScope(heirIndex(reader.textOf(name)), '', reader.facts.declared(owner));
  return type;
}

import { Flag, Kind, Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readAttributes } from './attributes.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readStatement } from './statements.ts';
import { isExplicit, nameIn, partsOf, type Node } from './syntax.ts';
import { readType } from './types.ts';

/** A field, property, event, enum member or parameter of a record. */
export interface Property {
  readonly declaration: Declaration;
  readonly type: Node | undefined;
  readonly name: Node;
  readonly initialiser: Node | undefined;
}

const LONGEST_VALUE_IN_SIGNATURE = 80;

/** Puts what one member declares in scope. A member of another kind gives nothing. */
export function declareProperties(frame: Frame, node: Node): Property[] {
  const parts = partsOf(node);
  const property = (type: Node | undefined, name: Node | undefined, initialiser?: Node): Property[] => {
    if (!name) return [];
    const declaration = (isExplicit(node) ? frame.facts : frame).declare(Kind.Variable, nameIn(frame.text, name));
    return [{ declaration, type, name, initialiser }];
  };
  switch (node.type) {
    case 'field_declaration':
    case 'event_field_declaration': {
      const [type, ...declarators] = parts[0]?.children ?? [];
      return declarators.flatMap(({ children }) => property(type, children[0], children[1]));
    }
    case 'property_declaration':
    case 'event_declaration': {
      const [name, ...rest] = parts.slice(isExplicit(node) ? 2 : 1);
      return property(
        parts[0],
        name,
        rest.find((each) => !isAccessor(each)),
      );
    }
    case 'enum_member_declaration':
      return property(undefined, parts[0], parts[1]);
    case 'parameter':
      return property(parts[0], parts[1]);
    default:
      return [];
  }
}

export function readProperties(outer: Frame, node: Node, properties: readonly Property[]): void {
  const { facts } = outer;
  const owner = outer.enclosingClass!.declaration;
  for (const { declaration, type, name, initialiser } of properties) {
    const frame = outer.inner();
    const showsValue =
      initialiser?.type.endsWith('_literal') && initialiser.end - name.end < LONGEST_VALUE_IN_SIGNATURE;
    frame.owner = define(outer, declaration, {
      node,
      name: declaration.name,
      type: 'Property',
      headerEnd: showsValue ? initialiser!.end : name.end,
      home: owner.symbol!,
      isPublic: !type || node.type === 'parameter',
    });
    addMember(outer, node, declaration);
    readAttributes(frame, node, declaration);
    if (!type) declaration.flags |= Flag.Static;
    declaration.type = type ? readType(frame, type) : facts.generic(Op.Instance, facts.declared(owner));
    frame.body = { type: declaration.type, returns: [] };
    readAccessors(frame, node, declaration.type);
    const values = initialiser ? [readExpression(frame, initialiser, declaration.type)] : frame.body.returns;
    if (type) for (const value of values) if (value !== UNKNOWN) facts.note(Note.Held, declaration, value);
  }
}

export function readAccessors(outer: Frame, node: Node, type: Expression): void {
  for (const accessor of node.children) {
    if (accessor.type === 'arrow_expression_clause') readStatement(outer, accessor);
    if (accessor.type !== 'accessor_declaration' || !accessor.children.length) continue;
    const frame = outer.inner();
    const isGetter = /\bget\b/.test(outer.text.slice(accessor.start, accessor.children.at(-1)!.start));
    if (!isGetter) frame.body = undefined;
    for (const name of isGetter ? ['field'] : ['field', 'value']) {
      if (name === 'value' || !outer.variable(name)) frame.declare(Kind.Variable, name).type = type;
    }
    for (const child of accessor.children) readStatement(frame, child);
  }
}

/** An explicit member is reached only through its interface, so a class without a name holds it. */
export function addMember(frame: Frame, node: Node, member: Declaration): void {
  const [contract] = childOfType(node, 'explicit_interface_specifier')?.children ?? [];
  if (!contract) return void frame.enclosingClass!.declaration.members!.push(member);
  const inner = frame.inner();
  inner.owner = member.symbol;
  const holder = frame.facts.declare(Kind.Class, '');
  holder.bases = [readType(inner, contract, SiteKind.TypeReference)];
  holder.members = [member];
  member.flags &= ~Flag.Private;
}

function isAccessor({ type }: Node): boolean {
  return type === 'accessor_declaration' || type === 'arrow_expression_clause';
}

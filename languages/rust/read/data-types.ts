import { Flag, Kind, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { OWN_BLOCKS, blocksScope } from '../../facts/traits.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { CONSTRUCTOR } from '../names.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import { moduleNamed, type Frame } from './frame.ts';
import { childrenOf, isType, positionAfter, type Node } from './syntax.ts';
import { readGenerics, readType } from './types.ts';

const FIELD_NAME = /(?:r#)?(\p{ID_Continue}+)\s*:/u;

/** A struct, a union or an enum. */
export function readDataType(outer: Frame, node: Node, declaration: Declaration): void {
  const { facts } = outer;
  const frame = outer.inside(declaration.symbol);
  const generics = (declaration.typeParameters = readGenerics(frame, node));
  const name = facts.declared(declaration);
  const type = facts.generic(
    Op.Instance,
    name,
    generics.map((each) => facts.generic(Op.Instance, facts.declared(each))),
  );
  frame.self = { type, name, associated: new Map() };
  declaration.value = blocksOf(frame, declaration);
  if (node.type === 'enum_item') {
    declaration.members = childrenOf(node, 'enum_variant').flatMap((each) => readVariant(frame, each, declaration));
    return;
  }
  const fields = readFields(frame, node, declaration);
  declaration.members = [...fields];
  if (!generics.length) return;
  // What is put in the fields tells the type's arguments.
  const constructor = facts.declare(Kind.Function, CONSTRUCTOR);
  constructor.parameters = fields;
  declaration.members.push(constructor);
}

export function readAlias(outer: Frame, node: Node, declaration: Declaration): void {
  const frame = outer.inside(declaration.symbol ?? outer.owner);
  declaration.typeParameters = readGenerics(frame, node);
  declaration.type = readType(frame, node.children.slice(1).find(isType));
}

/** Finds the blocks for a type, wherever they are. */
export function blocksOf({ facts, file }: Frame, { name }: Declaration): Expression {
  return file.stubBlocks ? UNKNOWN : facts.member(moduleNamed(file, blocksScope(name)), OWN_BLOCKS);
}

/** One with fields is a function that makes the enum, and holds those fields as its members. */
function readVariant(outer: Frame, node: Node, owner: Declaration): Declaration[] {
  const { facts, code } = outer;
  const name = childOfType(node, 'identifier');
  if (!name) return [];
  const hasFields = /^\s*[({]/.test(code.slice(name.end, node.end));
  const variant = facts.declare(hasFields ? Kind.Function : Kind.Variable, outer.nameOf(name));
  const of = { name: owner.name, symbol: owner.symbol };
  const isPublic = owner.symbol?.exported;
  const frame = outer.with({
    owner: define(outer, variant, { node, type: 'Property', headerEnd: node.end, of, isPublic }),
  });
  variant.flags |= Flag.Static;
  variant.type = hasFields ? frame.self!.type : facts.generic(Op.Instance, frame.self!.name);
  if (hasFields) {
    variant.typeParameters = owner.typeParameters;
    variant.members = variant.parameters = readFields(frame, node, undefined);
  }
  const value = node.children[positionAfter(code, node, '=')];
  if (value) readExpression(frame, value);
  return [variant];
}

/** Only the named fields of an `owner` get symbols. */
function readFields(frame: Frame, node: Node, owner: Declaration | undefined): Declaration[] {
  const { facts, code } = frame;
  const ordered = childOfType(node, 'ordered_field_declaration_list')?.children.filter(isType);
  return (ordered ?? childrenOf(node, 'field_declaration')).map((each, position) => {
    const name = ordered ? String(position) : (FIELD_NAME.exec(code.slice(each.start, each.end))?.[1] ?? '');
    const field = facts.declare(Kind.Variable, name);
    const outer = frame.owner;
    if (owner && !ordered && name) {
      frame.owner = define(frame, field, { node: each, type: 'Property', headerEnd: each.end, of: owner });
    }
    field.type = readType(frame, ordered ? each : each.children.find(isType));
    frame.owner = outer;
    return field;
  });
}

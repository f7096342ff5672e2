import { Flag, Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { DECLARING_TRAITS, FOREIGN_BLOCKS, OWN_BLOCKS, blocksScope, methodScope } from '../../facts/traits.ts';
import { listAt } from '../../linker/list-at.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { blocksOf, readAlias } from './data-types.ts';
import { define, isConditional, isForTests, preambleOf, type Definition } from './definitions.ts';
import type { Frame } from './frame.ts';
import { readFunction } from './functions.ts';
import { headerEndOf, itemName, itemsAmong, readConstant, type Item } from './items.ts';
import { readPath } from './paths.ts';
import { isType, type Node } from './syntax.ts';
import { boundsIn, readGenerics, readType, readTypeArguments, readTypeName } from './types.ts';

/** Its associated types follow its type parameters, so `Iterator<Item = T>` is an instance like any other. */
export function readTrait(outer: Frame, node: Node, trait: Declaration): void {
  const { facts } = outer;
  const frame = outer.inside(trait.symbol);
  const items = bodyOf(frame, node);
  const written = items.filter((item) => item.node.type === 'associated_type' || item.node.type === 'type_item');
  const types = written.map((item) => facts.declare(Kind.TypeParameter, itemName(frame, item.node) ?? ''));
  const associated = new Map(types.map((each) => [each.name, each]));
  frame.self = { type: facts.receiver(Op.This, trait), name: facts.declared(trait), associated };
  trait.flags |= Flag.Trait;
  trait.typeParameters = [...readGenerics(frame, node), ...types];
  trait.value = blocksOf(frame, trait);
  for (const [position, each] of types.entries()) {
    const inner = frame.inside(trait.symbol);
    readGenerics(inner, written[position]!.node);
    each.type = readType(inner, childOfType(written[position]!.node, 'trait_bounds'));
  }
  trait.bases = boundsIn(frame, childOfType(node, 'trait_bounds'))
    .filter(({ type }) => type !== 'function_type')
    .map((bound) => {
      const name = readTypeName(frame, nameIn(bound), SiteKind.Extends);
      return facts.generic(Op.Instance, name, readTypeArguments(frame, bound));
    });
  trait.members = readMembers(frame, items, { of: trait, isPublic: trait.symbol?.exported }, []);
  for (const name of new Set(trait.members.map((member) => member.name))) {
    facts.addToScope(methodScope(name), DECLARING_TRAITS, facts.declared(trait));
  }
}

/** An `impl`. */
export function readBlockOfMethods(outer: Frame, node: Node): void {
  const { facts, file, code } = outer;
  const types = node.children.filter(isType);
  const target = types.at(-1);
  const trait = types.at(-2);
  if (!target || /!\s*$/.test(code.slice(node.start, types[0]!.start))) return;
  const targetName = originalName(outer, target);
  const local = nameIn(target).children.length
    ? undefined
    : outer.scope.find(outer.nameOf(nameIn(target)), Meaning.Type);
  const symbol = local?.kind === Kind.Class ? local.symbol : undefined;
  const frame = outer.inside(symbol ?? outer.owner);
  const { attributes } = preambleOf(file, node);
  frame.isConditional ||= isConditional(attributes);
  frame.isTest ||= isForTests(attributes);
  const items = bodyOf(frame, node);
  const written = items.filter((item) => item.node.type === 'type_item');
  const aliases = written.map((item) => facts.declare(Kind.TypeAlias, itemName(frame, item.node) ?? ''));

  const block = facts.declare(Kind.Extension, targetName ?? '');
  block.line = frame.lineOf(node.start);
  block.typeParameters = readGenerics(frame, node);
  block.type = readType(frame, target);
  const isReference = trait && code.slice(trait.end, target.start).includes('&');
  if (isReference) block.flags |= Flag.Indirect;
  const name = targetName ? readPath(frame, nameIn(target), Meaning.Type) : UNKNOWN;
  frame.self = { type: block.type, name, isReference, associated: new Map(aliases.map((each) => [each.name, each])) };
  for (const [position, alias] of aliases.entries()) readAlias(frame, written[position]!.node, alias);
  if (trait) {
    const bindings = aliases.map((alias) => facts.keyword(alias.type, alias.name));
    const traitName = readTypeName(frame, nameIn(trait));
    const base = facts.generic(Op.Instance, traitName, [...readTypeArguments(frame, trait), ...bindings]);
    block.bases = base === UNKNOWN ? undefined : [base];
  }
  const isBlanket = block.typeParameters.some((each) => each.name === targetName);
  const traitName = trait && originalName(frame, trait);
  const of = { name: targetName ?? traitName ?? 'impl', symbol };
  const members = readMembers(frame, items, { of, isPublic: trait && true }, block.typeParameters);
  block.members = [...members, ...aliases];
  // A method that lies apart from its type still belongs to it.
  for (const member of symbol || isBlanket ? [] : members) {
    facts.addSite(SiteKind.TypeReference, member.symbol, member.line, name);
  }
  const value: Expression = facts.declared(block);
  if (file.stubBlocks) listAt(file.stubBlocks, targetName!).push(value);
  else if (targetName && !isBlanket) facts.addToScope(blocksScope(targetName), OWN_BLOCKS, value);
  if (traitName && block.bases && !symbol) facts.addToScope(blocksScope(traitName), FOREIGN_BLOCKS, value);
}

function bodyOf(frame: Frame, node: Node): Item[] {
  return itemsAmong(frame, childOfType(node, 'declaration_list')?.children ?? []);
}

function readMembers(
  outer: Frame,
  items: readonly Item[],
  belonging: Pick<Definition, 'of' | 'isPublic'>,
  generics: readonly Declaration[],
): Declaration[] {
  return items.flatMap(({ node, macro }) => {
    const isFunction = node.type === 'function_item' || node.type === 'function_signature_item';
    const name = isFunction || node.type === 'const_item' ? itemName(outer, node) : undefined;
    if (!name) return [];
    const frame = macro ? outer.with({ isConditional: true }) : outer;
    const member = frame.facts.declare(isFunction ? Kind.Function : Kind.Variable, name);
    const type = isFunction ? 'Method' : 'Property';
    define(frame, member, { node, type, headerEnd: headerEndOf(frame, node), ...belonging });
    if (isFunction) readFunction(frame, node, member, generics);
    else readConstant(frame, node, member);
    return member;
  });
}

/** The path of a type, without its arguments and further bounds. */
function nameIn(type: Node): Node {
  const [first] = type.children;
  return first && (type.type === 'generic_type' || type.type === 'bounded_type') ? nameIn(first) : type;
}

/** What the type is called where it is declared, as far as this file tells. A tuple, say, has no name. */
function originalName(frame: Frame, type: Node): string | undefined {
  const path = nameIn(type);
  if (path.type === 'scoped_type_identifier') return frame.nameOf(path.children.at(-1) ?? path);
  if (path.type !== 'type_identifier' && path.type !== 'primitive_type') return undefined;
  const bound = frame.scope.find(frame.nameOf(path), Meaning.Type);
  return (bound && frame.file.importedPaths.get(bound)?.at(-1)) ?? frame.nameOf(path);
}

import type { SymbolType } from '../../../contracts/graph.ts';
import { Flag, Kind, Note } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readBlockOfMethods, readTrait } from './blocks.ts';
import { readAlias, readDataType } from './data-types.ts';
import { define, isVisible } from './definitions.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readFunction } from './functions.ts';
import { addMember, declareImports, linkImports } from './imports.ts';
import { defineMacro, itemsOfMacro, macroName } from './macros.ts';
import { declareModule, inlineFrame } from './modules.ts';
import { isItem, isType, positionAfter, type Node, type NodeType } from './syntax.ts';
import { readType } from './types.ts';

/** An item, with the macro that it is written in. */
export interface Item {
  node: Node;
  macro?: string;
}

const NAMED: Partial<Record<NodeType, [Kind, SymbolType]>> = {
  function_item: [Kind.Function, 'Function'],
  function_signature_item: [Kind.Function, 'Function'],
  struct_item: [Kind.Class, 'Class'],
  union_item: [Kind.Class, 'Class'],
  enum_item: [Kind.Class, 'Class'],
  trait_item: [Kind.Class, 'Interface'],
  type_item: [Kind.TypeAlias, 'Type'],
  const_item: [Kind.Variable, 'Variable'],
  static_item: [Kind.Variable, 'Variable'],
};

export function readModule(frame: Frame, nodes: readonly Node[]): void {
  const items = itemsAmong(frame, nodes);
  readItems(frame, items, true);
  for (const { node } of items) if (!isItem(node)) readExpression(frame, node);
}

/** The nodes, with the items inside a macro or an `extern` block in its place. */
export function itemsAmong(frame: Frame, nodes: readonly Node[], macro?: string): Item[] {
  return nodes.flatMap((node): Item | Item[] => {
    if (node.type === 'foreign_mod_item') return itemsAmong(frame, node.children.at(-1)?.children ?? [], macro);
    const inner = node.type === 'macro_invocation' && itemsOfMacro(frame, node);
    if (!inner) return { node, macro };
    return itemsAmong(frame.with({ macroDepth: frame.macroDepth + 1 }), inner, macroName(frame, node));
  });
}

/** Items see each other whatever their order, so all names are bound before any body is read. */
export function readItems(frame: Frame, items: readonly Item[], isModule: boolean): void {
  for (const { node } of items) {
    if (node.type === 'mod_item' || node.type === 'extern_crate_declaration') declareModule(frame, node, isModule);
  }
  const imports = items.flatMap(({ node }) => (node.type === 'use_declaration' ? declareImports(frame, node) : []));
  const frameOf = ({ macro }: Item): Frame => (macro ? frame.with({ isConditional: true }) : frame);
  const declarations = items.map((item) => declareItem(frameOf(item), item.node, isModule));
  for (const { node } of items) if (node.type === 'macro_definition') defineMacro(frame, node);
  linkImports(frame, imports, isModule);
  // Structs come last, so that a method gets the plain id when a field has its name.
  for (const isStruct of [false, true]) {
    for (const [position, item] of items.entries()) {
      if (isStruct === (item.node.type === 'struct_item')) readItem(frameOf(item), item, declarations[position]);
    }
  }
}

/** The name that an item declares. */
export function itemName(frame: Frame, node: Node): string | undefined {
  const name = node.children.find(({ type }) => type === 'identifier' || type === 'type_identifier');
  return name && frame.nameOf(name);
}

/** Its signature ends where its body or its value starts. */
export function headerEndOf({ code }: Frame, node: Node): number {
  const last = node.children.at(-1);
  if (last?.type === 'block' && node.type === 'function_item') return last.start;
  const isValued = node.type === 'const_item' || node.type === 'static_item';
  const end = code.slice(node.start, node.end).search(isValued ? /\s=|;$/ : /\{|;$/);
  return end < 0 ? node.end : node.start + end;
}

export function readConstant(frame: Frame, node: Node, declaration: Declaration): void {
  const inner = frame.inside(declaration.symbol ?? frame.owner);
  declaration.flags |= Flag.Static;
  declaration.type = readType(inner, node.children.find(isType));
  const value = node.children[positionAfter(frame.code, node, '=')];
  if (value) frame.facts.note(Note.Held, declaration, readExpression(inner, value));
}

function declareItem(frame: Frame, node: Node, isModule: boolean): Declaration | undefined {
  const { facts, scope } = frame;
  const [kind, type] = NAMED[node.type] ?? [];
  const name = type && itemName(frame, node);
  if (!name) return undefined;
  if (name === '_') return facts.declare(kind!, name);
  const declaration = facts.declare(kind!, name, scope);
  define(frame, declaration, { node, type, headerEnd: headerEndOf(frame, node) });
  if (isModule) addMember(frame, name, facts.declared(declaration), isVisible(frame, node));
  return declaration;
}

function readItem(frame: Frame, { node, macro }: Item, declaration: Declaration | undefined): void {
  if (node.type === 'impl_item') return readBlockOfMethods(frame, node);
  if (node.type === 'mod_item') {
    const body = childOfType(node, 'declaration_list');
    if (body) readModule(inlineFrame(frame, node, itemName(frame, node) ?? ''), body.children);
  }
  if (!declaration) return;
  // An item does not see the `Self` around it.
  const outer = frame.self ? frame.with({ self: undefined }) : frame;
  if (declaration.kind === Kind.Function) readFunction(outer, node, declaration);
  else if (declaration.kind === Kind.TypeAlias) readAlias(outer, node, declaration);
  else if (node.type === 'trait_item') readTrait(outer, node, declaration);
  else if (declaration.kind === Kind.Class) readDataType(outer, node, declaration);
  else {
    readConstant(outer, node, declaration);
    if (macro?.endsWith('_local')) declaration.type = frame.facts.builtin('LocalKey', [declaration.type]);
  }
}

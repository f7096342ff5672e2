import { Kind, Meaning, UNKNOWN, type Expression } from '../facts/model.ts';
import type { SymbolDetails } from '../facts/outline.ts';
import type { Declaration } from '../facts/scope.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import { readType, readTypeParameters, readTypes, unwrapped } from './annotations.ts';
import { describeVariable } from './assignments.ts';
import { readExpression } from './expressions.ts';
import { Frame } from './frame.ts';
import { addSymbol, bindName, standardName } from './names.ts';
import { isClassName, pathOf, type Node } from './syntax.ts';

const TYPE_VARIABLES = new Set(['TypeVar', 'ParamSpec', 'TypeVarTuple']);
const BUILTIN_TYPES = /^(list|dict|set|frozenset|tuple|type|str|bytes|int|float|bool)$/;

/** Reads an assignment that defines a type variable or a type alias, and tells whether it was one. */
export function readTypeDefinition(
  frame: Frame,
  details: SymbolDetails,
  annotation: Node | undefined,
  source: Node,
): boolean {
  if (frame.kind === 'function') return false;
  const form = source.type === 'call' ? standardName(frame, source.children[0]) : '';
  const [, , ...items] = source.children;
  if (TYPE_VARIABLES.has(form)) {
    define(frame, Kind.TypeParameter, details, () => readBound(frame, items));
  } else if (form === 'TypeAliasType') {
    define(frame, Kind.TypeAlias, details, () => readType(frame, items[0]));
  } else if (annotation ? standardName(frame, annotation) === 'TypeAlias' : isTypeExpression(frame, source)) {
    const alias = define(frame, Kind.TypeAlias, details, () => readType(frame, source));
    alias.typeParameters = typeVariablesIn(frame, source);
  } else {
    return false;
  }
  return true;
}

/** `type Name[T] = ...` */
export function readTypeStatement(frame: Frame, statement: Node): void {
  const [left, right] = statement.children.map(unwrapped);
  const [name, parameters] = left?.type === 'generic_type' ? left.children : [left];
  // The grammar also takes `type(x).name = value` for one.
  if (name?.type !== 'identifier' || frame.text[statement.start + 'type'.length] === '(') {
    readExpression(frame, right);
    return;
  }
  const inner = new Frame(frame.file, 'function', frame);
  const declaration = bindName(frame, Kind.TypeAlias, textOf(frame.text, name));
  const details = describeVariable(frame, declaration.name, statement);
  inner.owner = declaration.symbol = addSymbol(frame, { ...details, type: 'Type' });
  declaration.typeParameters = readTypeParameters(inner, parameters);
  declaration.type = readType(inner, right);
}

function define(frame: Frame, kind: Kind, details: SymbolDetails, read: () => Expression): Declaration {
  const { owner } = frame;
  const declaration = bindName(frame, kind, details.name);
  frame.owner = declaration.symbol = addSymbol(frame, { ...details, type: 'Type' });
  declaration.type = read();
  frame.owner = owner;
  return declaration;
}

/** In order of appearance, with the imports that may be some. The text is searched, because a part of it may be quoted. */
function typeVariablesIn(frame: Frame, source: Node): Declaration[] {
  const names = new Set(textOf(frame.text, source).match(/\w+/g));
  return [...names]
    .flatMap((name) => frame.scope.find(name, Meaning.Type) ?? [])
    .filter(({ kind }) => kind === Kind.TypeParameter || kind === Kind.Import);
}

function readBound(frame: Frame, items: readonly Node[]): Expression {
  const bounds = items.flatMap((item) => {
    if (item.type !== 'keyword_argument') return [item];
    return pathOf(frame.text, item.children[0]) === 'bound' ? item.children.slice(1) : [];
  });
  return bounds.length > 0 ? frame.facts.union(readTypes(frame, bounds)) : UNKNOWN;
}

/** `Optional[A]`, `list[A]`, `Box[A]` or `A | None`; not `table[key]` or `READ | WRITE`. */
function isTypeExpression(frame: Frame, node: Node): boolean {
  const [first, second] = node.children;
  if (!first || !second) return false;
  const isType = (part: Node): boolean =>
    part.type === 'none' ||
    isClassName(frame.text, part) ||
    BUILTIN_TYPES.test(standardName(frame, part)) ||
    isTypeExpression(frame, part);
  if (node.type === 'binary_operator') {
    return frame.text.slice(first.end, second.start).includes('|') && isType(second) && isType(first);
  }
  if (node.type !== 'subscript' || !isType(first)) return false;
  return standardName(frame, first) !== '' || isType(second);
}

import type * as ast from 'oxc-parser';
import type { SymbolType } from '../../../contracts/graph.ts';
import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { Kind, Note, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration, Scope } from '../../facts/scope.ts';
import { documentedType, tagsBefore } from '../jsdoc/annotations.ts';
import { readClass } from './classes.ts';
import { readExpression, readReference } from './expressions.ts';
import { readFunction } from './functions.ts';
import type { Reader, Receiver } from './reader.ts';
import { finalValue, isFunction, isNullish, isReference, pathOf, unwrap } from './syntax.ts';
import { readType } from './types.ts';

/** A value this short is part of the signature. */
const LONGEST_SHOWN_VALUE = 80;

/** Anything that gives a name to a value: a variable, a field, a member of an object, an assignment, an export. */
interface Definition {
  name: string;
  span: ast.Span;
  headStart?: number;
  value: ast.Expression | null;
  annotation?: ast.TSTypeAnnotation | null;
  /** The type that the surroundings expect of the value. */
  context?: Expression;
  parent: OutlineSymbol | undefined;
  /** The scope or the declaration that the name belongs to. */
  home: object;
  /** Where the name is bound, if it is no member. */
  scope?: Scope;
  isMember: boolean;
  /** Functions and classes always get a symbol, and other values only when this is set. */
  showsData: boolean;
  exported?: boolean;
  /** What `this` is, should the value be a function. */
  receiver?: Receiver;
}

export function define(reader: Reader, definition: Definition): Declaration {
  const { name, value, annotation, scope } = definition;
  const tags = tagsBefore(reader, definition.span.start);
  const isTyped = Boolean(annotation) || Boolean(tags?.some((tag) => tag.name === 'type'));
  const symbol = addSymbol(reader, definition);

  if (value?.type === 'ClassExpression' && !isTyped) {
    const declaration = reader.declareValue(Kind.Class, name, scope);
    declaration.symbol = symbol;
    readClass(reader, value, declaration, tags);
    return declaration;
  }

  const isPlainFunction = value !== null && isFunction(value) && !isTyped;
  const declaration = reader.declareValue(isPlainFunction ? Kind.Function : Kind.Variable, name, scope);
  declaration.symbol = symbol;
  if (isTyped) {
    declaration.type = reader.inside(symbol, () =>
      annotation ? readType(reader, annotation.typeAnnotation) : documentedType(reader, tags, 'type'),
    );
  }
  if (!value) {
    if (!isTyped) reader.assignedValues.set(declaration, []);
    return declaration;
  }

  const context = isTyped ? declaration.type : (definition.context ?? UNKNOWN);
  const { parent, owner } = reader;
  if (symbol) reader.parent = symbol;
  if (symbol && symbol.type !== 'Property') reader.owner = symbol;
  if (isFunction(value)) {
    const body = isPlainFunction ? declaration : reader.facts.declare(Kind.Function, name);
    body.symbol = symbol;
    readFunction(reader, value, body, { context, tags, receiver: definition.receiver });
    if (!isPlainFunction) reader.facts.note(Note.Held, declaration, reader.facts.declared(body));
  } else {
    const result = readValue(reader, value, declaration, context, definition);
    if (isTyped) reader.facts.note(Note.Held, declaration, result);
    else settle(reader, declaration, value, result);
  }
  reader.parent = parent;
  reader.owner = owner;
  return declaration;
}

function addSymbol(reader: Reader, definition: Definition): OutlineSymbol | undefined {
  const { value, isMember } = definition;
  const core = value && finalValue(value);
  let type: SymbolType = isMember ? 'Property' : 'Variable';
  let headEnd = definition.span.end;
  if (core && isFunction(core)) {
    type = isMember ? 'Method' : 'Function';
    headEnd = core.body!.start;
  } else if (core?.type === 'ClassExpression') {
    type = 'Class';
    headEnd = core.body.start;
  } else if (!definition.showsData) {
    return undefined;
  } else if (value) {
    const isShort = value.end - value.start <= LONGEST_SHOWN_VALUE;
    headEnd = isShort && reader.lineAt(value.start) === reader.lineAt(value.end) ? value.end : value.start;
  }
  const { name, span, headStart, exported } = definition;
  const symbol = { name, type, span, headStart, headEnd, exported, value };
  return reader.addSymbol(definition.parent, definition.home, symbol);
}

function readValue(
  reader: Reader,
  value: ast.Expression,
  declaration: Declaration,
  context: Expression,
  { isMember }: Definition,
): Expression {
  const { symbol } = declaration;
  if (symbol && value === unwrap(value) && isReference(value)) {
    const target = readReference(reader, value);
    reader.facts.addSite(SiteKind.Alias, symbol, reader.lineAt(value.end - 1), target);
    return target;
  }
  const literal = objectLiteralIn(value);
  if (!literal) return readExpression(reader, value, context);
  const object = reader.facts.declare(Kind.Object, '');
  // TypeScript lets assignments add members to functions alone.
  if (reader.isJavaScript) reader.containers.set(declaration, object);
  const naming = { object, shows: !symbol || reader.frame ? 'functions' : isMember ? 'calls' : 'all' } as const;
  reader.namedObjects.set(literal, naming);
  return readExpression(reader, value, context);
}

/** Sees through casts and `Object.freeze`, after which the members are still those of the name. */
function objectLiteralIn(value: ast.Expression): ast.ObjectExpression | undefined {
  const core = unwrap(value);
  if (core.type === 'ObjectExpression') return core;
  if (core.type !== 'CallExpression' || pathOf(core.callee) !== 'Object.freeze') return undefined;
  const [argument] = core.arguments;
  return argument && argument.type !== 'SpreadElement' ? objectLiteralIn(argument) : undefined;
}

/** A name that starts as null or as an empty array gets its type from what is put into it later. */
function settle(reader: Reader, declaration: Declaration, value: ast.Expression, result: Expression): void {
  declaration.value = result;
  if (isNullish(value)) reader.assignedValues.set(declaration, []);
  else if (value.type === 'ArrayExpression' && !value.elements.length) reader.pushedValues.set(declaration, []);
}

/** Gives those names their types, once every assignment has been seen. */
export function finishDefinitions({ facts, assignedValues, pushedValues }: Reader): void {
  for (const [declaration, values] of assignedValues) {
    // With nothing in it, the union never reads as another name for its one value.
    declaration.value = values.length ? facts.union([...values, facts.nothing]) : UNKNOWN;
  }
  for (const [declaration, values] of pushedValues) {
    if (values.length) declaration.value = facts.builtin('Array', [facts.union(values)]);
  }
}

import type * as ast from 'oxc-parser';
import { Flag, Kind, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { tagsBefore } from '../jsdoc/annotations.ts';
import { INDEX_MEMBER } from '../members.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import { readFunction } from './functions.ts';
import type { ObjectNaming, Reader, Receiver } from './reader.ts';
import { isFunction, isReference, isRequired, keyName, pathOf, unwrap, usesContext } from './syntax.ts';

/** An object with more members than this is a table, and its data gets no symbols. */
const MOST_SHOWN_MEMBERS = 100;
/** How many values of an array decide its element type. */
const SAMPLED_VALUES = 24;
const LONGEST_TUPLE = 8;
/** A longer array is data. */
const LONGEST_SEQUENCE = 200;

export function readObject(reader: Reader, node: ast.ObjectExpression, context: Expression): Expression {
  const { facts } = reader;
  const naming = reader.namedObjects.get(node) ?? { object: facts.declare(Kind.Object, ''), shows: 'functions' };
  if (naming.shows === 'all' && node.properties.length > MOST_SHOWN_MEMBERS) naming.shows = 'calls';
  const { object } = naming;
  const own = facts.declared(object);
  const spreads: Expression[] = [];
  const setters: Declaration[] = [];
  let receiver: Receiver | undefined;
  let leadingSpreads = 0;

  for (const property of node.properties) {
    if (property.type === 'SpreadElement') {
      spreads.unshift(readExpression(reader, property.argument, context));
      if (!object.members) leadingSpreads++;
      continue;
    }
    const name = keyName(property.key, property.computed);
    if (property.computed) readExpression(reader, property.key as ast.Expression);
    if (name === undefined) {
      readExpression(reader, property.value, context && facts.call(Op.Call, facts.member(context, INDEX_MEMBER)));
      continue;
    }
    if (property.value.type === 'FunctionExpression') receiver ??= receiverOf(reader, object, context);
    if (property.kind !== 'init') {
      const accessor = readAccessor(reader, property, name, object, receiver!);
      if (property.kind === 'get') reader.addMember(object, accessor, property.start);
      else setters.push(accessor);
      continue;
    }
    if (naming.isModule && property.value.type === 'Identifier') reader.exportedNames.add(property.value.name);
    const member = define(reader, {
      name,
      span: property,
      value: property.value,
      context: context && usesContext(property.value) ? facts.member(context, name) : UNKNOWN,
      parent: reader.parent,
      home: object,
      isMember: !naming.isModule,
      showsData: showsData(unwrap(property.value), naming),
      exported: naming.isModule,
      receiver,
    });
    reader.addMember(object, member, property.start);
  }
  addSetters(object, setters);
  if (!spreads.length) return own;
  spreads.splice(spreads.length - leadingSpreads, 0, own);
  return facts.group(Op.Intersection, spreads);
}

/** In a method, `this` has the type that is expected of the object, if there is one. */
function receiverOf({ facts }: Reader, object: Declaration, context: Expression): Receiver {
  if (object.kind !== Kind.Object) return { value: facts.receiver(Op.This, object), owner: object };
  const own = facts.receiver(Op.This, object);
  return { value: context ? facts.group(Op.Intersection, [context, own]) : own };
}

function showsData(value: ast.Expression, { shows }: ObjectNaming): boolean {
  const isBound = value.type === 'CallExpression' && pathOf(value.callee)?.endsWith('.bind');
  if (shows === 'functions') return Boolean(isBound);
  // Such a member only passes a name along, so uses of it lead to what it names.
  if (isReference(value) || isRequired(value)) return false;
  if (shows === 'all' || value.type === 'CallExpression') return true;
  return (
    value.type === 'ObjectExpression' &&
    value.properties.some((property) => property.type === 'Property' && isFunction(property.value))
  );
}

function readAccessor(
  reader: Reader,
  property: ast.ObjectPropertyKind & { type: 'Property' },
  name: string,
  object: Declaration,
  receiver: Receiver,
): Declaration {
  const value = property.value as ast.Function;
  const accessor = reader.facts.declare(Kind.Function, name);
  accessor.flags = Flag.Getter;
  const headEnd = value.body?.start;
  accessor.symbol = reader.addSymbol(reader.parent, object, { name, type: 'Property', span: property, headEnd });
  const tags = tagsBefore(reader, property.start);
  reader.inside(accessor.symbol, () => readFunction(reader, value, accessor, { receiver, tags }));
  return accessor;
}

/** A setter describes its property only where there is no getter. */
export function addSetters(owner: Declaration, setters: readonly Declaration[]): void {
  for (const setter of setters) {
    if (owner.members?.some(({ name }) => name === setter.name)) continue;
    setter.type = setter.parameters?.[0]?.type ?? UNKNOWN;
    setter.value = UNKNOWN;
    setter.line = setter.symbol?.start ?? 0;
    (owner.members ??= []).push(setter);
  }
}

export function readArray(reader: Reader, node: ast.ArrayExpression, context: Expression): Expression {
  const { facts } = reader;
  const values: Expression[] = [];
  const items: Expression[] = [];
  let isTuple = node.elements.length > 1 && node.elements.length <= LONGEST_TUPLE;
  for (const [position, element] of node.elements.entries()) {
    let value = facts.nothing;
    if (element?.type === 'SpreadElement') {
      isTuple = false;
      const spread = readExpression(reader, element.argument);
      items.push(facts.wrap(Op.Spread, spread));
      value = facts.wrap(Op.Element, spread);
    } else if (element) {
      const expected = context && usesContext(element) && facts.pair(Op.Index, context, facts.integer(position));
      value = readExpression(reader, element, expected || UNKNOWN);
      items.push(value);
    }
    if (position < SAMPLED_VALUES) values.push(value);
  }
  if (isTuple) return facts.group(Op.Tuple, values);
  const sequence = items.length <= LONGEST_SEQUENCE ? facts.group(Op.Sequence, items) : UNKNOWN;
  return facts.valued(facts.builtin('Array', [facts.union(values)]), sequence);
}

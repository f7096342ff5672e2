import { Flag, Kind, Note, Op } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readAnnotations } from './annotations.ts';
import { readArguments } from './calls.ts';
import { readAnonymousClass } from './classes.ts';
import { define } from './definitions.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { isParameter, parameterName } from './methods.ts';
import { childOfType, isType, textOf, type Node } from './syntax.ts';
import { arrayOf, readType, withBrackets } from './types.ts';

/** A field, an enum constant or a record component. */
export interface Field {
  readonly declaration: Declaration;
  /** The whole statement, which may declare several. */
  readonly node: Node;
  readonly name: Node;
  readonly initialiser: Node | undefined;
}

const LONGEST_VALUE_IN_SIGNATURE = 80;

/** Puts the fields of one member in scope. Any other member has none. */
export function declareFields(frame: Frame, node: Node): Field[] {
  const field = (name: Node | undefined, initialiser?: Node): Field[] =>
    name ? [{ declaration: frame.declare(Kind.Variable, textOf(frame.text, name)), node, name, initialiser }] : [];
  if (isParameter(node)) return field(parameterName(node));
  if (node.type === 'enum_constant') return field(childOfType(node, 'identifier'));
  if (node.type !== 'field_declaration' && node.type !== 'constant_declaration') return [];
  return node.children.flatMap(({ type, children }) =>
    type === 'variable_declarator' ? field(children[0], children[1]) : [],
  );
}

export function readFields(outer: Frame, node: Node, fields: readonly Field[]): void {
  const { facts } = outer;
  const enclosing = outer.enclosingClass!;
  const isConstant = node.type === 'enum_constant';
  for (const { declaration, name, initialiser } of fields) {
    const frame = outer.inner();
    const showsValue =
      initialiser?.type.endsWith('_literal') && initialiser.end - name.end < LONGEST_VALUE_IN_SIGNATURE;
    frame.owner = define(outer, declaration, {
      node,
      name: declaration.name,
      type: 'Property',
      headerEnd: showsValue ? initialiser!.end : name.end,
      home: enclosing,
      isPublic: enclosing.isInterface || isConstant || isParameter(node),
    });
    const injected = readAnnotations(frame, node, declaration);
    if (isConstant) readEnumConstant(frame, node, declaration, name);
    else {
      const type = readType(frame, node.children.find(isType));
      declaration.type = node.type === 'spread_parameter' ? arrayOf(frame, type) : withBrackets(frame, type, name);
      const value = readExpression(frame, initialiser, declaration.type);
      if (injected || value) facts.note(Note.Held, declaration, injected || value);
    }
  }
}

function readEnumConstant(frame: Frame, node: Node, constant: Declaration, name: Node): void {
  const { facts } = frame;
  const owner = facts.declared(frame.enclosingClass!.declaration);
  const body = childOfType(node, 'class_body');
  const items = node.children.filter((child) => child.start > name.start && child !== body);
  constant.flags |= Flag.Static;
  constant.type = facts.generic(Op.Instance, owner);
  if (items.length) readArguments(frame, facts.call(Op.New, owner), name, items);
  if (body) readAnonymousClass(frame, body, constant.type);
}

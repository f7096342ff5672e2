import { Kind, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { ARRAY } from '../names.ts';
import type { Frame } from './frame.ts';
import { childOfType, isType, namesIn, nextToken, textOf, type Node } from './syntax.ts';

/** A primitive is taken for its box, since either converts to the other. */
const BOXES: Readonly<Record<string, string>> = {
  boolean: 'Boolean',
  byte: 'Byte',
  char: 'Character',
  double: 'Double',
  float: 'Float',
  int: 'Integer',
  long: 'Long',
  short: 'Short',
};

export function readType(frame: Frame, node: Node | undefined, kind = SiteKind.TypeReference): Expression {
  const { facts, text } = frame;
  if (!node) return UNKNOWN;
  switch (node.type) {
    case 'void_type':
      return facts.nothing;
    case 'integral_type':
    case 'floating_point_type':
    case 'boolean_type':
      return frame.builtin(BOXES[textOf(text, node)]!);
    case 'wildcard':
      return readType(frame, node.children.find(isType));
    case 'array_type': {
      const [element] = node.children;
      const dimensions = text.slice(element?.end ?? node.end, node.end).split('[').length - 1;
      return arrayOf(frame, readType(frame, element), dimensions);
    }
    case 'generic_type':
      return facts.generic(Op.Instance, readTypeName(frame, node, kind), readTypeArguments(frame, node));
    default: {
      if (node.end - node.start === 6 && text.startsWith('String', node.start)) return frame.builtin('String');
      const name = readTypeName(frame, node, kind);
      return frame.shared(`instance ${name}`, () => facts.generic(Op.Instance, name));
    }
  }
}

/** The class that a type names, without its type arguments. */
export function readTypeName(frame: Frame, node: Node, kind: SiteKind): Expression {
  const { text } = frame;
  const [head] = node.children;
  if (node.type === 'generic_type') return head ? readTypeName(frame, head, kind) : UNKNOWN;
  const last = node.children.at(-1) ?? node;
  const name = head
    ? (readQualifiedName(frame, node, /^\p{Lu}/u) ??
      frame.facts.member(readTypeName(frame, head, SiteKind.TypeReference), textOf(text, last)))
    : frame.lookUp('type', textOf(text, node));
  frame.addSite(kind, last, name);
  return name;
}

/** `com.acme.Name`, where `typeName` must match the last name, and only that one starts in upper case. */
export function readQualifiedName(frame: Frame, node: Node, typeName: RegExp): Expression | undefined {
  const { facts, text } = frame;
  const name = textOf(text, node.children.at(-1)!);
  if (!typeName.test(name)) return undefined;
  const path = namesIn(node.children[0]!)?.map((part) => textOf(text, part));
  if (!path?.every((part) => /^\p{Ll}/u.test(part))) return undefined;
  if (node.type === 'field_access' && frame.variable(path[0]!)) return undefined;
  const packageName = path.join('.');
  return frame.shared(`${packageName}.${name}`, () =>
    facts.member(facts.module(Op.Module, facts.addImport(packageName, frame.lineOf(node))), name),
  );
}

/** A `?` at the end is left out, so that its parameter's own bound applies. */
export function readTypeArguments(frame: Frame, generic: Node): Expression[] {
  const types = generic.children.flatMap((child, index) => (index > 0 && isType(child) ? readType(frame, child) : []));
  while (types.at(-1) === UNKNOWN) types.pop();
  return types;
}

export function readTypeParameters(frame: Frame, owner: Node): Declaration[] | undefined {
  if (!childOfType(owner, 'type_parameter')) return undefined;
  const lists = owner.children.flatMap(({ type, children }) =>
    type === 'type_parameter' && children.some(isType) ? [children.filter(isType)] : [],
  );
  const declarations = lists.map(([name]) => frame.declare(Kind.TypeParameter, textOf(frame.text, name!)));
  lists.forEach((list, index) => {
    const bounds = list.slice(1).map((bound) => readType(frame, bound));
    declarations[index]!.type = bounds.length > 1 ? frame.facts.group(Op.Intersection, bounds) : (bounds[0] ?? UNKNOWN);
  });
  return declarations;
}

export function arrayOf(frame: Frame, element: Expression, dimensions = 1): Expression {
  return dimensions < 1 ? element : arrayOf(frame, frame.facts.builtin(ARRAY, [element]), dimensions - 1);
}

/** The type of a variable whose name may be followed by brackets: `int table[][]`. */
export function withBrackets(frame: Frame, type: Expression, name: Node): Expression {
  const { text } = frame;
  let dimensions = 0;
  for (let at = nextToken(text, name.end); text[at] === '['; at = nextToken(text, nextToken(text, at + 1) + 1)) {
    dimensions++;
  }
  return arrayOf(frame, type, dimensions);
}

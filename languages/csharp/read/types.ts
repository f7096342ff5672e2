import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { Scope, type Declaration } from '../../facts/scope.ts';
import { textOf } from '../../tree-sitter/tokens.ts';
import { ARRAY, Asks, withArity } from '../names.ts';
import type { Frame } from './frame.ts';
import { lastNameOf, nameIn, partsOf, type Node } from './syntax.ts';

// prettier-ignore
const PREDEFINED: Readonly<Record<string, string>> = {
  bool: 'Boolean', byte: 'Byte', char: 'Char', decimal: 'Decimal', double: 'Double', float: 'Single', int: 'Int32',
  long: 'Int64', nint: 'Int64', nuint: 'UInt64', object: 'Object', sbyte: 'SByte', short: 'Int16', string: 'String',
  uint: 'UInt32', ulong: 'UInt64', ushort: 'UInt16',
};
/** To a caller, these are their type argument. */
const TRANSPARENT = /^(?:Expression|Nullable)\$1$/;
const STUBBED_NAMESPACE =
  /^(?:global::)?System(?:\.(?:Collections(?:\.\w+)?|Linq|IO|Text|Threading(?:\.Tasks)?|Net\.Http))?$/;

/** Unknown for `var` and `dynamic`. `T?` is taken for `T`. */
export function readType(frame: Frame, node: Node | undefined, kind = SiteKind.TypeReference): Expression {
  const { facts, text } = frame;
  switch (node?.type) {
    case 'predefined_type': {
      const name = PREDEFINED[textOf(text, node)];
      return name ? frame.builtin(name) : facts.nothing;
    }
    case 'array_type':
      return arrayOf(frame, readType(frame, node.children[0]));
    case 'tuple_type':
      return tupleOf(
        frame,
        node.children.map(({ children: [type, name] }) => [nameIn(text, name), readType(frame, type)]),
      );
    case 'identifier': {
      if (/^(?:dynamic|var)$/.test(textOf(text, node))) return UNKNOWN;
      const name = readTypeName(frame, node, kind);
      return frame.shared(`instance ${name}`, () => facts.generic(Op.Instance, name));
    }
    case 'generic_name':
    case 'qualified_name':
    case 'alias_qualified_name': {
      const typeArguments = readTypeArguments(frame, node);
      if (node.type === 'generic_name' && TRANSPARENT.test(simpleKey(text, node))) return typeArguments[0] ?? UNKNOWN;
      return facts.generic(Op.Instance, readTypeName(frame, node, kind), typeArguments);
    }
    default:
      return UNKNOWN;
  }
}

/** The type or namespace that a name means, without its type arguments. `suffix` is added to its last part. */
export function readTypeName(frame: Frame, node: Node, kind: SiteKind | undefined, suffix = ''): Expression {
  const { facts, text } = frame;
  const [qualifier, last] = node.children;
  let name: Expression;
  if (node.type === 'identifier' || node.type === 'generic_name')
    name = typeNamed(frame, simpleKey(text, node, suffix));
  else if (!qualifier || !last) return UNKNOWN;
  else if (node.type === 'alias_qualified_name') {
    name = nameAmong(frame, [`${Asks.Types} `, `${Asks.Namespaces} `], simpleKey(text, last, suffix));
  } else {
    const key = simpleKey(text, last, suffix);
    readTypeArguments(frame, qualifier);
    name = platformType(frame, qualifier, key) ?? facts.member(readQualifier(frame, qualifier, kind), key);
  }
  if (kind !== undefined) frame.addSite(kind, lastNameOf(node), name);
  return name;
}

/** `System.Collections.Generic.List<T>`, whose qualifier leads to no module. */
export function platformType(frame: Frame, qualifier: Node, key: string): Expression | undefined {
  const { text } = frame;
  if (!text.startsWith('System', qualifier.start) && !text.startsWith('global', qualifier.start)) return undefined;
  if (!STUBBED_NAMESPACE.test(textOf(text, qualifier))) return undefined;
  const namespace = dottedName(text, qualifier);
  if (frame.variable(namespace.split('.')[0]!)) return undefined;
  return nameAmong(frame, [`${Asks.Types} ${namespace}`, `${Asks.Namespaces} ${namespace}`], key);
}

/** Those of the last part of a name. */
export function readTypeArguments(frame: Frame, node: Node): Expression[] {
  const last = node.type === 'generic_name' ? node : node.children.at(-1);
  return last?.type === 'generic_name' ? last.children.slice(1).map((each) => readType(frame, each)) : [];
}

export function readTypeParameters(frame: Frame, { children }: Node): Declaration[] | undefined {
  const { text, facts } = frame;
  const nodes = children.filter(({ type }) => type === 'type_parameter');
  if (!nodes.length) return undefined;
  const declarations = nodes.map((node) => frame.declare(Kind.TypeParameter, nameIn(text, partsOf(node)[0])));
  for (const clause of children) {
    if (clause.type !== 'type_parameter_constraints_clause') continue;
    const [name, ...constraints] = clause.children;
    const bounds = constraints.map((each) => readType(frame, each));
    const constrained = declarations.find((each) => each.name === nameIn(text, name));
    if (constrained)
      constrained.type = bounds.length > 1 ? facts.group(Op.Intersection, bounds) : (bounds[0] ?? UNKNOWN);
  }
  return declarations;
}

/** What scopes call the type that an identifier or a generic name means. `typeof(Map<,>)` has no arguments to count. */
export function simpleKey(text: string, node: Node, suffix = ''): string {
  if (node.type !== 'generic_name') return nameIn(text, node) + suffix;
  const arity = node.children.length - 1 || textOf(text, node).split(',').length;
  return withArity(nameIn(text, node.children[0]) + suffix, arity);
}

export function dottedName(text: string, node: Node): string {
  return textOf(text, node).replace(/^\w+\s*::|<[^]*|\/\*[^]*?\*\/|[\s@]/g, '');
}

export function arrayOf(frame: Frame, element: Expression): Expression {
  return frame.facts.builtin(ARRAY, [element]);
}

/** Its items go by their names and by their positions. */
export function tupleOf(frame: Frame, items: readonly [name: string, type: Expression][]): Expression {
  return objectOf(frame, [
    ...items.filter(([name]) => name),
    ...items.map(([, type], position): [string, Expression] => [itemName(position), type]),
  ]);
}

export function objectOf({ facts }: Frame, members: readonly [name: string, type: Expression][]): Expression {
  const object = facts.declare(Kind.Object, '');
  object.members = members.map(([name, type]) => Object.assign(facts.declare(Kind.Variable, name), { type }));
  return facts.declared(object);
}

/** The member that deconstruction takes at a position. */
export function itemName(position: number): string {
  return `Item${position + 1}`;
}

/** One without a line, which makes no edge. */
export function moduleOf(frame: Frame, specifier: string): Expression {
  return frame.shared(`module ${specifier}`, () => frame.facts.module(Op.Module, frame.facts.addImport(specifier, 0)));
}

/** In `Color Color { get; }` the type is no member, so the class's ancestors need no search. */
function typeNamed(frame: Frame, key: string): Expression {
  const around = frame.enclosingClass?.frame;
  return (around?.parent && around.variable(key) ? around.parent : frame).lookUp('type', key);
}

function readQualifier(frame: Frame, qualifier: Node, kind: SiteKind | undefined): Expression {
  return readTypeName(frame, qualifier, kind === undefined ? undefined : SiteKind.TypeReference);
}

function nameAmong(frame: Frame, specifiers: readonly string[], key: string): Expression {
  return frame.shared(`${specifiers[0]} ${key}`, () => {
    const scope = new Scope();
    for (const specifier of [Asks.Platform, ...specifiers]) scope.open(moduleOf(frame, specifier));
    return frame.facts.name(scope, key, Meaning.Type);
  });
}

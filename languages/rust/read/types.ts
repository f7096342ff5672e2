import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { once } from '../../tree-sitter/frame.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import type { Frame } from './frame.ts';
import { linkPath, readPath } from './paths.ts';
import { childrenOf, isType, type Node } from './syntax.ts';

const PRIMITIVE = /^(?:[iu](?:8|16|32|64|128|size)|f32|f64|bool|char|str)$/;
/** Bounds that bring no methods. */
const MARKER = /^(?:Send|Sync|Sized|Unpin|Copy)$/;
const COLLECTION = /(?:Vec|Set|Deque|Heap|List)$/;

/** A reference is its target, and `impl Trait` and `dyn Trait` are the trait. `element` is what a `_` in it holds. */
export function readType(frame: Frame, node: Node | undefined, element = UNKNOWN): Expression {
  if (!node) return UNKNOWN;
  const { facts } = frame;
  const [first] = node.children;
  switch (node.type) {
    case 'primitive_type':
      return primitiveType(frame, frame.nameOf(node));
    case 'unit_type':
    case 'never_type':
      return facts.nothing;
    case 'type_identifier':
    case 'scoped_type_identifier':
    case 'scoped_identifier': {
      const written = frame.nameOf(node);
      if (written === '_') return element;
      if (written === 'Self') return frame.self?.type ?? UNKNOWN;
      const associated = written.startsWith('Self::') && frame.self?.associated.get(written.slice('Self::'.length));
      return facts.generic(Op.Instance, associated ? facts.declared(associated) : readTypeName(frame, node));
    }
    case 'generic_type':
    case 'generic_type_with_turbofish':
      return first
        ? facts.generic(Op.Instance, readTypeName(frame, first), readTypeArguments(frame, node, element))
        : UNKNOWN;
    case 'array_type':
      return facts.builtin('Slice', [readType(frame, first)]);
    case 'pointer_type':
      return facts.builtin('RawPointer', [readType(frame, first)]);
    case 'tuple_type':
      return facts.group(
        Op.Tuple,
        node.children.map((each) => readType(frame, each)),
      );
    case 'bounded_type':
    case 'trait_bounds':
      return allOf(frame, readBounds(frame, node));
    case 'function_type':
      return readFunctionType(frame, node);
    default:
      return UNKNOWN;
  }
}

export function readTypeName(frame: Frame, node: Node, kind = SiteKind.TypeReference): Expression {
  const name = readPath(frame, node, Meaning.Type);
  linkPath(frame, kind, node, name);
  return name;
}

export function readTypeArguments(frame: Frame, node: Node, element = UNKNOWN): Expression[] {
  const written = childOfType(node, 'type_arguments')?.children.filter(({ type }) => type !== 'lifetime') ?? [];
  const held = element === UNKNOWN || !written.length ? [] : heldBy(frame, frame.nameOf(node.children[0]!), element);
  return written.map((argument, position) => {
    if (argument.type !== 'type_binding' || !argument.children.length) return readType(frame, argument, held[position]);
    return frame.facts.keyword(readType(frame, argument.children.at(-1)), frame.nameOf(argument.children[0]!));
  });
}

export function primitiveType({ file, facts }: Frame, name: string): Expression {
  if (!PRIMITIVE.test(name)) return UNKNOWN;
  return once(file, name, () => facts.builtin(name === 'str' ? 'String' : `Primitive_${name}`));
}

/** Binds an item's type parameters in the frame's scope, each with its bounds from the list and from `where`. */
export function readGenerics(frame: Frame, item: Node): Declaration[] {
  const written = (childOfType(item, 'type_parameters')?.children ?? []).filter(
    ({ type, children }) => (type === 'type_parameter' || type === 'const_parameter') && children.length,
  );
  const predicates = childrenOf(item, 'where_predicate');
  const declarations = written.map(({ type, children }) => {
    const name = frame.nameOf(children[0]!);
    if (type === 'const_parameter') frame.facts.declare(Kind.Variable, name, frame.scope);
    return frame.facts.declare(Kind.TypeParameter, name, frame.scope);
  });
  const bounds = written.map((node) => readBounds(frame, childOfType(node, 'trait_bounds')));
  for (const predicate of predicates) {
    const subject = predicate.children.find(isType);
    const more = readBounds(frame, childOfType(predicate, 'trait_bounds'));
    const position = subject ? declarations.findIndex(({ name }) => name === frame.nameOf(subject)) : -1;
    if (position >= 0) bounds[position]!.push(...more);
    else readType(frame, subject);
  }
  for (const [position, declaration] of declarations.entries()) {
    declaration.type = allOf(frame, bounds[position]!);
    declaration.value = readType(frame, written[position]!.children.slice(1).find(isType));
  }
  return declarations;
}

/** The traits among bounds. */
export function boundsIn(frame: Frame, node: Node | undefined): Node[] {
  return (node?.children ?? []).flatMap((child) => {
    if (child.type === 'bounded_type') return boundsIn(frame, child);
    return isType(child) && child.type !== 'removed_trait_bound' && !MARKER.test(frame.nameOf(child)) ? child : [];
  });
}

function readBounds(frame: Frame, node: Node | undefined): Expression[] {
  return boundsIn(frame, node).map((bound) => readType(frame, bound));
}

function allOf({ facts }: Frame, bounds: readonly Expression[]): Expression {
  return bounds.length > 1 ? facts.group(Op.Intersection, bounds) : (bounds[0] ?? UNKNOWN);
}

function readFunctionType(frame: Frame, node: Node): Expression {
  const { facts } = frame;
  const list = childOfType(node, 'parameters');
  const declaration = facts.declare(Kind.Function, '');
  declaration.parameters = (list?.children ?? []).map((each) => {
    const parameter = facts.declare(Kind.Variable, '');
    parameter.type = readType(frame, each.type === 'parameter' ? each.children.at(-1) : each);
    return parameter;
  });
  const last = node.children.at(-1);
  declaration.type = last === list ? facts.nothing : readType(frame, last);
  return facts.declared(declaration);
}

/** What collecting such elements puts in each argument of a type: `Vec<_>`, `HashMap<_, _>`, `Result<Vec<_>, _>`. */
function heldBy(frame: Frame, name: string, element: Expression): Expression[] {
  if (/(?:Result|Option)$/.test(name)) return [frame.implied(element, 'unwrap')];
  if (name.endsWith('Map')) return ['0', '1'].map((position) => frame.facts.member(element, position));
  return COLLECTION.test(name) ? [element] : [];
}

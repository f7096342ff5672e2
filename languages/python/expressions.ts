import { Flow } from '../facts/flow.ts';
import { Kind, Note, Op, SiteKind, UNKNOWN, type Expression } from '../facts/model.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import { readType, readTypes } from './annotations.ts';
import { assignTarget, readAssignment } from './assignments.ts';
import { readCall } from './calls.ts';
import { readCondition } from './conditions.ts';
import type { Frame } from './frame.ts';
import { readLambda } from './functions.ts';
import { bindName, implicitCall, lookUp, memberOf, valueOfName } from './names.ts';
import { readStringParts } from './strings.ts';
import { isAsync, isClassName, operatorBetween, stringContent, type Node } from './syntax.ts';

/** A literal with more items than this is a table, and its later items count as unknown. */
const MOST_ITEMS = 12;
/** The strings in a longer table would only fill the facts. */
const MOST_STRINGS = 48;
// prettier-ignore
const OPERATOR_METHODS = new Map([
  ['+', '__add__'], ['-', '__sub__'], ['*', '__mul__'], ['/', '__truediv__'], ['//', '__floordiv__'], ['%', '__mod__'],
  ['**', '__pow__'], ['@', '__matmul__'], ['|', '__or__'], ['&', '__and__'], ['^', '__xor__'], ['<<', '__lshift__'],
  ['>>', '__rshift__'],
]);
const UNARY_METHODS: Readonly<Record<string, string>> = { '-': '__neg__', '+': '__pos__', '~': '__invert__' };

/** Records the uses in an expression, and gives its value. `use` is how a name or attribute at its top is used. */
export function readExpression(frame: Frame, node: Node | undefined, use = SiteKind.Reference): Expression {
  if (!node) return UNKNOWN;
  const { facts, text } = frame;
  const { children } = node;
  switch (node.type) {
    case 'identifier':
      return readName(frame, node, use);
    case 'attribute':
      return readAttribute(frame, node, use);
    case 'call':
      return readCall(frame, node, use);
    case 'string': {
      const content = stringContent(text, node);
      if (content) return facts.text(content.value);
      return facts.valued(facts.builtin('str'), facts.template(readStringParts(frame, node)));
    }
    case 'none':
      return facts.nothing;
    case 'integer': {
      const value = Number(textOf(text, node));
      return value < MOST_ITEMS ? facts.integer(value) : facts.builtin('int');
    }
    case 'true':
    case 'false':
      return facts.valued(facts.builtin('bool'), facts.truth(node.type === 'true'));
    case 'not_operator':
    case 'comparison_operator':
      readExpressions(frame, children);
      return facts.builtin('bool');
    case 'slice':
      readExpressions(frame, children);
      return facts.builtin('slice');
    case 'float':
      return facts.builtin('float');
    case 'concatenated_string':
      return facts.valued(
        facts.builtin('str'),
        facts.template(children.flatMap((part) => readStringParts(frame, part))),
      );
    case 'subscript':
      return readSubscript(frame, node, use);
    case 'tuple':
    case 'expression_list':
    case 'pattern_list':
      return children.length > MOST_ITEMS || children.some((child) => isSpread(text, child))
        ? readSequence(frame, 'tuple', children)
        : facts.group(Op.Tuple, readExpressions(frame, children));
    case 'list':
    case 'set':
      return readSequence(frame, node.type, children);
    case 'dictionary':
      return readDictionary(frame, children);
    case 'list_comprehension':
      return readComprehension(frame, node, 'list');
    case 'set_comprehension':
      return readComprehension(frame, node, 'set');
    case 'dictionary_comprehension':
      return readComprehension(frame, node, 'dict');
    case 'generator_expression':
      return readComprehension(frame, node, 'Generator');
    // The grammar sometimes binds the star of `*a.b()` to `a` alone, so whoever holds the item looks for the star.
    case 'list_splat':
    case 'dictionary_splat':
      return readExpression(frame, children[0], use);
    case 'binary_operator': {
      const [left, right] = readExpressions(frame, children);
      const method = children[1] && OPERATOR_METHODS.get(operatorBetween(text, children[0]!, children[1]));
      return method ? implicitCall(frame, left!, method, [right!]) : UNKNOWN;
    }
    case 'unary_operator': {
      const operand = readExpression(frame, children[0]);
      if (children[0]?.type === 'integer') return facts.builtin('int');
      return implicitCall(frame, operand, UNARY_METHODS[text[node.start]!]!);
    }
    case 'boolean_operator': {
      const { value, whenTrue, whenFalse } = readCondition(frame, node);
      frame.flow = Flow.join([whenTrue, whenFalse], facts);
      return value;
    }
    case 'conditional_expression':
      return readConditional(frame, node);
    case 'named_expression':
      return readNamedExpression(frame, node);
    case 'lambda':
      return readLambda(frame, node, UNKNOWN);
    case 'await':
      return facts.wrap(Op.Await, readExpression(frame, children[0]));
    case 'yield': {
      const value = children[0] ? readExpression(frame, children[0]) : facts.nothing;
      const delegates = children[0] && /^yield[\s\\]+from\b/.test(text.slice(node.start, children[0].start));
      frame.yields.push(delegates ? facts.wrap(Op.Element, value) : value);
      return UNKNOWN;
    }
    case 'assignment':
      return readAssignment(frame, node);
    case 'augmented_assignment':
      readAugmented(frame, node);
      return UNKNOWN;
    case 'keyword_argument':
      return readExpression(frame, children[1]);
    case 'as_pattern':
      readExpression(frame, children[0]);
      assignTarget(frame, children[1], UNKNOWN);
      return UNKNOWN;
    case 'generic_type':
      return readType(frame, node);
    case 'ERROR':
      return UNKNOWN;
    default:
      readExpressions(frame, children);
      return UNKNOWN;
  }
}

export function readExpressions(frame: Frame, nodes: readonly Node[]): Expression[] {
  return nodes.map((node) => readExpression(frame, node));
}

export function isSpread(text: string, node: Node): boolean {
  return text[node.start] === '*';
}

/** One element of what a `for` statement or clause runs over. */
export function elementOf(frame: Frame, loop: Node, iterable: Expression): Expression {
  if (!isAsync(frame.text, loop)) return frame.facts.wrap(Op.Element, iterable);
  return frame.facts.wrap(Op.Await, implicitCall(frame, implicitCall(frame, iterable, '__aiter__'), '__anext__'));
}

function readName(frame: Frame, node: Node, use: SiteKind): Expression {
  const name = textOf(frame.text, node);
  const value = valueOfName(frame, name);
  const declaration = frame.file.declarations.get(value);
  if (declaration) {
    if (use !== SiteKind.Reference || declaration.symbol || declaration.kind === Kind.Import) {
      frame.addSite(use, node, value);
    }
  } else {
    const isLookedUp = frame.flow.get(name) === undefined && !frame.scope.own(name);
    frame.addSite(use, node, isLookedUp ? value : lookUp(frame, name));
  }
  return value;
}

function readAttribute(frame: Frame, node: Node, use: SiteKind): Expression {
  const object = readExpression(frame, node.children[0]);
  const name = node.children[1];
  if (name?.type !== 'identifier') return UNKNOWN;
  const member = memberOf(frame, object, textOf(frame.text, name));
  frame.addSite(use, name, member);
  return (frame.knowsPaths ? frame.flow.get(textOf(frame.text, node)) : undefined) ?? member;
}

function readSubscript(frame: Frame, { children }: Node, use: SiteKind): Expression {
  const [objectNode, ...keyNodes] = children;
  const { facts } = frame;
  // `Box[int]()` instantiates Box, where `handlers[key]()` calls nothing by name.
  const isGenericClass = use === SiteKind.Call && objectNode && isClassName(frame.text, objectNode);
  const object = readExpression(frame, objectNode, isGenericClass ? use : SiteKind.Reference);
  if (isGenericClass) return facts.generic(Op.Applied, object, readTypes(frame, keyNodes));
  const keys = readExpressions(frame, keyNodes);
  if (object === UNKNOWN) return UNKNOWN;
  const indexed = facts.pair(Op.Index, object, keys.length === 1 ? keys[0]! : facts.group(Op.Tuple, keys));
  const [key] = keyNodes;
  if (key && key.type !== 'integer' && key.type !== 'slice') facts.addWritten(frame.owner, frame.lineOf(key), indexed);
  return indexed;
}

function readSequence(frame: Frame, container: string, nodes: readonly Node[]): Expression {
  const { facts, text } = frame;
  const values = readItems(frame, nodes);
  const items = values.map((value, position) =>
    isSpread(text, nodes[position]!) ? facts.wrap(Op.Spread, value) : value,
  );
  return facts.valued(facts.builtin(container, [itemType(frame, nodes, values)]), facts.group(Op.Sequence, items));
}

function readItems(frame: Frame, nodes: readonly Node[]): Expression[] {
  return nodes.map((node, position) =>
    position >= MOST_STRINGS && node.type === 'string' && node.children.length === 0
      ? UNKNOWN
      : readExpression(frame, node),
  );
}

function itemType({ facts, text }: Frame, nodes: readonly Node[], values: readonly Expression[]): Expression {
  const types = values
    .slice(0, MOST_ITEMS)
    .map((value, position) => (isSpread(text, nodes[position]!) ? facts.wrap(Op.Element, value) : value));
  if (values.length > MOST_ITEMS) types.push(UNKNOWN);
  return types.length > 0 ? facts.union(types) : UNKNOWN;
}

function readDictionary(frame: Frame, items: readonly Node[]): Expression {
  const { facts } = frame;
  const keyNodes: Node[] = [];
  const valueNodes: Node[] = [];
  const entries: Expression[] = [];
  for (const item of items) {
    if (item.type === 'pair' && item.children.length === 2) {
      keyNodes.push(item.children[0]!);
      valueNodes.push(item.children[1]!);
    } else {
      entries.push(facts.wrap(Op.Spread, readExpression(frame, item)), UNKNOWN);
    }
  }
  const keys = readItems(frame, keyNodes);
  const values = readItems(frame, valueNodes);
  for (let position = 0; position < Math.min(keys.length, MOST_STRINGS); position++)
    entries.push(keys[position]!, values[position]!);
  if (keys.length > MOST_STRINGS) entries.push(UNKNOWN, UNKNOWN);
  const type = facts.builtin('dict', [itemType(frame, keyNodes, keys), itemType(frame, valueNodes, values)]);
  return facts.valued(type, facts.group(Op.Dictionary, entries));
}

function readAugmented(frame: Frame, { children }: Node): void {
  const [, added] = readExpressions(frame, children);
  const [target, source] = children;
  if (target?.type !== 'identifier' || !source || operatorBetween(frame.text, target, source) !== '+=') return;
  let last = frame.scope.own(textOf(frame.text, target));
  while (last?.next) last = last.next;
  if (last) frame.facts.note(Note.Appended, last, added!);
}

function readComprehension(outer: Frame, node: Node, container: string): Expression {
  const [body, ...clauses] = node.children;
  const frame = outer.inline('comprehension');
  for (const clause of clauses) {
    if (clause.type === 'if_clause') {
      frame.flow = readCondition(frame, clause.children[0]).whenTrue;
    } else if (clause.type === 'for_in_clause') {
      // Only the first iterable is evaluated outside, where it can see a class body.
      const [iterable] = readExpressions(clause === clauses[0] ? outer : frame, clause.children.slice(1));
      assignTarget(frame, clause.children[0], elementOf(frame, clause, iterable ?? UNKNOWN));
    }
  }
  const parts = body?.type === 'pair' ? readExpressions(frame, body.children) : [readExpression(frame, body)];
  const isAsyncGenerator = container === 'Generator' && clauses.some((clause) => isAsync(frame.text, clause));
  return frame.facts.builtin(isAsyncGenerator ? 'AsyncGenerator' : container, parts);
}

function readConditional(frame: Frame, { children: [consequence, test, alternative] }: Node): Expression {
  const { whenTrue, whenFalse } = readCondition(frame, test);
  frame.flow = whenTrue;
  const first = readExpression(frame, consequence);
  const afterFirst = frame.flow;
  frame.flow = whenFalse;
  const second = readExpression(frame, alternative);
  frame.flow = Flow.join([afterFirst, frame.flow], frame.facts);
  return frame.facts.union([first, second]);
}

function readNamedExpression(frame: Frame, { children: [target, source] }: Node): Expression {
  const value = readExpression(frame, source);
  if (!target) return value;
  const name = textOf(frame.text, target);
  let home = frame;
  while (home.kind === 'comprehension') home = home.parent!;
  bindName(home, Kind.Variable, name, value);
  if (home !== frame) frame.flow.assign(name, value);
  return value;
}

import { Kind, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readAttribute } from './attributes.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { nameOfMethod, readFunction } from './methods.ts';
import { declareLocal, readDesignation, readPattern } from './patterns.ts';
import { nameIn, type Node } from './syntax.ts';
import { readType } from './types.ts';

/** Anything whose value is not needed. */
export function readStatement(frame: Frame, node: Node): void {
  const { facts, body } = frame;
  const { children } = node;
  switch (node.type) {
    case 'block':
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
    case 'using_statement':
    case 'catch_clause':
      return readBlock(frame, children);
    case 'variable_declaration': {
      const type = readType(frame, children[0]);
      for (const { children: parts } of children.slice(1)) readLocal(frame, type, parts[0], parts[1]);
      return;
    }
    case 'return_statement':
    case 'arrow_expression_clause':
      if (children[0]) {
        const value = readExpression(frame, children[0], body?.type);
        body?.returns.push(value);
      }
      return;
    case 'yield_statement':
      return void readExpression(frame, children[0], facts.wrap(Op.Element, body?.type ?? UNKNOWN));
    case 'foreach_statement':
      return readLoop(frame.inner(), children);
    case 'catch_declaration':
      return void declareLocal(frame, children[1], readType(frame, children[0]), UNKNOWN);
    case 'switch_statement': {
      const subject = readExpression(frame, children[0]);
      // A local of one section is in scope in the next.
      const inner = frame.inner();
      for (const section of children.slice(1)) for (const each of section.children) readPattern(inner, each, subject);
      return;
    }
    case 'labeled_statement':
      for (const child of children.slice(1)) readStatement(frame, child);
      return;
    case 'goto_statement':
      return;
    case 'attribute':
      return void readAttribute(frame, node);
    case 'local_function_statement':
      return readBlock(frame, [node]);
    default:
      readExpression(frame, node);
  }
}

/** Local functions can be called before they are declared. */
export function readBlock(outer: Frame, nodes: readonly Node[]): void {
  const frame = outer.inner();
  let functions: Map<Node, Declaration> | undefined;
  for (const node of nodes) {
    if (node.type !== 'local_function_statement') continue;
    (functions ??= new Map()).set(node, frame.declare(Kind.Function, nameOfMethod(frame.text, node)));
  }
  for (const node of nodes) {
    const declaration = functions?.get(node);
    if (declaration) readFunction(frame, node, declaration, declaration.name);
    else readStatement(frame, node);
  }
}

function readLocal(frame: Frame, type: Expression, name: Node | undefined, initialiser: Node | undefined): void {
  if (name?.type !== 'identifier') return readDesignation(frame, name, UNKNOWN, readExpression(frame, initialiser));
  const local = frame.declare(Kind.Variable, nameIn(frame.text, name));
  local.type = type;
  if (!initialiser) return;
  const value = readExpression(frame, initialiser, type);
  if (type === UNKNOWN) local.value = value;
  else frame.facts.note(Note.Held, local, value);
}

function readLoop(frame: Frame, parts: readonly Node[]): void {
  const takesApart = parts[0]?.type === 'tuple_expression';
  const [name, iterable, ...body] = parts.slice(takesApart ? 0 : 1);
  const element = frame.facts.wrap(Op.Element, readExpression(frame, iterable));
  if (takesApart) readExpression(frame, name, element);
  else readDesignation(frame, name, readType(frame, parts[0]), element);
  for (const statement of body) readStatement(frame, statement);
}

import { Kind, Note, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readAnnotation } from './annotations.ts';
import { readConstructorCall } from './calls.ts';
import { readClass } from './classes.ts';
import { readExpression } from './expressions.ts';
import type { Frame } from './frame.ts';
import { childOfType, isAnnotation, isType, isTypeDeclaration, textOf, type Node } from './syntax.ts';
import { readType, readTypeName, withBrackets } from './types.ts';

/** Anything whose value is not needed. */
export function readStatement(frame: Frame, node: Node): void {
  const { children } = node;
  switch (node.type) {
    case 'block':
    case 'constructor_body':
    case 'for_statement':
    case 'try_with_resources_statement':
      return readAll(frame.inner(), children);
    case 'local_variable_declaration': {
      const type = readDeclaredType(frame, node);
      for (const child of children) {
        if (child.type === 'variable_declarator') readLocal(frame, type, child.children[0], child.children[1]);
      }
      return;
    }
    case 'resource': {
      if (!children.some(isType)) return readAll(frame, children);
      return readLocal(frame, readDeclaredType(frame, node), childOfType(node, 'identifier'), children.at(-1));
    }
    case 'enhanced_for_statement':
      return readLoop(frame.inner(), node);
    case 'catch_clause':
      return readCatch(frame.inner(), node);
    case 'return_statement': {
      const value = readExpression(frame, children[0], frame.body?.type);
      if (children[0]) frame.body?.returns.push(value);
      return;
    }
    case 'switch_expression':
      return readSwitch(frame.inner(), node);
    case 'explicit_constructor_invocation':
      return readConstructorCall(frame, node);
    case 'module_declaration':
      return;
    default:
      if (isTypeDeclaration(node)) readClass(frame, node);
      else if (isType(node)) readType(frame, node);
      else if (isAnnotation(node)) readAnnotation(frame, node);
      else if (isExpression(node)) readExpression(frame, node);
      else readAll(frame, children);
  }
}

/** `Type name`, a bare type, or `Record(patterns)`. Its names stay in scope to the end of the block. */
export function readPattern(frame: Frame, parts: readonly Node[], component = UNKNOWN): void {
  const record = parts.find(({ type }) => type === 'record_pattern');
  if (record) {
    const [head, ...components] = record.children;
    const type = head ? frame.facts.generic(Op.Instance, readTypeName(frame, head, SiteKind.TypeReference)) : UNKNOWN;
    components.forEach((each, position) => {
      const constructor = frame.facts.wrap(Op.ClassOf, type);
      const inner = each.type === 'record_pattern' ? [each] : each.children;
      readPattern(frame, inner, frame.facts.positional(Op.ParameterOf, constructor, position));
    });
    return;
  }
  const type = readDeclaredType(frame, { children: parts });
  const name = parts.find((part) => part.type === 'identifier');
  if (name) declareLocal(frame, name, type).value = type === UNKNOWN ? component : UNKNOWN;
}

/** The first type among the children, which is unknown for `var`. */
export function readDeclaredType(frame: Frame, { children }: { children: readonly Node[] }): Expression {
  const node = children.find(isType);
  const name = node?.type === 'type_identifier' && node.end - node.start === 3 && textOf(frame.text, node);
  return name === 'var' || (name === 'val' && frame.file.usesLombok) ? UNKNOWN : readType(frame, node);
}

function readAll(frame: Frame, nodes: readonly Node[]): void {
  for (const node of nodes) readStatement(frame, node);
}

function declareLocal(frame: Frame, name: Node, type: Expression): Declaration {
  const local = frame.declare(Kind.Variable, textOf(frame.text, name));
  local.type = withBrackets(frame, type, name);
  return local;
}

function readLocal(frame: Frame, type: Expression, name: Node | undefined, initialiser: Node | undefined): void {
  if (name?.type !== 'identifier') return void readExpression(frame, name);
  const local = declareLocal(frame, name, type);
  if (!initialiser) return;
  const value = readExpression(frame, initialiser, local.type);
  if (type === UNKNOWN) local.value = value;
  else frame.facts.note(Note.Held, local, value);
}

function readLoop(frame: Frame, node: Node): void {
  const at = node.children.findIndex(isType) + 1;
  const [name, iterable, ...body] = node.children.slice(at);
  const type = readDeclaredType(frame, node);
  if (name?.type !== 'identifier') return readAll(frame, node.children.slice(at));
  const elements = readExpression(frame, iterable);
  declareLocal(frame, name, type).value = type === UNKNOWN ? frame.facts.wrap(Op.Element, elements) : UNKNOWN;
  readAll(frame, body);
}

function readCatch(frame: Frame, node: Node): void {
  const types = node.children.filter(isType).map((type) => readType(frame, type));
  const name = childOfType(node, 'identifier');
  const body = childOfType(node, 'block');
  if (name) declareLocal(frame, name, frame.facts.union(types));
  if (body) readStatement(frame, body);
}

function readSwitch(frame: Frame, { children: [subjectNode, ...rest] }: Node): void {
  const { facts, text } = frame;
  const subject = readExpression(frame, subjectNode);
  for (const node of rest) {
    if (node.type !== 'switch_label') {
      readStatement(frame, node);
      continue;
    }
    for (const label of node.children) {
      if (label.type === 'type_pattern') readPattern(frame, label.children);
      else if (label.type === 'record_pattern') readPattern(frame, [label]);
      else if (label.type === 'identifier') {
        // An enum's constants need no import here.
        const name = textOf(text, label);
        const constant = facts.pair(Op.Unqualified, facts.member(subject, name), frame.lookUp('variable', name));
        frame.addSite(SiteKind.Reference, label, constant);
      } else readStatement(frame, label);
    }
  }
}

function isExpression({ type }: Node): boolean {
  return (
    type === 'method_invocation' ||
    type === 'identifier' ||
    type === 'field_access' ||
    type === 'method_reference' ||
    type.endsWith('_expression')
  );
}

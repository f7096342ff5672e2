import { Flag, Kind, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { childOfType } from '../../tree-sitter/tokens.ts';
import { readGroup } from './declarations.ts';
import { readExpression, readValues } from './expressions.ts';
import { readFunctionLiteral } from './functions.ts';
import type { Reader } from './reader.ts';
import { isType, type Node } from './syntax.ts';
import { readType } from './types.ts';

export function readStatements(reader: Reader, nodes: readonly Node[]): void {
  for (const node of nodes) readStatement(reader, node);
}

function readStatement(reader: Reader, node: Node): void {
  const { facts } = reader;
  const { children } = node;
  switch (node.type) {
    case 'block':
    case 'if_statement':
    case 'for_statement':
    case 'expression_switch_statement':
    case 'expression_case':
    case 'default_case':
    case 'communication_case':
      return reader.within(undefined, () => readStatements(reader, children));
    case 'type_switch_statement':
      return reader.within(undefined, () => readTypeSwitch(reader, node));
    case 'var_declaration':
    case 'const_declaration':
    case 'type_declaration':
      return readGroup(reader, node);
    case 'short_var_declaration':
    case 'assignment_statement': {
      const [targets, sources] = children;
      if (!targets || !sources) return;
      if (node.type === 'short_var_declaration' && readClosure(reader, targets, sources)) return;
      return assign(reader, targets, sources, readValues(reader, sources, targets.children.length));
    }
    case 'receive_statement':
    case 'range_clause': {
      const [targets, source] = children;
      const value = readExpression(reader, children.at(-1));
      if (!targets || !source) return;
      if (node.type === 'receive_statement') return assign(reader, targets, source, [value]);
      return assign(reader, targets, source, [
        facts.call(Op.Call, facts.member(value, '_key')),
        facts.wrap(Op.Element, value),
      ]);
    }
    case 'return_statement': {
      const [first] = readValues(reader, children[0], 1);
      if (first && reader.function?.symbol) facts.note(Note.Returned, reader.function, first);
      return;
    }
    default:
      readExpression(reader, node);
  }
}

/** `name := func…` defines a function within the enclosing one. */
function readClosure(reader: Reader, targets: Node, sources: Node): boolean {
  const [source] = sources.children;
  if (targets.children.length !== 1 || source?.type !== 'func_literal') return false;
  const closure = readFunctionLiteral(reader, source, { name: reader.textOf(targets) });
  reader.locals!.bind(closure);
  return true;
}

function assign(reader: Reader, targets: Node, source: Node, values: readonly Expression[]): void {
  const { facts } = reader;
  const operator = reader.text.slice(targets.end, source.start);
  const declares = operator.includes(':=');
  targets.children.forEach((target, index) => {
    const value = values[index] ?? UNKNOWN;
    const name = target.type === 'identifier' ? reader.textOf(target) : undefined;
    if (name === '_') return;
    const local = name === undefined ? undefined : declares ? reader.locals!.own(name) : reader.local(name);
    if (local?.kind === Kind.Variable) {
      // It no longer just passes its first value's name along.
      if (local.type === UNKNOWN) local.flags |= Flag.Optional;
      if (name !== 'err') facts.note(operator.includes('+=') ? Note.Appended : Note.Held, local, value);
    } else if (name !== undefined && declares) reader.declare(Kind.Variable, name).value = value;
    else {
      const place = readExpression(reader, target);
      if (target.type === 'selector_expression') reader.store(place, target.children.at(-1)!, value);
    }
  });
}

/** In a case with one type, the switch's variable has that type. */
function readTypeSwitch(reader: Reader, node: Node): void {
  const alias = childOfType(node, 'expression_list');
  const isCase = ({ type }: Node): boolean => type === 'type_case' || type === 'default_case';
  const head = node.children.filter((child) => child !== alias && !isCase(child));
  readStatements(reader, head.slice(0, -1));
  const subject = readExpression(reader, head.at(-1));
  for (const { children } of node.children.filter(isCase)) {
    reader.within(undefined, () => {
      const types = children
        .filter(isType)
        .map((type) => (reader.textOf(type) === 'nil' ? subject : readType(reader, type)));
      if (alias) reader.declare(Kind.Variable, reader.textOf(alias)).type = types.length === 1 ? types[0]! : subject;
      readStatements(reader, children.slice(types.length));
    });
  }
}

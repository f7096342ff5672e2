import { Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { readCall, readStructLiteral } from './calls.ts';
import type { Frame } from './frame.ts';
import { readClosure, readReturning } from './functions.ts';
import { readMacro } from './macros.ts';
import { linkPath, readPath } from './paths.ts';
import { readAssignment, readBlock, readFor, readIf, readLet, readMatch } from './statements.ts';
import type { Node } from './syntax.ts';
import { primitiveType, readType, readTypeArguments } from './types.ts';

/** Links what an expression uses, and gives its value. `expected` is the type that its place asks for. */
export function readExpression(frame: Frame, node: Node, expected = UNKNOWN): Expression {
  const { facts, code } = frame;
  const [first, second] = node.children;
  switch (node.type) {
    case 'identifier':
    case 'self':
    case 'scoped_identifier': {
      const local = first ? undefined : frame.local(frame.nameOf(node));
      if (local) return facts.declared(local);
      const path = readPath(frame, node, Meaning.Value);
      linkPath(frame, SiteKind.Reference, node, path);
      return path;
    }
    case 'field_expression': {
      const field = facts.member(first ? readExpression(frame, first) : UNKNOWN, memberName(frame, node));
      if (!second) frame.site(SiteKind.Reference, node.end - 1, field);
      return field;
    }
    case 'call_expression':
      return readCall(frame, node);
    case 'struct_expression':
      return readStructLiteral(frame, node);
    case 'macro_invocation':
      return readMacro(frame, node);
    case 'generic_function':
      readTypeArguments(frame, node);
      return first ? readExpression(frame, first) : UNKNOWN;
    case 'string_literal':
      return facts.text(stringIn(frame, node));
    case 'integer_literal':
    case 'float_literal':
    case 'boolean_literal':
    case 'label':
    case 'lifetime':
      return UNKNOWN;
    case 'block':
      return readBlock(frame, node);
    case 'if_expression':
      return readIf(frame, node);
    case 'match_expression':
      return readMatch(frame, node);
    case 'closure_expression':
      return readClosure(frame, node, expected);
    case 'async_block':
      return facts.builtin('Future', [readReturning(frame, () => readAll(frame, node)[0] ?? UNKNOWN)]);
    case 'try_expression':
      return frame.implied(readAll(frame, node)[0] ?? UNKNOWN, 'unwrap');
    case 'await_expression':
      return facts.wrap(Op.Await, readAll(frame, node)[0] ?? UNKNOWN);
    case 'index_expression': {
      const [object = UNKNOWN] = readAll(frame, node);
      return second?.type === 'range_expression' ? object : facts.pair(Op.Index, object, UNKNOWN);
    }
    case 'tuple_expression':
      return facts.group(Op.Tuple, readAll(frame, node));
    case 'array_expression':
      return facts.builtin(code[node.start - 1] === '!' ? 'Vec' : 'Slice', readAll(frame, node).slice(0, 1));
    case 'range_expression':
      return facts.builtin('Iterator', [facts.union([UNKNOWN, ...readAll(frame, node)])]);
    case 'type_cast_expression':
      if (first) readExpression(frame, first);
      return readType(frame, second);
    case 'binary_expression': {
      const [left = UNKNOWN, right = UNKNOWN] = readAll(frame, node);
      const operator = first && second ? code.slice(first.end, second.start) : '';
      if (/[=!<>]=|&&|\|\||\s[<>]\s/.test(operator)) return primitiveType(frame, 'bool');
      return operator.includes('+') ? facts.valued(facts.placeholder(), facts.template([left, right])) : UNKNOWN;
    }
    case 'return_expression':
      frame.returned.push(...readAll(frame, node));
      return facts.nothing;
    case 'let_declaration':
    case 'let_condition':
      readLet(frame, node);
      return facts.nothing;
    case 'assignment_expression':
    case 'compound_assignment_expr':
      readAssignment(frame, node);
      return facts.nothing;
    case 'for_expression':
      readFor(frame, node);
      return facts.nothing;
    default:
      frame.within(() => readAll(frame, node));
      return node.type === 'loop_expression' ? UNKNOWN : facts.nothing;
  }
}

/** The name after the last dot. */
export function memberName({ code }: Frame, node: Node): string {
  const name = code.slice(code.lastIndexOf('.', node.end - 1) + 1, node.end).trim();
  return name.startsWith('r#') ? name.slice(2) : name;
}

/** Escapes stay as they are written. */
export function stringIn({ file }: Frame, { start, end }: Node): string {
  const written = file.text.slice(start, end);
  const opening = written.indexOf('"') + 1;
  return written.slice(opening, written.lastIndexOf('"'));
}

function readAll(frame: Frame, node: Node): Expression[] {
  return node.children.map((child) => readExpression(frame, child));
}

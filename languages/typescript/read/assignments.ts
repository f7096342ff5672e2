import type * as ast from 'oxc-parser';
import { Kind, Meaning, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { memberOfThis, readMemberDefinition } from './assigned-members.ts';
import { readCommonJsExport } from './commonjs.ts';
import { readExpression, readUse } from './expressions.ts';
import { destructure } from './patterns.ts';
import type { Reader } from './reader.ts';
import { isNullish, pathOf, usesContext } from './syntax.ts';

const STORING_OPERATORS = new Set(['=', '||=', '??=', '&&=']);
const REQUEST_PARTS = new Set(['method', 'url', 'baseURL', 'href', 'host', 'hostname', 'pathname']);

/** `span` is the statement, where the assignment is one. */
export function readAssignment(reader: Reader, node: ast.AssignmentExpression, span: ast.Span): Expression {
  const { left, right, operator } = node;
  if (left.type === 'ObjectPattern' || left.type === 'ArrayPattern') {
    const value = readExpression(reader, right);
    assignTo(reader, left, value);
    return value;
  }
  if (!STORING_OPERATORS.has(operator)) {
    const added = readExpression(reader, right);
    const variable = operator === '+=' ? variableAt(reader, left) : undefined;
    if (variable) reader.facts.note(Note.Appended, variable, added);
    return readExpression(reader, left);
  }
  const defined = readCommonJsExport(reader, node, span) ?? readMemberDefinition(reader, node, span);
  if (defined !== undefined) return defined;
  const target = readUse(reader, left);
  const value = readExpression(reader, right, usesContext(right) ? target : UNKNOWN);
  noteRequestPart(reader, left, target, value);
  store(reader, left, isNullish(right) ? undefined : value, operator === '=');
  return operator === '=' ? value : reader.facts.union([target, value]);
}

export function assignTo(reader: Reader, pattern: ast.AssignmentTarget, value: Expression): void {
  destructure(reader, pattern, value, (target, part) => {
    readUse(reader, target as ast.Expression);
    store(reader, target as ast.Expression, part, true);
  });
}

/** Without these, a request would seem to go where its first value says. */
function noteRequestPart(reader: Reader, left: ast.AssignmentTarget, target: Expression, value: Expression): void {
  if (left.type !== 'MemberExpression' || left.computed || !REQUEST_PARTS.has(left.property.name)) return;
  const { facts } = reader;
  const { name } = left.property;
  const variable = left.object.type === 'Identifier' && variableAt(reader, left.object);
  if (variable) facts.note(Note.Stored, variable, facts.keyword(value, name));
  if (name === 'baseURL')
    facts.addWritten(reader.owner, reader.lineAt(left.start), facts.call(Op.Call, target, [value]));
}

function variableAt(reader: Reader, target: ast.Expression): Declaration | undefined {
  return target.type === 'Identifier' ? reader.scope.find(target.name, Meaning.Value) : memberOfThis(reader, target);
}

function store(reader: Reader, target: ast.Expression, value: Expression | undefined, isCertain: boolean): void {
  const path = pathOf(target);
  if (!path) return;
  const { facts } = reader;
  const isVariable = target.type === 'Identifier';
  const declaration = variableAt(reader, target);
  const values = declaration && reader.assignedValues.get(declaration);
  if (value !== undefined) values?.push(value);
  if (value !== undefined && !values && declaration?.kind === Kind.Variable) facts.note(Note.Held, declaration, value);
  const isTracked = isVariable && values !== undefined && isCertain;
  if (isTracked) reader.trackedNames.add(path);
  reader.flow.assign(path, isTracked ? value : undefined);
  reader.assignedPaths.push(path);
  if (isVariable && declaration?.kind === Kind.Variable && !values && !reader.reassigned.has(declaration)) {
    reader.reassigned.add(declaration);
    // It keeps the type of its first value, but is no longer another name for it.
    declaration.value &&= facts.union([declaration.value, facts.nothing]);
  }
}

import type * as ast from 'oxc-parser';
import { Flow } from '../../facts/flow.ts';
import { Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { noteInheritance } from './assigned-members.ts';
import { assignTo, readAssignment } from './assignments.ts';
import { readCall } from './calls.ts';
import { readDeclaration } from './declarations.ts';
import { readExpression } from './expressions.ts';
import { readReturned } from './functions.ts';
import { readModuleStatement } from './modules.ts';
import { forgetAssignments, narrowByEquality, readCondition, resume } from './narrowing.ts';
import { bindPattern } from './patterns.ts';
import type { Reader } from './reader.ts';
import { noteSwallowed, noteSwallowedRejection } from './risks.ts';
import { isNamed, pathOf } from './syntax.ts';
import { readVariables } from './variables.ts';

type Loop = ast.ForStatement | ast.ForInStatement | ast.ForOfStatement | ast.WhileStatement | ast.DoWhileStatement;

export function readStatements(reader: Reader, nodes: readonly (ast.Statement | ast.Directive)[]): void {
  for (const node of nodes) readStatement(reader, node);
}

export function readStatement(reader: Reader, node: ast.Statement | ast.Directive): void {
  switch (node.type) {
    case 'ExpressionStatement':
      return readExpressionStatement(reader, node);
    case 'ReturnStatement':
      if (node.argument) readReturned(reader, node.argument);
      reader.flow.ended = true;
      return;
    case 'IfStatement':
      return readIf(reader, node);
    case 'BlockStatement':
      reader.enterScope();
      readStatements(reader, node.body);
      return reader.leaveScope();
    case 'ThrowStatement':
      readExpression(reader, node.argument);
      reader.flow.ended = true;
      return;
    case 'BreakStatement':
    case 'ContinueStatement':
      reader.flow.ended = true;
      return;
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return aside(reader, () => readLoop(reader, node));
    case 'SwitchStatement':
      return aside(reader, () => readSwitch(reader, node));
    case 'TryStatement':
      noteSwallowed(reader, node);
      return readTry(reader, node);
    case 'LabeledStatement':
      return aside(reader, () => readStatement(reader, node.body));
    case 'WithStatement':
      readExpression(reader, node.object);
      return readStatement(reader, node.body);
    case 'ImportDeclaration':
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
    case 'ExportAllDeclaration':
    case 'TSExportAssignment':
      return readModuleStatement(reader, node);
    case 'EmptyStatement':
    case 'DebuggerStatement':
    case 'TSNamespaceExportDeclaration':
      return;
    default:
      readDeclaration(reader, node, node, reader.isAmbient);
  }
}

/** Reads code that may be skipped or left early, in a scope of its own. What it showed does not outlive it. */
function aside(reader: Reader, read: () => void): void {
  const { flow, scope, assignedPaths } = reader;
  const mark = assignedPaths.length;
  reader.flow = flow.fork();
  reader.enterScope();
  read();
  reader.scope = scope;
  resume(reader, flow, mark);
}

function readExpressionStatement(reader: Reader, statement: ast.ExpressionStatement | ast.Directive): void {
  const { expression } = statement;
  noteSwallowedRejection(reader, expression);
  if (expression.type === 'AssignmentExpression') {
    readAssignment(reader, expression, statement);
  } else if (expression.type === 'CallExpression' && isAssertion(expression)) {
    const [condition, ...rest] = expression.arguments;
    readCall(reader, { ...expression, arguments: rest });
    reader.flow = readCondition(reader, condition as ast.Expression).whenTrue;
  } else {
    if (reader.isJavaScript && expression.type === 'CallExpression') noteInheritance(reader, expression);
    readExpression(reader, expression);
  }
}

function isAssertion({ callee, arguments: [condition] }: ast.CallExpression): boolean {
  if (condition?.type !== 'BinaryExpression' && condition?.type !== 'CallExpression') return false;
  return isNamed(callee, 'assert') || isNamed(callee, 'invariant') || pathOf(callee) === 'assert.ok';
}

function readIf(reader: Reader, node: ast.IfStatement): void {
  const { flow, assignedPaths } = reader;
  const mark = assignedPaths.length;
  const { whenTrue, whenFalse } = readCondition(reader, node.test);
  reader.flow = whenTrue;
  readStatement(reader, node.consequent);
  const afterConsequent = reader.flow;
  reader.flow = whenFalse;
  if (node.alternate) readStatement(reader, node.alternate);
  if (afterConsequent.ended) return;
  if (reader.flow.ended) reader.flow = afterConsequent;
  else resume(reader, flow, mark);
}

function readLoop(reader: Reader, node: Loop): void {
  if (node.type === 'ForInStatement' || node.type === 'ForOfStatement') {
    const collection = readExpression(reader, node.right);
    forgetAssignments(reader);
    bindLoopTarget(
      reader,
      node.left,
      node.type === 'ForInStatement' ? reader.string : elementOf(reader, node, collection),
    );
    return readStatement(reader, node.body);
  }
  const isFor = node.type === 'ForStatement';
  if (isFor && node.init?.type === 'VariableDeclaration')
    readVariables(reader, node.init, node.init, { isLocal: true });
  else if (isFor && node.init) readExpression(reader, node.init as ast.Expression);
  forgetAssignments(reader);
  if (node.type === 'DoWhileStatement') {
    readStatement(reader, node.body);
    readExpression(reader, node.test);
    return;
  }
  if (node.test) reader.flow = readCondition(reader, node.test).whenTrue;
  readStatement(reader, node.body);
  if (isFor && node.update) readExpression(reader, node.update);
}

function elementOf({ facts }: Reader, node: ast.ForOfStatement, collection: Expression): Expression {
  const element = facts.wrap(Op.Element, collection);
  return node.await ? facts.wrap(Op.Await, element) : element;
}

function bindLoopTarget(reader: Reader, target: ast.ForStatementLeft, value: Expression): void {
  if (target.type !== 'VariableDeclaration') return assignTo(reader, target, value);
  const scope = target.kind === 'var' ? reader.hoistingScope : reader.scope;
  for (const { id } of target.declarations) bindPattern(reader, id, value, { scope });
}

function readSwitch(reader: Reader, { discriminant, cases }: ast.SwitchStatement): void {
  readExpression(reader, discriminant);
  const start = reader.flow;
  let previous: Flow | undefined;
  for (const { test, consequent } of cases) {
    reader.flow = start.fork();
    if (test) {
      readExpression(reader, test);
      narrowByEquality(reader, discriminant, test, reader.flow);
    }
    if (previous) reader.flow = Flow.join([reader.flow, previous], reader.facts);
    readStatements(reader, consequent);
    previous = reader.flow;
  }
}

function readTry(reader: Reader, { block, handler, finalizer }: ast.TryStatement): void {
  aside(reader, () => readStatements(reader, block.body));
  if (handler) {
    aside(reader, () => {
      if (handler.param) bindPattern(reader, handler.param, UNKNOWN, { scope: reader.scope });
      readStatements(reader, handler.body.body);
    });
  }
  if (finalizer) readStatement(reader, finalizer);
}

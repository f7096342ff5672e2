import { Flow } from '../facts/flow.ts';
import { Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import { assignTarget, readAssignment } from './assignments.ts';
import { readClass } from './classes.ts';
import { instanceOf, readCondition } from './conditions.ts';
import { definitionOf } from './definitions.ts';
import { elementOf, readExpression, readExpressions } from './expressions.ts';
import type { Frame } from './frame.ts';
import { readFunction } from './functions.ts';
import { readImport, readImportFrom, readPublicNames } from './imports.ts';
import { implicitCall, readForeignNames, valueOfName } from './names.ts';
import { readMatch } from './patterns.ts';
import { noteSwallowed } from './risks.ts';
import { isAsync, pathOf, type Node } from './syntax.ts';
import { readTypeStatement } from './type-definitions.ts';

export function readBlock(frame: Frame, block: Pick<Node, 'children'> | undefined): void {
  if (!block) return;
  const { children } = block;
  for (let position = 0; position < children.length; position++) {
    if (frame.kind === 'module') readPublicNames(frame, children[position]!);
    readStatement(frame, children[position]!, children[position + 1]);
  }
}

function readStatement(frame: Frame, node: Node, following: Node | undefined): void {
  switch (node.type) {
    case 'assignment':
      readAssignment(frame, node, following);
      break;
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition': {
      const definition = definitionOf(frame.text, node);
      if (definition) (definition.node.type === 'class_definition' ? readClass : readFunction)(frame, definition);
      break;
    }
    case 'if_statement':
      readIf(frame, node);
      break;
    case 'return_statement':
      frame.returns.push(node.children[0] ? readExpression(frame, node.children[0]) : frame.facts.nothing);
      frame.flow.ended = true;
      break;
    case 'raise_statement':
      readExpressions(frame, node.children);
      frame.flow.ended = true;
      break;
    case 'break_statement':
    case 'continue_statement':
      frame.loop?.[node.type === 'break_statement' ? 'breaks' : 'continues'].push(frame.flow.fork());
      frame.flow.ended = true;
      break;
    case 'for_statement':
    case 'while_statement':
      readLoop(frame, node);
      break;
    case 'try_statement':
      readTry(frame, node);
      break;
    case 'with_statement':
      readWith(frame, node);
      break;
    case 'match_statement':
      readMatch(frame, node);
      break;
    case 'assert_statement': {
      const { whenTrue, whenFalse } = readCondition(frame, node.children[0]);
      frame.flow = whenFalse;
      readExpression(frame, node.children[1]);
      frame.flow = whenTrue;
      break;
    }
    case 'import_statement':
      readImport(frame, node);
      break;
    case 'import_from_statement':
      readImportFrom(frame, node);
      break;
    case 'global_statement':
    case 'nonlocal_statement':
      readForeignNames(frame, node);
      break;
    case 'type_alias_statement':
      readTypeStatement(frame, node);
      break;
    case 'block':
      readBlock(frame, node);
      break;
    case 'ERROR':
      // A lone name or a parameter list in broken code may be a binding, so it must not count as a use.
      readBlock(frame, {
        children: node.children.filter(({ type }) => type !== 'identifier' && type !== 'parameters'),
      });
      break;
    case 'future_import_statement':
      break;
    case 'string':
      readExpressions(frame, node.children);
      break;
    default:
      readExpression(frame, node);
  }
}

function readIf(frame: Frame, statement: Node): void {
  const { isRuntimeOnly } = frame;
  const exits: Flow[] = [];
  const skipped: { flow: Flow; block: Node | undefined }[] = [];
  for (const clause of [statement, ...statement.children.filter(({ type }) => type === 'elif_clause')]) {
    const test = clause.children[0];
    const block = childOfType(clause, 'block');
    const outcome = test && staticOutcome(frame.text, test);
    const { whenTrue, whenFalse } = readCondition(frame, test);
    if (outcome === false) {
      skipped.push({ flow: whenTrue, block });
    } else {
      frame.flow = whenTrue;
      readBlock(frame, block);
      exits.push(frame.flow);
    }
    frame.flow = whenFalse;
    frame.isRuntimeOnly ||= outcome === true;
  }
  readBlock(frame, childOfType(statement, 'else_clause'));
  exits.push(frame.flow);
  // These come last, so that the other branches decide what a name means.
  frame.isRuntimeOnly = true;
  for (const { flow, block } of skipped) {
    frame.flow = flow;
    readBlock(frame, block);
    exits.push(frame.flow);
  }
  frame.isRuntimeOnly = isRuntimeOnly;
  frame.flow = Flow.join(exits, frame.facts);
}

/** How a type checker for the newest Python decides a test, if it does. */
function staticOutcome(text: string, test: Node): boolean | undefined {
  const source = textOf(text, test);
  if (/^(not +)?(\w+\.)?TYPE_CHECKING$/.test(source)) return test.type !== 'not_operator';
  const comparison = test.type === 'comparison_operator' && /^sys\.version_info(?:\[:2\])? *([<>])/.exec(source);
  return comparison ? comparison[1] === '>' : undefined;
}

function readLoop(frame: Frame, statement: Node): void {
  const { facts, loop: outerLoop } = frame;
  const [first, second] = statement.children;
  const body = childOfType(statement, 'block');
  const isFor = statement.type === 'for_statement';
  const element = isFor && second !== body ? elementOf(frame, statement, readExpression(frame, second)) : UNKNOWN;

  // A later round sees what an earlier one assigned, which is known only once the body has been read.
  const carried: { name: string; before: Expression; placeholder: Expression }[] = [];
  for (const name of assignedPaths(frame.text, body, new Set())) {
    if (!frame.scope.own(name)) {
      frame.flow.assign(name, undefined);
      continue;
    }
    const placeholder = facts.placeholder();
    carried.push({ name, before: valueOfName(frame, name), placeholder });
    frame.assign(name, placeholder);
  }

  const { whenTrue, whenFalse } = readCondition(frame, isFor ? undefined : first);
  frame.flow = whenTrue;
  if (isFor) assignTarget(frame, first, element);
  const loop = (frame.loop = { breaks: [], continues: [] });
  readBlock(frame, body);
  frame.loop = outerLoop;

  frame.flow = Flow.join([frame.flow, ...loop.continues], facts);
  for (const { name, before, placeholder } of carried) {
    facts.replace(placeholder, frame.flow.ended ? before : facts.union([before, valueOfName(frame, name)]));
  }
  frame.flow = whenFalse;
  readBlock(frame, childOfType(statement, 'else_clause'));
  frame.flow = Flow.join([frame.flow, ...loop.breaks], facts);
}

/** The names and dotted paths that the statements under a node assign. */
function assignedPaths(text: string, node: Node | undefined, paths: Set<string>): Set<string> {
  const addTarget = (target: Node | undefined): void => {
    const path = pathOf(text, target);
    if (path) paths.add(path);
    else if (target?.type.includes('pattern')) target.children.forEach(addTarget);
  };
  for (const child of node?.children ?? []) {
    if (child.type === 'assignment' || child.type === 'for_statement') addTarget(child.children[0]);
    const holdsStatements =
      child.type === 'block' || child.type.endsWith('_statement') || child.type.endsWith('_clause');
    if (holdsStatements || child.type === 'assignment') assignedPaths(text, child, paths);
  }
  return paths;
}

function readTry(frame: Frame, statement: Node): void {
  const { facts } = frame;
  noteSwallowed(frame, statement);
  const before = frame.flow.fork();
  readBlock(frame, childOfType(statement, 'block'));
  const afterBody = frame.flow;
  // An exception may come before or after any of the body's assignments.
  const late = afterBody.fork();
  late.ended = before.ended;
  const interrupted = Flow.join([before, late], facts);

  const exits: Flow[] = [];
  for (const clause of statement.children) {
    if (clause.type !== 'except_clause') continue;
    frame.flow = interrupted.fork();
    const header = clause.children.filter(({ type }) => type !== 'block');
    const [caught, name] = header[0]?.type === 'as_pattern' ? header[0].children : header;
    readExpression(frame, caught);
    if (caught && name && /\bas\b/.test(frame.text.slice(caught.end, name.start))) {
      assignTarget(frame, name, instanceOf(frame, caught));
    } else {
      readExpressions(frame, header.slice(1));
    }
    readBlock(frame, childOfType(clause, 'block'));
    exits.push(frame.flow);
  }
  frame.flow = afterBody;
  readBlock(frame, childOfType(statement, 'else_clause'));
  frame.flow = Flow.join([frame.flow, ...exits], facts);
  readBlock(frame, childOfType(statement, 'finally_clause'));
}

function readWith(frame: Frame, statement: Node): void {
  const readItem = (item: Node): void => {
    if (item.type === 'block') return readBlock(frame, item);
    if (item.type === 'tuple') return item.children.forEach(readItem);
    if (item.type !== 'as_pattern') return void readExpression(frame, item);
    const manager = readExpression(frame, item.children[0]);
    const entered = isAsync(frame.text, statement)
      ? frame.facts.wrap(Op.Await, implicitCall(frame, manager, '__aenter__'))
      : implicitCall(frame, manager, '__enter__');
    assignTarget(frame, item.children[1], entered);
  };
  statement.children.forEach(readItem);
}

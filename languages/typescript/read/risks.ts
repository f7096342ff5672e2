import type * as ast from 'oxc-parser';
import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { commentAbove, idleRisk, isValidatorName, swallowedRisk } from '../../marks/risks.ts';
import type { Reader } from './reader.ts';
import { isFunction, memberName, unwrap, type FunctionValue } from './syntax.ts';

type Statement = ast.Statement | ast.Directive;

const LOGGING = /^(?:void \w+;?$|(?:this\.)?(?:console|log|logger)\.\w+\()/;
const COMMENTS = /(?<![:\w])\/\/.*|\/\*[^]*?\*\//g;
const IGNORED_ON_PURPOSE = /^_|ignore|unused/i;

/** Marks a function that only throws, or does nothing and says that it is unfinished, or accepts everything. */
export function noteIdleFunction(reader: Reader, { body, params }: FunctionValue, symbol: OutlineSymbol): void {
  if (!body || symbol.role === 'test' || (body.type === 'BlockStatement' && body.body.length > 4)) return;
  const { text } = reader;
  const work = body.type === 'BlockStatement' ? body.body.filter((statement) => !isIdle(text, statement)) : undefined;
  const last = work?.at(-1);
  const result = work ? (last?.type === 'ReturnStatement' ? last.argument : undefined) : (body as ast.Expression);
  const thrown = work?.length === 1 && last?.type === 'ThrowStatement' ? last.argument : undefined;
  const truth = result && params.length > 0 ? truthOf(result) : undefined;
  const isConstant =
    truth !== undefined && isValidatorName(symbol.name) && (work ?? []).every((each) => onlyGives(text, each, truth));
  const isHollow = work?.length === 0 || (work?.length === 1 && result !== undefined && isPlainLiteral(result));
  if (!thrown && !isConstant && !isHollow) return;

  const comments = [commentAbove(text, body.start), ...(text.slice(body.start, body.end).match(COMMENTS) ?? [])];
  const risk = idleRisk({
    symbol,
    thrown: thrown && text.slice(thrown.start, thrown.end),
    // The end of a doc comment explains nothing.
    comments: comments.filter((comment) => !comment.startsWith('*/')).join('\n'),
    constant: isConstant ? truth : undefined,
  });
  if (risk) reader.risks.push(risk);
}

export function noteSwallowed(reader: Reader, { start, block, handler }: ast.TryStatement): void {
  if (!handler || handler.body.body.some(({ type }) => type !== 'ContinueStatement') || block.body.length === 0) return;
  if (handler.param?.type === 'Identifier' && IGNORED_ON_PURPOSE.test(handler.param.name)) return;
  const { text } = reader;
  if (isCommented(text, start, handler.end)) return;
  const attempt = text.slice(block.body[0]!.start, block.body.at(-1)!.end);
  const hasFallback =
    /\b(?:return|break)\b|\b(?:require|import)\(/.test(attempt) ||
    block.body.every(
      (each) =>
        each.type === 'VariableDeclaration' ||
        (each.type === 'ExpressionStatement' && each.expression.type === 'AssignmentExpression'),
    );
  const risk = swallowedRisk({ symbol: reader.owner, line: reader.lineAt(handler.start), text: attempt, hasFallback });
  if (risk) reader.risks.push(risk);
}

/** `.catch(() => {})` is how a promise is let go on purpose, so it counts only where something is lost by it. */
export function noteSwallowedRejection(reader: Reader, expression: ast.Expression): void {
  const call = expression.type === 'AwaitExpression' ? expression.argument : expression;
  if (call.type !== 'CallExpression' || call.callee.type !== 'MemberExpression' || call.arguments.length !== 1) return;
  const {
    callee,
    arguments: [handler],
  } = call;
  if (memberName(callee) !== 'catch' || !isFunction(handler!)) return;
  const { text } = reader;
  if (
    handler.body?.type !== 'BlockStatement' ||
    handler.body.body.length > 0 ||
    isCommented(text, call.start, call.end)
  )
    return;
  const attempt = text.slice(callee.object.start, callee.object.end);
  const risk = swallowedRisk({
    symbol: reader.owner,
    line: reader.lineAt(handler.start),
    text: attempt,
    hasFallback: true,
  });
  if (risk) reader.risks.push(risk);
}

function isCommented(text: string, start: number, end: number): boolean {
  const lineEnd = text.indexOf('\n', end);
  return text.slice(start, lineEnd < 0 ? undefined : lineEnd).search(COMMENTS) >= 0 || commentAbove(text, start) !== '';
}

function isIdle(text: string, node: Statement): boolean {
  return (
    node.type === 'ExpressionStatement' && LOGGING.test(text.slice(node.start, Math.min(node.end, node.start + 40)))
  );
}

function isPlainLiteral(written: ast.Expression | null): boolean {
  const node = written && unwrap(written);
  if (!node || node.type === 'Literal') return true;
  if (node.type === 'ArrayExpression') return node.elements.length === 0;
  return node.type === 'ObjectExpression'
    ? node.properties.length === 0
    : node.type === 'Identifier' && node.name === 'undefined';
}

/** `true`, `false`, and a promise of either. */
function truthOf(node: ast.Expression): boolean | undefined {
  if (node.type === 'Literal') return typeof node.value === 'boolean' ? node.value : undefined;
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const { object } = node.callee;
  const isResolved = object.type === 'Identifier' && object.name === 'Promise' && memberName(node.callee) === 'resolve';
  return isResolved && node.arguments[0]?.type === 'Literal' ? truthOf(node.arguments[0]) : undefined;
}

function onlyGives(text: string, node: Statement | null, truth: boolean): boolean {
  if (node?.type === 'ReturnStatement') return node.argument !== null && truthOf(node.argument) === truth;
  if (node?.type === 'BlockStatement') return node.body.every((each) => onlyGives(text, each, truth));
  if (node?.type === 'IfStatement')
    return onlyGives(text, node.consequent, truth) && onlyGives(text, node.alternate, truth);
  return !node || isIdle(text, node);
}

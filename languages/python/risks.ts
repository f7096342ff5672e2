import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { commentAbove, idleRisk, isValidatorName, swallowedRisk } from '../marks/risks.ts';
import { childOfType, textOf } from '../tree-sitter/tokens.ts';
import type { Definition } from './definitions.ts';
import type { Frame } from './frame.ts';
import { type Node } from './syntax.ts';

/** Their bodies are never meant to run, or others are registered in their place. */
const DECLARING = /^(?:abstract|overload$|singledispatch|hookspec$|deprecated$)/;
const LOGGING = /^(?:print|warn|warnings\.warn|(?:self\.)?_?log(?:ger|ging)?\.\w+)\(/i;
const LITERALS: readonly string[] = [
  'true',
  'false',
  'none',
  'integer',
  'float',
  'list',
  'dictionary',
  'tuple',
  'string',
];
const COMMENTS = /(?:^|\s)#.*/g;

/** Marks a function that only throws, or does nothing and says that it is unfinished, or accepts everything. */
export function noteIdleFunction(
  { text, file }: Frame,
  { node, name, start }: Definition,
  symbol: OutlineSymbol,
  decorators: readonly string[],
): void {
  const block = node.children.at(-1)!;
  if (block.type !== 'block' || block.children.length > 5) return;
  const work = block.children.filter((statement) => !isIdle(text, statement));
  const only = work.length === 1 ? work[0] : undefined;
  const throws = only?.type === 'raise_statement';
  const takesInput = (): boolean =>
    (childOfType(node, 'parameters')?.children ?? []).some((each) => !/^(?:self|cls)\b/.test(textOf(text, each)));
  // One that can fall off its end has a second answer.
  const mayBeConstant = work.at(-1)?.type === 'return_statement' && isValidatorName(name) && takesInput();
  const answers = mayBeConstant ? new Set(work.flatMap((each) => answersOf(text, each))) : undefined;
  const constant = answers?.size === 1 ? [...answers][0] : undefined;
  const isHollow = work.length === 0 || (only?.type === 'return_statement' && only.children.every(isPlainLiteral));
  if (!(throws || isHollow || constant !== undefined) || decorators.some((each) => DECLARING.test(each))) return;

  const lineEnd = text.indexOf('\n', node.end);
  const inside = text.slice(node.start, lineEnd < 0 ? undefined : lineEnd).match(COMMENTS) ?? [];
  const comments = [commentAbove(text, start), ...inside].join('\n');
  const thrown = throws ? (only.children[0] ? textOf(text, only.children[0]) : '') : undefined;
  const risk = idleRisk({ symbol, thrown, comments, constant });
  if (risk) file.risks.push(risk);
}

export function noteSwallowed(frame: Frame, statement: Node): void {
  const { text } = frame;
  const attempt = childOfType(statement, 'block');
  const clause = statement.children.findLast(({ type }) => type === 'except_clause');
  const handler = clause?.children.at(-1);
  if (!attempt || !clause || handler?.type !== 'block') return;
  if (
    !handler.children.every(
      ({ type }) => type === 'pass_statement' || type === 'ellipsis' || type === 'continue_statement',
    )
  )
    return;
  const caught = clause.children.length > 1 ? text.slice(clause.children[0]!.start, handler.start) : 'Exception';
  if (!/(?<![\w.])(?:Base)?Exception\b/.test(caught)) return;
  const lineEnd = text.indexOf('\n', clause.end);
  if (
    text.slice(statement.start, lineEnd < 0 ? undefined : lineEnd).search(COMMENTS) >= 0 ||
    commentAbove(text, statement.start)
  )
    return;

  const hasFallback =
    childOfType(statement, 'else_clause') !== undefined ||
    /^\s*(?:return|break|import|from \S+ import)\b/m.test(textOf(text, attempt)) ||
    attempt.children.every(({ type }) => type === 'assignment');
  const risk = swallowedRisk({
    symbol: frame.owner,
    line: frame.lineOf(clause),
    text: textOf(text, attempt),
    hasFallback,
  });
  if (risk) frame.file.risks.push(risk);
}

function isIdle(text: string, node: Node): boolean {
  if (node.type === 'call') return LOGGING.test(text.slice(node.start, node.start + 40));
  return node.type === 'string' || node.type === 'pass_statement' || node.type === 'ellipsis';
}

function isPlainLiteral({ type, children }: Node): boolean {
  return children.length === 0 && LITERALS.includes(type);
}

/** What a statement can return. `undefined` stands for anything but a truth, and for any real work. */
function answersOf(text: string, node: Node): (boolean | undefined)[] {
  if (node.type === 'return_statement') {
    const type = node.children[0]?.type;
    return [type === 'true' ? true : type === 'false' ? false : undefined];
  }
  if (node.type !== 'if_statement') return isIdle(text, node) ? [] : [undefined];
  const blocks = [node, ...node.children].flatMap((clause) => childOfType(clause, 'block')?.children ?? []);
  return blocks.flatMap((statement) => answersOf(text, statement));
}

// Macros are never expanded. Their arguments are read where they are items or expressions as they stand, or nearly.
import { Kind, Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import { listAt } from '../../linker/list-at.ts';
import { MACRO } from '../names.ts';
import { define, preambleOf } from './definitions.ts';
import { readExpression, stringIn } from './expressions.ts';
import { moduleNamed, type Frame } from './frame.ts';
import { closerOf, replaceOutermost, withoutMacros } from './masking.ts';
import { readArm } from './statements.ts';
import { isCapitalised, type Node } from './syntax.ts';

const DEEPEST = 12;
const ITEM_START =
  /^\s*(?:(?:pub|fn|mod|use|impl|struct|enum|trait|type|static|extern|macro_rules|(?:async|unsafe|const)\s+\w+(?<!move))\b|\w+!\s*\{)/;
/** What these are given is not run where it stands. */
const QUOTING = /quote|^(?:stringify|cfg|concat|env|include\w*|compile_error|asm|global_asm)$/;
const DIVERGING = /^(?:panic|unreachable|todo|unimplemented|bail)$/;
const STANDARD = /^(?:(?:debug_)?assert\w*|format\w*|e?print(?:ln)?|write(?:ln)?|panic|unreachable|todo|vec|matches)$/;
const PLACEHOLDER = /\{\{|\}\}|\{(\w*)(?::[^{}]*)?\}/g;

export function macroName(frame: Frame, node: Node): string {
  const path = node.children[0];
  return path ? frame.nameOf(path.children.at(-1) ?? path) : '';
}

/** The items in a macro that only wraps them, such as `cfg_if!`, `lazy_static!` or a project's own `cfg_unix!`. */
export function itemsOfMacro(frame: Frame, node: Node): Node[] | undefined {
  const name = macroName(frame, node);
  const body = bodyOf(frame, node);
  if (!body || QUOTING.test(name)) return undefined;
  let { code } = body;
  if (name === 'cfg_if') code = withoutBranches(code);
  else if (!ITEM_START.test(code)) return undefined;
  else if (name === 'bitflags')
    code = code.replace(/(?<=struct \w+):[^{}]*\{[^{}]*\}/g, (flags) => ';'.padEnd(flags.length));
  const { nodes, problem } = frame.file.readTree(
    withoutMacros(code) + (name.endsWith('_local') ? ';' : ''),
    body.start,
  );
  if (problem && !name.startsWith('cfg')) return undefined;
  linkMacro(frame, node.children[0]!);
  return nodes;
}

export function defineMacro(frame: Frame, node: Node): void {
  const { facts, file } = frame;
  const [written] = node.children;
  if (!written) return;
  const declaration = facts.declare(Kind.Function, frame.nameOf(written));
  const isPublic = preambleOf(file, node).attributes.some((each) => each.startsWith('#[macro_export'));
  define(frame, declaration, { node, type: 'Function', headerEnd: written.end, isPublic });
  if (frame.owner) frame.scope.bind(Object.assign(declaration, { name: `${declaration.name}!` }));
  else {
    listAt(file.macros, declaration.name).push(declaration);
    facts.addToScope(MACRO + declaration.name, declaration.name, facts.declared(declaration));
  }
}

export function readMacro(outer: Frame, node: Node): Expression {
  const [path] = node.children;
  const body = bodyOf(outer, node);
  if (!path) return UNKNOWN;
  const name = macroName(outer, node);
  const frame = outer.with({ macroDepth: outer.macroDepth + 1 });
  const hasNames = body && (/[\p{L}_]/u.test(body.code) || /\{[A-Z]/.test(frame.file.text.slice(node.start, node.end)));
  if (!hasNames || QUOTING.test(name)) return readMacroCall(frame, path, []);
  const parse = (before: string, code: string, after: string, start = body.start): Node[] => {
    const { nodes, problem } = frame.file.readTree(before + withoutMacros(code) + after, start - before.length);
    return problem ? [] : (nodes[0]?.children ?? []);
  };
  if (name.endsWith('matches')) {
    const comma = replaceOutermost(body.code, /,/, () => '\0').indexOf('\0');
    const [subject] = parse('[', body.code.slice(0, comma), '];');
    const pattern = replaceOutermost(body.code.slice(comma + 1), /,/, () => '\0').split('\0')[0]!;
    const [, arm] = parse('match 0{', pattern, '=>0}', body.start + comma + 1);
    const value = subject ? readExpression(frame, subject) : UNKNOWN;
    if (arm) readArm(frame, arm, value);
    return UNKNOWN;
  }
  if (/^select(?:_biased)?$/.test(name)) {
    linkMacro(frame, path);
    frame.within(() => parse('{', asStatements(body.code), ';}').forEach((each) => readExpression(frame, each)));
    return UNKNOWN;
  }
  const hasStatements = replaceOutermost(body.code, /;/, () => '\0').includes('\0') && name !== 'vec';
  const values = hasStatements ? parse('{', body.code, '}') : parse('[', asExpressions(name, body.code), '];');
  return frame.within(() => readMacroCall(frame, path, values));
}

/** A macro with its arguments as expressions. */
export function readMacroCall(frame: Frame, path: Node, written: readonly Node[]): Expression {
  const { facts } = frame;
  const name = frame.nameOf(path.children.at(-1) ?? path);
  const isLinked = linkMacro(frame, path);
  const named = new Map<string, Expression>();
  const values = written.map((each) => {
    const [label, value] = each.children;
    // A bare word may mean anything to a macro that is not the standard library's.
    const isWord = each.type === 'identifier' && isLinked && !frame.local(frame.nameOf(each));
    if (isWord && !isCapitalised(frame.nameOf(each)) && !frame.scope.find(frame.nameOf(each), Meaning.Value))
      return UNKNOWN;
    if (each.type !== 'assignment_expression' || !value) return readExpression(frame, each);
    named.set(frame.nameOf(label!), readExpression(frame, value));
    return UNKNOWN;
  });
  const query = /^query(?:_as|_scalar)?$/.test(name) ? written.findIndex(({ type }) => type === 'string_literal') : -1;
  if (query >= 0 && !frame.isTest) {
    const callee = facts.member(moduleNamed(frame.file, 'sqlx'), 'query');
    facts.addWritten(frame.owner, frame.lineOf(path.start), facts.call(Op.Call, callee, [values[query]!]));
  }
  if (DIVERGING.test(name)) return facts.nothing;
  if (name === 'vec') return facts.builtin('Vec', values.slice(0, 1));
  if (name === 'dbg' || name === 'pin') return values[0] ?? UNKNOWN;
  if (name === 'ready') return facts.member(values[0] ?? UNKNOWN, 'ready');
  if (/^(?:try|assert_ok)$/.test(name)) return frame.implied(values[0] ?? UNKNOWN, 'unwrap');
  const format = written.find(({ type }) => type === 'string_literal');
  const parts = format ? formatted(frame, format, values.slice(written.indexOf(format) + 1), named) : [];
  return name === 'format' ? facts.valued(facts.builtin('String'), format ? facts.template(parts) : UNKNOWN) : UNKNOWN;
}

/** False for a macro of the standard library. */
function linkMacro(frame: Frame, path: Node): boolean {
  const { facts, file, scope } = frame;
  const names = frame.nameOf(path).split('::');
  const name = names.at(-1)!;
  const local = scope.find(`${name}!`, Meaning.Value);
  const own = names.length > 1 ? undefined : local ? [local] : file.macros.get(name);
  if (own) {
    // A later definition hides an earlier one, unless only one of them is built.
    const earlier = own.filter(({ line }) => line <= frame.lineOf(path.start));
    const meant = own.every(({ flags }) => flags) || !earlier.length ? own : earlier.slice(-1);
    for (const declaration of meant) frame.site(SiteKind.Call, path.start, facts.declared(declaration));
    return true;
  }
  if (STANDARD.test(name) && !/^assert_(?!eq$|ne$)/.test(name)) return false;
  const imported = scope.find(names[0]!, Meaning.Namespace);
  const full = [...((imported && file.importedPaths.get(imported)) ?? [names[0]!]), ...names.slice(1)];
  const crate = full.length > 1 && !/^(?:crate|self|super)$/.test(full[0]!) ? full[0] || full[1]! : '';
  frame.site(
    SiteKind.Call,
    path.start,
    facts.member(moduleNamed(file, `${MACRO}${full.at(-1)} ${crate}`), full.at(-1)!),
  );
  return true;
}

function bodyOf({ code, macroDepth }: Frame, node: Node): { code: string; start: number } | undefined {
  const from = node.children[0]?.end ?? node.end;
  const opener = code.slice(from, node.end).search(/[([{]/);
  const start = from + opener + 1;
  return opener < 0 || macroDepth >= DEEPEST ? undefined : { code: code.slice(start, node.end - 1), start };
}

/** The parts of a format string. A constant that it names is used there. */
function formatted(
  frame: Frame,
  format: Node,
  values: readonly Expression[],
  named: ReadonlyMap<string, Expression>,
): (string | Expression)[] {
  const { facts } = frame;
  const text = stringIn(frame, format);
  const parts: (string | Expression)[] = [];
  let done = 0;
  let position = 0;
  for (const { 0: written, 1: key, index } of text.matchAll(PLACEHOLDER)) {
    parts.push(text.slice(done, index));
    done = index + written.length;
    const local = key ? frame.local(key) : undefined;
    if (key === undefined) parts.push(written[0]!);
    else if (/^\d*$/.test(key)) parts.push(values[key ? Number(key) : position++] ?? UNKNOWN);
    else if (named.has(key) || local) parts.push(named.get(key) ?? facts.declared(local!));
    else if (/^[A-Z][A-Z\d_]+$/.test(key)) {
      const constant = facts.name(frame.scope, key, Meaning.Value);
      frame.site(SiteKind.Reference, format.start, constant);
      parts.push(constant);
    } else parts.push(UNKNOWN);
  }
  return [...parts, text.slice(done)];
}

function withoutBranches(code: string): string {
  const characters = [...code.replace(/[\ud800-\udfff]/g, '_')];
  let done = 0;
  for (let opener = code.indexOf('{'); opener >= 0; opener = code.indexOf('{', done)) {
    const closer = closerOf(code, opener) ?? code.length;
    characters.fill(' ', done, opener + 1).fill(' ', closer, (done = closer + 1));
  }
  return characters.join('');
}

/** The arms of `select!`, as `pattern = future; handler;`. */
function asStatements(code: string): string {
  return replaceOutermost(code, /,\s*if\b|\bbiased\b|\b(?:else|default|complete)\s*=>|=>|,/, (found) =>
    ';'.padEnd(found.length),
  );
}

/** Without the signs that loggers, `json!` and macros for maps put between expressions. */
function asExpressions(name: string, code: string): string {
  if (name === 'json')
    return code.replace(/[{}]|(?<=")\s*:(?!:)|\bnull\b/g, (sign) => JSON_SIGNS[sign.trim()]!.padEnd(sign.length));
  return replaceOutermost(code, /=>|(?<=(?:^|[,=])\s*)[%?]|^\s*(?:target|parent):(?!:)/, (sign) =>
    (sign === '=>' ? ',' : '').padEnd(sign.length),
  );
}

const JSON_SIGNS: Readonly<Record<string, string>> = { '{': '[', '}': ']', ':': ',', null: '0' };

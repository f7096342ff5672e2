import type { GraphNode } from '../../contracts/graph.ts';
import { counted } from '../../contracts/operations/answer.ts';
import { codeTextOf } from '../../languages/code-text.ts';
import { python } from '../../languages/python/language.ts';
import { languageOf } from '../../languages/registry.ts';
import { typescript } from '../../languages/typescript/language.ts';
import type { FileText } from './file-text.ts';

/** How a function is called. */
export interface Signature {
  /** Without the receiver. */
  parameters: Parameter[];
  /** It takes any number of further arguments, or of further keywords. */
  hasRest: boolean;
  hasKeywords: boolean;
  isAsync: boolean;
  /** Plain JavaScript lets a call pass too few arguments or too many. */
  isLenient: boolean;
  /** A call by its path passes the receiver as the first argument. */
  hasReceiver?: boolean;
}

interface Parameter {
  name: string;
  type: string;
  isOptional: boolean;
  passed: 'position' | 'keyword' | 'either';
}

/** The arguments of one call. */
export interface Arguments {
  /** Without white space. */
  text: string;
  count: number;
  keywords: string[];
  /** What it spreads cannot be counted. */
  spreads: boolean;
  /** It is written `Type::name(…)`. */
  isByPath?: boolean;
}

/** Gives nothing for what is not called, or when its head cannot be read. */
export function signatureOf(node: GraphNode, source: FileText): Signature | undefined {
  if (!node.signature || (node.type !== 'Function' && node.type !== 'Method') || node.role === 'test') return undefined;
  const language = languageOf(node.path);
  const isPython = language === python;
  if (!isPython && language !== typescript) return declaredSignature(node);
  const { bare } = codeTextOf(node.signature, node.path);
  const whole = source.slice('bare', node);
  // A call may fit any of several overloads, and a property is not called at all.
  const heads =
    whole.match(new RegExp(String.raw`^[^\S\n]*(?:\w+ )*${escaped(node.name)}\??\s*[<([].*(?<!\);?)$`, 'gm')) ?? [];
  const indents = heads.map((head) => head.search(/\S/));
  if (indents.filter((indent) => indent === indents[0]).length > 1 || /^(?:\w+ )*[gs]et \w/.test(bare))
    return undefined;
  const open = openingOf(bare);
  const items = open < 0 ? undefined : itemsFrom(bare, open, !isPython);
  if (!items) return undefined;

  const signature: Signature = {
    parameters: [],
    hasRest: false,
    hasKeywords: false,
    isAsync: /\basync\b/.test(bare.slice(0, open)),
    isLenient: !isPython && !/\.[cm]?tsx?$/.test(node.path),
  };
  const hasReceiver = isPython && node.type === 'Method' && !/^\s*@staticmethod\b/m.test(whole.split(/\bdef\b/, 1)[0]!);
  let passed: Parameter['passed'] = isPython ? 'either' : 'position';
  for (const [position, item] of items.entries()) {
    if (item.startsWith('**')) signature.hasKeywords = true;
    else if (/^(?:\*|\.\.\.)/.test(item)) [signature.hasRest, passed] = [item !== '*', 'keyword'];
    else if (item === '/') for (const earlier of signature.parameters) earlier.passed = 'position';
    else if (position > 0 || !(hasReceiver || /^this\s*:/.test(item)))
      signature.parameters.push(parameterOf(item, passed));
  }
  return signature;
}

/** Whether the calls of a function in this file can be held against its signature. */
export function readsSignatures(path: string): boolean {
  const language = languageOf(path);
  return language === python || language === typescript || language?.parameter !== undefined;
}

/** By the pattern that its language gives for one parameter. */
export function declaredSignature({ path, name, signature = '' }: GraphNode): Signature | undefined {
  const { parameter } = languageOf(path) ?? {};
  const { bare } = codeTextOf(signature, path);
  const head = new RegExp(String.raw`(?<![\w@])${escaped(name)}\s*(?=[<[(])`).exec(bare);
  const rest = head
    ? bare
        .slice(head.index + head[0].length)
        .replaceAll('->', '=>')
        .replaceAll('<-', '__')
    : '';
  const items = parameter && openingOf(rest) >= 0 ? itemsFrom(rest, openingOf(rest), true) : undefined;
  const read = items?.map((item) => parameter!.exec(item)?.groups);
  if (!read?.every((groups) => groups !== undefined)) return undefined;
  const parameters = read
    .filter((groups) => !groups.receiver && !groups.rest)
    .map(({ name = '', type = '', optional }): Parameter => ({
      name,
      type: type.replace(/\s+/g, ''),
      isOptional: Boolean(optional),
      passed: 'position',
    }));
  const hasRest = read.some((groups) => groups.rest);
  const hasReceiver = read.some((groups) => groups.receiver);
  return {
    parameters,
    hasRest,
    hasReceiver,
    hasKeywords: false,
    isAsync: /\basync\b/.test(bare),
    isLenient: false,
  };
}

/** The calls of any of these names that start on a line. */
export function callsOn(source: FileText, line: number, names: readonly string[]): Arguments[] {
  const start = source.offsetOf(line);
  const callee = new RegExp(
    String.raw`(?<![\w$]|def |function )(?:${names.map(escaped).join('|')})(?:<[^()]*>)?(?:\?\.)?\(`,
    'g',
  );
  return [...source.slice('bare', { start: line, end: line }).matchAll(callee)].flatMap(({ 0: head, index }) => {
    const items = itemsFrom(source.bare, start + index + head.length - 1, false);
    if (!items) return [];
    const keywords = source.isPython ? items.flatMap((item) => /^(\w+)\s*=(?!=)/.exec(item)?.[1] ?? []) : [];
    // The commas in `|a, b|` and `::<K, V>` part no arguments.
    const spreads = items.some((item) => /^(?:\*|\.\.\.|(?:&|mut |move |async )*\|[^|]*$)|::<[^>]*$/.test(item));
    const isByPath = source.bare.endsWith('::', start + index);
    return {
      isByPath,
      text: items.join().replace(/\s+/g, ''),
      count: items.length - keywords.length,
      keywords,
      spreads,
    };
  });
}

/** Why a call cannot work, as a phrase that starts with a verb. */
export function misfitOf(call: Arguments, signature: Signature): string | undefined {
  const { keywords, spreads } = call;
  const count = countFor(call, signature);
  const { parameters, hasRest, hasKeywords } = signature;
  const takes = (name: string): boolean => parameters.some((each) => each.name === name && each.passed !== 'position');
  const unknown = hasKeywords ? undefined : keywords.find((name) => !takes(name));
  if (unknown) return `passes ${unknown}=, which it does not take`;
  if (spreads) return undefined;
  const positional = parameters.filter(({ passed }) => passed !== 'keyword');
  if (count > positional.length && !hasRest)
    return `passes ${counted(count, 'argument')}, and it takes ${positional.length}`;
  const given = new Set([...positional.slice(0, count).map(({ name }) => name), ...keywords]);
  const missing = parameters.find(({ name, isOptional }) => !isOptional && !given.has(name));
  return missing && `does not pass ${missing.name}`;
}

function countFor({ count, isByPath }: Arguments, { hasReceiver }: Signature): number {
  return isByPath && hasReceiver ? count - 1 : count;
}

/** Why arguments that still fit now reach other parameters than before. */
export function shiftOf(call: Arguments, before: Signature, after: Signature): string | undefined {
  const count = countFor(call, after);
  const [olds, news] = [before, after].map(({ parameters }) =>
    parameters.filter(({ passed }) => passed !== 'keyword').map(({ name }) => name),
  ) as [string[], string[]];
  const at = olds.findIndex(
    (name, index) =>
      index < Math.min(count, news.length) &&
      news[index] !== name &&
      (news.includes(name) || olds.includes(news[index]!)),
  );
  return at < 0 ? undefined : `passes ${olds[at]} where it now takes ${news[at]}`;
}

/** What only a type checker or a test could judge. A type that gains alternatives still takes the old ones. */
export function doubtOf({ count, keywords }: Arguments, before: Signature, after: Signature): string | undefined {
  if (after.isAsync !== before.isAsync)
    return `calls it as before, and it is ${after.isAsync ? 'now' : 'no longer'} async`;
  const retyped = before.parameters.find(({ name, type }, index) => {
    const now = after.parameters.find((each) => each.name === name)?.type ?? after.parameters[index]?.type;
    const isNarrower =
      type && now && !/^(?:any|unknown|Any|object)$/.test(now) && !type.split('|').every((part) => now.includes(part));
    return isNarrower && (index < count || keywords.includes(name));
  });
  return retyped && `passes ${retyped.name}, whose type changed`;
}

function parameterOf(item: string, passed: Parameter['passed']): Parameter {
  const text = item.replace(/^(?:@\w+(?:\([^)]*\))?\s+|(?:public|private|protected|readonly|override)\s+)+/, '');
  let flat = text.replaceAll('=>', '~~');
  for (let last = ''; last !== flat;)
    [last, flat] = [flat, flat.replace(/[([{<][^()[\]{}<>]*[)\]}>]/g, (all) => '_'.repeat(all.length))];
  const [name, mark, type, rest] = /^([^?:=]*)(\??)\s*(:[^=]*)?(=?)/.exec(flat)!.slice(1) as [
    string,
    string,
    string?,
    string?,
  ];
  const typeStart = flat.indexOf(':') + 1;
  return {
    name: text.slice(0, name.length).trim().replace(/\s+/g, ' '),
    type: type ? text.slice(typeStart, typeStart + type.length - 1).replace(/\s+/g, '') : '',
    // What a callback returns does not make it optional.
    isOptional: !!mark || !!rest || /^[^~]*\bvoid\b/.test(type ?? ''),
    passed,
  };
}

/** The first parenthesis outside type parameters. */
function openingOf(head: string): number {
  let depth = 0;
  for (const { 0: token, index } of head.matchAll(/=>|[<>[\](]/g)) {
    if (token === '(' && depth === 0) return index;
    depth += '<['.includes(token) ? 1 : '>]'.includes(token) ? -1 : 0;
  }
  return -1;
}

/** What stands between the commas of the parentheses that open here. */
function itemsFrom(bare: string, open: number, hasTypes: boolean): string[] | undefined {
  // Among arguments, `<` is a comparison unless it follows a name and closes before a call.
  const tokens = hasTypes ? /=>| <[<=]? |[([{<>}\]),]/g : /(?<=\w)<[\w\s,.[\]<>|]+>(?=\()|\blambda\b[^:]*:|[([{}\]),]/g;
  const items: string[] = [];
  const opened: string[] = [];
  let start = open + 1;
  tokens.lastIndex = open;
  for (let match; (match = tokens.exec(bare));) {
    const [token] = match;
    const isInAngles = opened.at(-1) === '<';
    if (token.length > 1 || (token === '>' && !isInAngles)) continue;
    // It was a comparison in a default value, so the commas since then are in doubt.
    if (isInAngles && '}])'.includes(token)) return undefined;
    if ('([{<'.includes(token)) opened.push(token);
    else if (token !== ',') opened.pop();
    const depth = opened.length;
    if (depth > 1 || (depth === 1 && token !== ',')) continue;
    items.push(bare.slice(start, match.index).trim());
    start = match.index + 1;
    if (depth === 0) return items.filter(Boolean);
  }
  return undefined;
}

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

import type { Risk } from '../../contracts/marks.ts';
import type { Extraction, OutlineSymbol } from '../../contracts/parsing.ts';

/** A function that does no work, as any language can tell it. */
export interface IdleFunction {
  symbol: OutlineSymbol;
  /** What it throws as written, or else nothing: it is empty or gives a literal. */
  thrown?: string;
  /** Those in its body and right above it. */
  comments: string;
  /** What a function with parameters gives on every path. */
  constant?: boolean;
}

/** An attempt whose every error is caught and dropped without a comment. */
export interface SilentAttempt {
  symbol: OutlineSymbol | undefined;
  line: number;
  text: string;
  /** It only works out a value, imports or returns, so the code around it has another way. */
  hasFallback: boolean;
}

const VALIDATOR =
  /^[_#]*(?:(?:is|has)_?(?:valid|authori[sz]ed|authenticated|allowed|permitted|permissions?|access)|validate|verify|authori[sz]e|authenticate|check_?(?:password|token|signature|auth(?:ori[sz]ation|entication)?|permissions?|access|credentials?|csrf))/i;
const UNFINISHED =
  /\b(?:TODO|FIXME|XXX|TBD)\b|\b(?:[Tt]odo|[Ii]mplement (?:me|this)|[Nn]ot yet implemented|[Ii]mplemented yet|[Cc]oming soon)\b/;
/** A remark such as `TODO: remove in 3.0` is about other work than writing this body. */
const TO_WRITE =
  /\b(?:TODO|FIXME)\b\W*$|\b(?:TODO|FIXME)\b.*\b(?:implement|real|actual(?:ly)?|fill|finish|write|wire|hook up|stub|placeholder|hard-?coded)\b/im;
const PROVISIONAL = /\b(?:WIP|implement later|placeholder|stub(?:bed)?|for now)\b/i;
const NOT_IMPLEMENTED = /not[ _]?(?:yet[ _]?)?implemented|unimplemented/i;
const SAYS_NOTHING_MORE =
  /^(?:new )?[\w.]+(?:\(\s*(?:["'`](?:(?:method|function) )?(?:not |un)implemented\W*["'`],?)?\s*\))?$/i;
const DELIBERATE =
  /sub-?class|overrid|abstract|child class|derived|implement(?:ed)? (?:by|in)|must (?:be )?implement|should (?:be )?implement|support|\bno-?op\b|intentional|deliberate|on purpose|by design/i;
const MEANT_CONSTANT = /\b(?:default|always|never|every|any|all|nothing|no)\b/i;
const CLEANUP =
  /(?:^|[._\s]|(?=[A-Z]))(?:[Cc]lose|[Cc]lean_?[Uu]p|[Dd]ispose|[Dd]estroy|[Ss]hutdown|[Tt]ear_?[Dd]own|[Aa]bort|[Cc]ancel|[Dd]isconnect|[Kk]ill|[Tt]erminate|[Ss]top|[Rr]elease|[Rr]ollback|unlink|rm(?:tree|dir)?|remove|quit|del__|exit__)(?![a-z])/;
const STORES =
  /\b((?:save|commit|persist|insert|upsert|charge|refund|transfer|pay|enqueue|send_?[Ee]?[Mm]ail)(?:[A-Z_]\w*)?)\(/;
/** A browser may refuse it, and a page is meant to work without. */
const BROWSER_STORAGE = /^(?:window\.)?(?:local|session)Storage\.[^\n]*$/;
const LONGEST_ATTEMPT = 80;

export function addRisks(extraction: Extraction, risks: readonly Risk[]): void {
  if (risks.length === 0) return;
  const marks = (extraction.marks ??= {});
  marks.risks = [...(marks.risks ?? []), ...risks].sort((a, b) => a.line - b.line);
}

export function isValidatorName(name: string): boolean {
  const start = VALIDATOR.exec(name)?.[0];
  return start !== undefined && !/[a-z]/.test(name[start.length] ?? '');
}

export function idleRisk({ symbol, thrown, comments, constant }: IdleFunction): Risk | undefined {
  const place = { line: symbol.start, symbol: symbol.qualifiedName };
  const remarks = `${symbol.doc ?? ''}\n${comments}`;
  const isExplained = !UNFINISHED.test(remarks) && (DELIBERATE.test(remarks) || MEANT_CONSTANT.test(remarks));
  if (constant !== undefined && !isExplained) return { ...place, kind: 'constant', value: constant };
  const form = stubFormOf({ thrown, comments, doc: symbol.doc });
  return form && form !== 'doubtful' ? { ...place, kind: 'stub', form } : undefined;
}

/**
 * What a function that does no work admits of itself. `doubtful` is too little to hold against old code, where it may be
 * meant, and enough against code that was just handed in as finished.
 */
export function stubFormOf({
  thrown,
  comments,
  doc = '',
}: Pick<IdleFunction, 'thrown' | 'comments'> & { doc?: string }):
  'unfinished' | 'unexplained' | 'doubtful' | undefined {
  const remarks = `${doc}\n${comments}`;
  const isMissing = NOT_IMPLEMENTED.test(thrown ?? '');
  if (!DELIBERATE.test(`${thrown ?? ''}\n${remarks}`)) {
    if (UNFINISHED.test(thrown ?? '') || (isMissing ? UNFINISHED : TO_WRITE).test(remarks)) return 'unfinished';
    if (isMissing && SAYS_NOTHING_MORE.test(thrown!) && !comments.trim()) return 'unexplained';
  }
  return isMissing || hintsAtMoreWork(thrown ?? comments) ? 'doubtful' : undefined;
}

export function hintsAtMoreWork(text: string): boolean {
  return UNFINISHED.test(text) || NOT_IMPLEMENTED.test(text) || PROVISIONAL.test(text);
}

export function swallowedRisk({ symbol, line, text, hasFallback }: SilentAttempt): Risk | undefined {
  const loses = STORES.exec(text)?.[1];
  const calls = text.match(/[\w$]+(?=\()/g) ?? [];
  // Whoever tidies up can do nothing about a failure.
  const tidiesUp = CLEANUP.test(symbol?.name ?? '') || calls.some((name) => CLEANUP.test(name));
  if (!loses && (hasFallback || tidiesUp || BROWSER_STORAGE.test(text))) return undefined;
  const attempt = text.trim().split('\n', 1)[0]!.slice(0, LONGEST_ATTEMPT);
  return { kind: 'swallowed', line, symbol: symbol?.qualifiedName, attempt, ...(loses && { loses }) };
}

/** The comment that ends on the line before this offset's. An anchor is left out, since it explains nothing. */
export function commentAbove(text: string, offset: number): string {
  const end = text.lastIndexOf('\n', offset - 1);
  const line = end > 0 ? text.slice(text.lastIndexOf('\n', end - 1) + 1, end).trim() : '';
  return /^(?:#(?!\w)|\/\/)|\*\/$/.test(line) && !line.includes('@memory:') ? line : '';
}

import type { Risk } from '../../contracts/marks.ts';
import { MASK } from '../../contracts/parsing.ts';
import { Lines } from '../facts/lines.ts';
import { hasKnownToken } from '../secrets.ts';

type Form = (Risk & { kind: 'secret' })['form'];

const MADE_UP =
  /example|sample|dummy|fake|placeholder|change_?-?(?:me|this)|your|foo|test|mock|demo|invalid|secret|passw|xxxx|0000|1234|abcd|\.\.\./i;
/** A long random text holds a short word now and then. */
const PLAINLY_MADE_UP = /example|sample|dummy|placeholder|your[_-]|x{6}|0{8}|123456|abcdef/i;
/** Test modes, keys that are meant for browsers, and tokens that expire. */
const LESSER_TOKEN = /^(?:[sr]k_test|AIza|eyJ)/;
/** Words on a line that keep its values from being marked. */
export const WAIVER = /\bnosec(?:ret)?\b|noqa: ?S10|allowlist secret|gitleaks:allow|not a secret|public key/i;
/** Whoever is given a signed link is given the id of its key too. */
const KEY_ID_IN_LINK = /(?<=[?&;][\w-]{1,30}=)A[KS]IA[A-Z0-9]{16}\b/g;
/** Every triple-quoted string, so that an end is never taken for a start, and each doc comment. */
const LONG_TEXT = /("""|''')[^]*?(?:\1|$)|(?<=(?:^|\n)[ \t]{0,40})\/\*\*\s[^]*?(?:\*\/|$)/g;
/** A docstring is the first thing in a file or a block, or follows the variable that it is about. */
const STARTS_A_STATEMENT = /(?:^|[^\s(,=[{\\+]\s*\n)\s*[ru]?$/;
const MOST_MARKED = 100;

/** Masking errs towards hiding. These are the values that it hid which look real. No mark tells anything of a value. */
export function secretsIn(original: string, masked: string): Risk[] {
  const before = original.split('\n');
  const risks: Risk[] = [];
  const documenting = docLinesIn(original);
  let keyLine: number | undefined;
  for (const [index, line] of masked.split('\n').entries()) {
    if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(line)) keyLine = index + 1;
    if (line !== before[index] && risks.length < MOST_MARKED) {
      if (keyLine === undefined) {
        const linked: string[] = before[index]!.match(KEY_ID_IN_LINK) ?? [];
        const values = hiddenIn(before[index]!, line).filter((value) => !linked.includes(value));
        const form = WAIVER.test(line) ? undefined : strongest(values.map(formOf));
        // Documentation shows made-up values, which only a provider's format tells from real ones.
        if (form === 'issued' || (form && !documenting.has(index + 1)))
          risks.push({ kind: 'secret', line: index + 1, form });
      } else if (risks.at(-1)?.line !== keyLine) risks.push({ kind: 'secret', line: keyLine, form: 'private_key' });
    }
    if (line.includes('-----END ') || (line === before[index] && keyLine! + 4 <= index)) keyLine = undefined;
  }
  return risks;
}

function docLinesIn(text: string): Set<number> {
  const lines = new Lines(text);
  const found = new Set<number>();
  for (const { 0: long, 1: quotes, index } of text.matchAll(LONG_TEXT)) {
    if (quotes && !STARTS_A_STATEMENT.test(text.slice(Math.max(0, index - 80), index))) continue;
    for (let line = lines.at(index); line <= lines.at(index + long.length - 1); line++) found.add(line);
  }
  return found;
}

function hiddenIn(original: string, masked: string): string[] {
  const [first, ...rest] = masked.split(MASK);
  let start = first!.length;
  return rest.map((kept, index) => {
    const end = index === rest.length - 1 ? original.length - kept.length : original.indexOf(kept, start + 1);
    const value = original.slice(start, Math.max(start, end));
    start = end + kept.length;
    return value;
  });
}

function formOf(value: string): Form | undefined {
  if (/\s|^\{.*\}$/.test(value) || new Set(value).size < 6) return undefined;
  if (hasKnownToken(value)) {
    if (PLAINLY_MADE_UP.test(value) || new Set(value).size < 12) return undefined;
    return LESSER_TOKEN.test(value) ? 'weak' : 'issued';
  }
  if ((value.length < 32 ? MADE_UP : PLAINLY_MADE_UP).test(value) || !/\d/.test(value) || !/[a-z]/i.test(value))
    return undefined;
  // Words and version numbers have few places where a digit meets a letter.
  const switches = value.match(/\d[a-z]|[a-z]\d|[^\w.-]\w/gi)?.length ?? 0;
  return value.length >= 16 && switches >= 3 ? 'random' : 'weak';
}

function strongest(forms: readonly (Form | undefined)[]): Form | undefined {
  return (['issued', 'random', 'weak'] as const).find((form) => forms.includes(form));
}

import { counted } from '../answer.ts';
import {
  alignmentLine,
  checkLines,
  factorLine,
  gateLine,
  placeLabel,
  remarkGroups,
  remarkText,
  type Review,
  riskLine,
  sizeLine,
  testsTitle,
} from './review.ts';

/** No host makes a mention, reference, link, emoji or markup of such a word. Seven hex digits would link a commit. */
const PLAIN_WORD = /^[("]*(?![\da-f]{7,}\b)[\p{L}\p{N}]+(?:['-]\p{Ll}+)*[.,;:)"]*$/iu;
const LONGEST_TEXT = 600;

/** Every line starts with words of ours, so none can be a quick action. Past `mostBytes`, the last remarks go. */
export function markdownOf(review: Review, mostBytes = Infinity): string {
  const isShort = (text: string): boolean => new TextEncoder().encode(text).length <= mostBytes;
  for (let count = review.remarks.length; ; count = Math.floor(count * 0.8)) {
    const text = pageOf({ ...review, remarks: review.remarks.slice(0, count) });
    if (isShort(text) || count === 0) return text;
  }
}

/** Puts each run of words that a host could act on into a code span, in which it acts on nothing. */
export function asText(text: string): string {
  const short = [...text].length > LONGEST_TEXT ? `${[...text].slice(0, LONGEST_TEXT).join('')}…` : text;
  const words = short.replace(/[\p{Cc}\p{Cf}]/gu, ' ').match(/`[^`]+`[.,;:)]*(?!\S)|\S+/g) ?? [];
  return words
    .map((word) => {
      if (PLAIN_WORD.test(word)) return word;
      const [, opening = '', core = word, closing = ''] = /^(\((?=[^(]*$))?(.+?)([.,;:]*)$/s.exec(word)!;
      const spare = core.endsWith(')') && !core.includes('(') && core.length > 1 ? ')' : '';
      return opening + asCode(core.slice(0, core.length - spare.length).replace(/^`([^`]+)`$/, '$1')) + spare + closing;
    })
    .join(' ');
}

function asCode(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, '\uFFFD').slice(0, LONGEST_TEXT);
  // The hosts' scanners for commands and mentions do not all count backticks as Markdown does.
  return `\`${line.replaceAll('`', 'ˋ').replace(/\p{Cs}/gu, '')}\``;
}

function pageOf(review: Review): string {
  const { risk, alignment, notes, tests, totals, remarks } = review;
  const facts = [sizeLine(review), ...(alignment ? [alignmentLine(alignment)] : []), ...checkLines(review), ...notes];
  const missing = totals.remarks - remarks.length;
  return [
    '## Codeatlas review',
    asText(gateLine(review)).replace(/^\w+/, '**$&**'),
    ...remarkGroups(review).flatMap((group) => [
      `### ${asText(group.title)}`,
      group.remarks.map((remark) => `- ${asCode(placeLabel(remark))} ${asText(remarkText(remark))}`).join('\n'),
    ]),
    missing > 0 && `Left out for length: ${counted(missing, 'more remark')}.`,
    risk && `### ${riskLine(risk)}`,
    risk?.factors
      .flatMap((factor) => [
        `- ${asText(factorLine(factor))}`,
        ...factor.evidence.map((each) => `  - ${asCode(placeLabel(each))} ${asText(each.text)}`),
      ])
      .join('\n'),
    tests.total > 0 && `### ${testsTitle(review)}\n\n${tests.first.map((path) => `- ${asCode(path)}`).join('\n')}`,
    '### What was checked',
    facts.map((fact) => `- ${asText(fact)}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

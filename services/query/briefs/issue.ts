import { stripVTControlCharacters } from 'node:util';
import { counted } from '../../../contracts/operations/answer.ts';
import { MAX_ISSUE_CHARACTERS } from '../../../contracts/pages.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { GAP, HEADING, isTitle, type Line, linesOf, NAMES_CODE } from '../../../graph/search/issue-parts.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { loadTraceReaders, readTrace } from '../../../languages/traces/read.ts';

const KEPT_FRAMES = 8;
/** Code repeats shorter lines as a matter of course. */
const SHORTEST_REPEAT = 20;
/** About the description's first paragraphs. */
const LEADING_LINES = 6;
const LONGEST_CODE_LINE = 240;

const FORM_LINE = /^\s*(?:[-*] \[[ xX]\] (?:I|I['’]\w+)\b.*|_No response_|N\/A|[-*_]{3,})$/;
const FRONT_MATTER = /^---\n(?:(?:name|about|title|labels|assignees|type):.*\n)+---\n/;
/** What `gh` and `glab` print above an issue when they are piped. */
const FIELDS = /^title:\t(.*)\n(?:[\w-]+:.*\n)+--(?:\n|$)/;
/** Its group is code, where a tag is the subject. */
const DECORATION =
  /(`[^`]*`)|<summary>[^<>]*<\/summary>|<\/?(?:details|summary|br|p)\s*\/?>|<img\s[^<>]*>|!\[[^\][]*\]\([^()]*\)/gi;

/** Text without secrets, and without the characters that steer a terminal or hide from a reader. */
export function plainText(text: string): string {
  const lines = stripVTControlCharacters(text)
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\u200B\u202A-\u202E\u2060-\u2069\uFEFF\u{E0000}-\u{E007F}]/gu, '')
    .split('\n');
  return maskSecrets(lines.map((line) => line.trimEnd()).join('\n'), '').trim();
}

/** An issue without its template, cut to its most telling lines if it takes more than `bytes` as a quote. */
export async function condensed(issue: string, bytes: number): Promise<{ text: string; lacks?: string }> {
  const { lines: all, comments } = linesOf(plainText(issue).replace(FRONT_MATTER, '').replace(FIELDS, '# $1\n'));
  const whole = withoutTemplate(all);
  const costOf = (text: string): number => Buffer.byteLength(text) + '> \n'.length;
  const fits = whole.reduce((sum, { text }) => sum + costOf(text), 0) <= bytes;
  const lines = fits
    ? whole
    : whole.map((line) => ({
        ...line,
        text: clipped(line.text, line.isCode ? LONGEST_CODE_LINE : Math.floor(bytes / 2)),
      }));

  const kept = new Set(fits ? lines.keys() : []);
  const fences = fencesOf(lines);
  let room = bytes - costOf(GAP);
  for (const place of fits ? [] : await byWorth(lines)) {
    const wanted = [...new Set([place, ...fences[place]!])].filter((each) => !kept.has(each));
    const isApart = (each: number): boolean => !kept.has(each - 1) && !kept.has(each + 1);
    const cost = wanted.reduce((sum, each) => sum + costOf(lines[each]!.text) + (isApart(each) ? costOf(GAP) : 0), 0);
    if (cost > room) continue;
    room -= cost;
    for (const each of wanted) kept.add(each);
  }
  const shown: string[] = [];
  for (const [place, { text }] of lines.entries()) {
    if (kept.has(place)) shown.push(text);
    else if (text && shown.at(-1) !== GAP) shown.push(GAP);
  }
  const cut = lines.filter(({ text }, place) => text && (!kept.has(place) || text !== whole[place]!.text)).length;
  const lacks = [
    cut > 0 && `all or part of ${counted(cut, 'line')}`,
    comments > 0 && counted(comments, 'HTML comment'),
    issue.length >= MAX_ISSUE_CHARACTERS - 1 && `whatever came after ${MAX_ISSUE_CHARACTERS} characters`,
  ].filter(Boolean);
  return { text: shown.join('\n').trim(), lacks: lacks.join(', ') || undefined };
}

function withoutTemplate(lines: readonly Line[]): Line[] {
  const kept: Line[] = [];
  // From the end, so that a heading is known to have nothing under it.
  let isEmpty = true;
  for (const [place, line] of [...lines.entries()].reverse()) {
    // A title is not Markdown, and indented lines may be code.
    const isLiteral = line.isCode || (place === 0 && !/^(?:<|!\[)/.test(line.text)) || /^(?: {4}|\t)/.test(line.text);
    const text = isLiteral ? line.text : line.text.replace(DECORATION, '$1').trimEnd();
    const isHeading = !line.isCode && HEADING.test(text);
    const isNeedless = !line.isCode && (FORM_LINE.test(text) || (!text && !kept.at(-1)?.text));
    if (isNeedless || (isHeading && isEmpty && !isTitle(lines, place))) continue;
    if (text) isEmpty = isHeading;
    kept.push({ ...line, text });
  }
  return kept.reverse();
}

/** The places of the lines: the opening, a trace's innermost frames, prose that names code, and last what repeats. */
async function byWorth(lines: readonly Line[]): Promise<number[]> {
  const failures = readTrace(lines.map(({ text }) => text).join('\n'), await loadTraceReaders());
  const frames = (failures?.failures ?? [])
    .flatMap((failure) => failure.frames)
    .filter(({ file }) => failures!.reader.placeOf(file.replaceAll('\\', '/')).kind !== 'runtime')
    .slice(0, KEPT_FRAMES)
    .map(({ file, line }) => lines.findLastIndex(({ text }) => text.includes(file) && text.includes(`${line}`)));
  // Around a frame stand its source, its function or its error, by language.
  const depths = new Map(
    frames
      .flatMap((place, depth) => (place < 0 ? [] : [-1, 0, 1, 2].map((step) => [place + step, depth] as const)))
      .reverse(),
  );

  const shapes = new Set<string>();
  let [prose, intoBlock] = [0, 0];
  const ranks = lines.map(({ text, isCode, isFence }, place) => {
    const shape = text.replace(/\b[\da-f]{4,}\b|\d+/g, '0');
    const isRepeat = shapes.has(shape) && shape.trim().length > SHORTEST_REPEAT;
    shapes.add(shape);
    intoBlock = isFence ? 0 : intoBlock + 1;
    if (text.startsWith('Traceback ')) return 1;
    if (depths.has(place)) return 1 + depths.get(place)! / 3;
    if (!text || isFence || isRepeat) return Infinity;
    if (isCode) return 3 + intoBlock / LEADING_LINES;
    if (HEADING.test(text) && place > 0) return 3;
    return ++prose <= LEADING_LINES ? prose / 2 : NAMES_CODE.test(text) ? 3 : 4;
  });
  return [...lines.keys()].filter((place) => ranks[place]! < Infinity).sort((a, b) => ranks[a]! - ranks[b]!);
}

/** For each line, the places of the fences of its block. A block may lack its second. */
function fencesOf(lines: readonly Line[]): number[][] {
  let open: number[] | undefined;
  return lines.map(({ isFence }, place) => {
    const fences = open ?? [];
    if (isFence) open = fences.push(place) === 1 ? fences : undefined;
    return fences;
  });
}

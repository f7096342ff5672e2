import type { AdrStatus } from '../../contracts/rules.ts';

/** What one ADR says of itself. */
export interface AdrText {
  title?: string;
  status: AdrStatus;
  /** The status in its author's words, with its line. */
  stated?: { text: string; line: number };
  date?: string;
  /** The start of what was decided. */
  decision?: string;
  links: AdrLink[];
}

export interface AdrLink {
  /** This ADR is the newer of the two. */
  isNewer: boolean;
  /** The older one still holds in part. */
  isPartial: boolean;
  /** The words that name the other one. */
  text: string;
  line: number;
}

interface Row {
  line: number;
  /** Without emphasis, list marks and table bars. Links are whole. */
  text: string;
  isHeading: boolean;
  isItem: boolean;
}

const LONGEST_ROW = 1000;
/** Of a history of statuses, the first in this order is the latest. */
const STATUS_WORDS: readonly [AdrStatus, RegExp][] = [
  // Not an empty field, and not what this record did to something else.
  ['superseded', /^(?:super[sc]ee?ded|replaced)\b(?! (?:the|an?|our)\b|[ _-]?by\W*(?:n\/a|none|nothing|tbd)?\W*$)/i],
  ['deprecated', /^(?:deprecated|obsoleted?|retired|inactive|reverted)\b/i],
  ['rejected', /^(?:rejected|declined|withdrawn|abandoned|cancell?ed|not accepted)\b/i],
  ['accepted', /^(?:accepted|approved|adopted|decided|agreed|active|final|done|amended|(?:partially )?implemented)\b/i],
  ['accepted', /^(?:part(?:ly|ially) super[sc]ee?ded|super[sc]ee?ded (?:in part|part(?:ly|ially)))\b/i],
  [
    'proposed',
    /^(?:proposed|proposal|draft|pending|provisional|open|wip|on hold|(?:in |under )?(?:review|discussion))\b/i,
  ],
];
const PARTLY = String.raw`(?:part(?:ly|ially) |in part )?`;
const SUBJECT = String.raw`(?:note:? )?(?:this (?:adr|decision|record|document) (?:is |was |has been )?)`;
const RELATION = String.raw`(super[sc]ee?d(?:es?|ed)|replace[sd]|amend(?:s|ed)|obsolete[sd])((?: in part)?[ _-]?by)?\b`;
const LINK = new RegExp(String.raw`^(${SUBJECT})?${PARTLY}${RELATION}:?(.*)`, 'i');
const PARTIAL = /\b(?:part(?:ly|ially)|in part|(?:parts?|aspects?|sections?|portions?) of|amend(?:s|ed))\b/i;
const LINK_SECTION = /^(?:status|links?|related.*|more information|references)$/i;
const DECISION_SECTION = /^(?:(?:the )?decisions?(?: outcome)?|outcome|what)$/i;

/** Reads Markdown, reStructuredText and AsciiDoc, with the status in front matter, a list, a table or a section. */
export function readAdr(source: string): AdrText {
  const rows = rowsOf(source);
  const sections = sectionsOf(rows);
  // What stands before the second heading describes the record, and what follows is its argument.
  const head = sections.slice(0, 2).flatMap((section) => section.rows);
  const named = (name: RegExp): Row[] => sections.find(({ heading }) => name.test(heading?.text ?? ''))?.rows ?? [];
  const facts = [...head, ...named(/^(?:meta ?data|details|summary|overview)$/i)];
  const statuses = [
    ...fieldsIn([...facts, ...rows.filter(({ isHeading }) => isHeading)], /^(?:(?:adr|decision) )?status/i),
    ...named(/^(?:(?:adr|decision|current) )?status$/i),
  ];
  const listed = new Set([
    ...facts,
    ...sections.flatMap((each) => (LINK_SECTION.test(each.heading?.text ?? '') ? each.rows : [])),
  ]);
  const links = [
    ...statuses.flatMap((row) => linksIn(row, true)),
    ...rows.flatMap((row, index) => linksIn(withItems(row, rows, index), listed.has(row))),
  ];
  const title = fieldsIn(sections[0]!.rows, /^title/i)[0] ?? sections[1]?.heading;
  return {
    title: title && withoutLinks(title.text).replace(/^(?:ADR[ -]?\d+\s*[:.\-–—]?|\d+[.:]|\d{3,} -?)\s*/i, ''),
    ...statusIn(statuses),
    date: /\d{4}-\d\d-\d\d/.exec((fieldsIn(facts, /^date/i)[0] ?? named(/^date$/i)[0])?.text ?? '')?.[0],
    decision: paragraphOf(named(DECISION_SECTION)),
    links,
  };
}

function rowsOf(source: string): Row[] {
  const blanked = (text: string): string => text.replace(/[^\n]+/g, '');
  const lines = source
    .replace(/<!--[^]*?(?:-->|$)|^ {0,3}(```|~~~(?!~))[^]*?(?:^ {0,3}\1|$(?!\n))/gm, blanked)
    .split('\n');
  const first = lines.findIndex((line) => line.trim());
  const matterEnd = /^(?:---|\+\+\+)\s*$/.test(lines[first] ?? '')
    ? lines.findIndex((line, index) => index > first && /^(?:---|\+\+\+|\.\.\.)\s*$/.test(line))
    : -1;
  const isRule = (line = ''): boolean => /^([=\-~*#^"+])\1{2,}\s*$/.test(line);
  return lines.flatMap((whole, index) => {
    const line = whole.slice(0, LONGEST_ROW);
    const isMatter = index <= matterEnd;
    if (isRule(line) || (isMatter && /^\s*#/.test(line))) return [];
    const isMarked = /^ {0,3}(?:#{1,6}|={1,5} )\s*\S/.test(line) || /^\*\*[^*:]+:?\*\*:?\s*$/.test(line);
    const isHeading = !isMatter && (isMarked || (isRule(lines[index + 1]) && !/^\s*[-*|]/.test(line)));
    const plain = line
      .replace(/~~.*?~~|<\/?(?:b|strong|em|br|span|s)\b[^>]*>|\*+|(?<![\w/])_+|_+(?!\w)|`/g, '')
      .replace(/^\s*\|\s*([^|]*?):?\s*\|(.*)/, (_, key, value) => `${key}: ${value.replace(/\|\s*$/, '')}`)
      .replace(/^[\s#=>+:-]+|[\s#]+$/g, '');
    const text = (isHeading ? plain.replace(/:$/, '') : plain).replace(/\s+/g, ' ');
    return text ? { line: index + 1, text, isHeading, isItem: /^\s*[-*+] /.test(line) } : [];
  });
}

/** The first has no heading. */
function sectionsOf(rows: readonly Row[]): { heading?: Row; rows: Row[] }[] {
  const sections: { heading?: Row; rows: Row[] }[] = [{ rows: [] }];
  for (const row of rows) {
    // A title keeps its number, which may be all that it has.
    const text = sections.length > 1 ? row.text.replace(/^[^\p{L}]+/u, '') : row.text;
    if (row.isHeading) sections.push({ heading: { ...row, text }, rows: [] });
    else sections.at(-1)!.rows.push(row);
  }
  return sections;
}

/** The values of `Name: value`. */
function fieldsIn(rows: readonly Row[], name: RegExp): Row[] {
  return rows.flatMap((row) => {
    const value = name.test(row.text) && /^ ?[:=] ?["']?(.+?)["']?$/.exec(row.text.replace(name, ''))?.[1];
    return value ? { ...row, text: value } : [];
  });
}

function statusIn(rows: readonly Row[]): Pick<AdrText, 'status' | 'stated'> {
  const statedBy = ({ text, line }: Row): AdrText['stated'] => ({ text: withoutLinks(text), line });
  // A template that nobody filled in offers them all.
  const chosen = rows.filter(({ text }) => !/propos\w+ ?[|/,].*(?:accept|approv)\w+ ?[|/,]/i.test(text));
  for (const [status, words] of STATUS_WORDS) {
    const row = chosen.find(({ text }) =>
      clausesOf(text).some((clause) => words.test(clause) && !isPartly(status, clause)),
    );
    if (row) return { status, stated: statedBy(row) };
  }
  return { status: 'unknown', stated: chosen[0] && statedBy(chosen[0]) };
}

function isPartly(status: AdrStatus, clause: string): boolean {
  return status === 'superseded' && PARTIAL.test(withoutLinks(clause));
}

/** `Accepted, superseded by 7` has two. Dates and emoji before the word do not count. */
function clausesOf(text: string): string[] {
  return text
    .split(/(?:[,;.]|->|→) (?![^[]*\])|\((?=\w+ (?:by|in) )/)
    .map((clause) => clause.replace(/^[^\p{L}]+/u, ''));
}

/** Outside the places for such facts, only a sentence about the whole record counts. */
function linksIn({ text, line }: Row, isListed: boolean): AdrLink[] {
  const parts = isListed ? text.split(/[,;.(] ?(?=(?:part\w+ )?(?:super[sc]|replace|amend))/i) : [text];
  return parts.flatMap((part) => {
    const [, subject, verb, by, rest] = LINK.exec(part.replace(/^[^\p{L}]+/u, '')) ?? [];
    if (!verb || !(isListed || subject)) return [];
    const isNewer = !by && !/ed$/i.test(verb);
    return { isNewer, isPartial: PARTIAL.test(part.replace(/\[[^\]]*\]\([^)]*\)/g, '')), text: rest!.trim(), line };
  });
}

/** `supersedes:` may have its values in the rows below it. */
function withItems(row: Row, rows: readonly Row[], index: number): Row {
  if (!/^super[\w -]+:$/i.test(row.text)) return row;
  const items: string[] = [];
  for (let next = index + 1; rows[next]?.isItem || rows[next]?.line === rows[next - 1]!.line + 1; next++) {
    if (/^[\w -]+:(?: |$)/.test(rows[next]!.text)) break;
    items.push(rows[next]!.text);
  }
  return { ...row, text: `${row.text} ${items.join(', ')}` };
}

function paragraphOf(rows: readonly Row[]): string | undefined {
  const adjoining = rows.filter(({ line }, index) => line === rows[0]!.line + index);
  const next = rows[adjoining.length];
  // A lead-in says nothing without the first item of its list.
  if (next && /(?::|\bbecause)$/.test(adjoining.at(-1)!.text)) adjoining.push(next);
  return withoutLinks(adjoining.map(({ text }) => text).join(' ')) || undefined;
}

function withoutLinks(text: string): string {
  return text.replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1').trim();
}

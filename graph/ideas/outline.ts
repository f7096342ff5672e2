import type { Heading, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { LONGEST_PLAN, type PlanOutline } from '../../contracts/ideas.ts';
import { oneLine } from '../answers/views.ts';
import { fileNameOf } from '../tree.ts';

const MOST_HEADINGS = 20;
const MOST_NEXT = 5;
const LONGEST_LINE = 120;
const LONGEST_OPENING = 300;
const LEAST_WORDS = 4;
const FRONT_MATTER = /^---[ \t]*\n(?=[\w-]+:)[^]*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const BOX = /^\[([ xX~-])\]\s+/;
/** `Status: Ready`, but not a sentence that follows a label. */
const FIELD = /^[^:]{1,25}: .{0,79}[^.]$/;
/** Parsing takes quadratic time on a line of nothing but markers, and no prose needs more. */
const LONGEST_PARSED_LINE = 1000;

/** What a plan says of itself, in its title, first paragraph, headings and checklist. */
export function outlineOf(path: string, whole: string): PlanOutline {
  const text = whole.slice(0, LONGEST_PLAN);
  const front = FRONT_MATTER.exec(text)?.[0] ?? '';
  const lines = (front.replace(/.+/g, '') + text.slice(front.length)).split('\n');
  const root = fromMarkdown(lines.map((line) => line.slice(0, LONGEST_PARSED_LINE)).join('\n'));
  const field = (key: string): string | undefined =>
    new RegExp(`^(?:${key}): *["']?(?![>|])(.+?)["']? *$`, 'm').exec(front)?.[1];

  const headings = root.children.filter((node): node is Heading => node.type === 'heading' && plainOf(node) !== '');
  const [first, ...rest] = headings;
  const named = field('title');
  const isTitle = first && rest.every(({ depth }) => depth > first.depth || (depth === 1 && first.depth === 1));
  const title = named ?? (isTitle ? plainOf(first) : (field('name') ?? fileNameOf(path).replace(/\.md$/i, '')));
  const below = isTitle && (!named || first.depth === 1) ? rest : headings;
  const top = Math.min(...below.map(({ depth }) => depth));
  const outer = below.filter(({ depth }) => depth === top);
  const sections = outer.length > 2 ? outer : below.filter(({ depth }) => depth <= top + 1);

  const opening = field('description|overview|summary') ?? openingOf(root.children, sections[1]);
  const boxes = boxesIn(root);
  const open = boxes.filter(({ isDone }) => !isDone);
  const next = open.slice(0, MOST_NEXT).map(({ text, line }) => ({ text, line }));
  return {
    title: oneLine(title, LONGEST_LINE),
    ...(opening && { opening: oneLine(opening, LONGEST_OPENING) }),
    headings: sections.slice(0, MOST_HEADINGS).map((node) => lineOf(node, plainOf(node))),
    ...(boxes.length > 0 && { checklist: { done: boxes.length - open.length, total: boxes.length, next } }),
    ...(whole.length > LONGEST_PLAN && { is_cut: true }),
  };
}

/** A block of fields, such as date and status, gives way to prose that comes before the `second` section. */
function openingOf(nodes: readonly Nodes[], second: Heading | undefined): string | undefined {
  const paragraphs = nodes.filter((node) => {
    const words = node.type === 'paragraph' ? plainOf(node) : '';
    return words[0] !== '|' && (words.split(' ').length >= LEAST_WORDS || /[^\0-\u2e7f]{8}/.test(words));
  });
  const isFields = (node: Nodes): boolean => linesOf(node).every((line) => FIELD.test(line));
  const isEarly = (node: Nodes): boolean => !second || node.position!.start.line < second.position!.start.line;
  const prose = paragraphs.find((node) => isEarly(node) && !isFields(node) && !plainOf(node).endsWith(':'));
  const chosen = paragraphs[0] && isFields(paragraphs[0]) ? (prose ?? paragraphs[0]) : paragraphs[0];
  return chosen && linesOf(chosen).join(isFields(chosen) ? '; ' : ' ');
}

function boxesIn(root: Nodes): { text: string; line: number; isDone: boolean }[] {
  const boxes = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const text = node.type === 'listItem' && node.children[0]?.type === 'paragraph' ? plainOf(node.children[0]) : '';
    const mark = BOX.exec(text)?.[1];
    if (mark) boxes.push({ ...lineOf(node, text.replace(BOX, '')), isDone: /x/i.test(mark) });
    if ('children' in node) for (const child of node.children.toReversed()) waiting.push(child);
  }
  return boxes;
}

function lineOf(node: Nodes, text: string): { text: string; line: number } {
  return { text: oneLine(text, LONGEST_LINE), line: node.position!.start.line };
}

function plainOf(node: Nodes): string {
  return linesOf(node).join(' ');
}

/** `toString` alone drops a hard line break, and so joins the words around it. */
function linesOf(node: Nodes): string[] {
  const textOf = (part: Nodes): string =>
    part.type === 'break' ? '\n' : toString(part, { includeHtml: false, includeImageAlt: false });
  return ('children' in node ? node.children.map(textOf).join('') : textOf(node))
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
}

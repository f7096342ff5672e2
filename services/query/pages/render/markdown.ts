import type { Source } from '../../../../contracts/features.ts';
import { nameLabel, type Part } from '../../../../contracts/operations/structure/shapes.ts';

/** Controls, line breaks, and marks that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u{E0000}-\u{E007F}\uFEFF]/gu;
/** A code span, or what a renderer would make a link of. */
const LITERAL = /`+([^`]+)`+|((?:[a-z][a-z\d+.-]{0,30}:\/\/|www\.|[\w.+-]{1,64}@(?=[\w-]+\.))[^\s`]*)/gi;
/** An underscore inside a word marks nothing. */
const MARKUP = /[\\`*[\]<>&|~$#{}]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

const SAID_BY: Partial<Record<Source, string>> = { model: '(by a model) ', agent: '(by an agent) ' };

/** Text from a repository, a caller or a model, as one line that renders as written. It must not start a line. */
export function plain(text: string): string {
  const line = printable(text.trim().replace(/\s+/g, ' '));
  let [result, done] = ['', 0];
  for (const { 0: whole, 1: span, 2: address, index } of line.matchAll(LITERAL)) {
    // Two spans that touch would merge their backticks.
    const gap = index === done && done > 0 ? ' ' : '';
    result += gap + line.slice(done, index).replace(MARKUP, '\\$&') + code(span ?? address!);
    done = index + whole.length;
  }
  return result + line.slice(done).replace(MARKUP, '\\$&');
}

export function code(text: string): string {
  const line = printable(text);
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length));
  const [ticks, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return ticks + pad + line + pad + ticks;
}

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\uFFFD');
}

export function place({ path, line }: { path: string; line: number }): string {
  return code(`${path}:${line}`);
}

/** `from` and `to` are pages of the set. */
export function link(label: string, from: string, to: string | undefined): string {
  return to ? `[${label}](${from.includes('/') ? '../' : ''}${to})` : label;
}

/** A group's name, with who gave it. */
export function nameOf(part: Part): string {
  return plain(part.name) + plain(`.${nameLabel({ ...part, name: '' }).replace(/^ \[(.*)\]$/s, ' ($1)')}`).slice(1);
}

export function said(description: Part['description']): string {
  return description ? `${SAID_BY[description.source] ?? ''}${plain(description.text)}` : '';
}

/** Nothing, when there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', `## ${title}`, '', ...lines];
}

export function sentences(...parts: (string | false | undefined)[]): string {
  return parts
    .filter((part): part is string => Boolean(part))
    .map((part) => (/[.!?…:]$/.test(part) ? part : `${part}.`))
    .join(' ');
}

/** The first few, and how many more there are. */
export function some(items: readonly string[], most: number): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` (+${items.length - most})` : '');
}

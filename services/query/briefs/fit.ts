import { CodeatlasError } from '../../../contracts/errors.ts';
import { counted, renderLines } from '../../../contracts/operations/answer.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import type { Part } from './pin.ts';

export interface Section {
  key: Part;
  title: string;
  /** It goes before the first entry. */
  lead?: string;
  entries: Entry[];
  /** The tool that gives what was left out. */
  more?: string;
}

export interface Entry {
  /** What the list of omissions calls it. */
  label: string;
  /** From the shortest to the whole. A lower rank gets its room sooner, and `REQUIRED` always has it. */
  forms: { text: string; rank: number }[];
}

export const REQUIRED = 0;
/** Code and English run at about four, so this errs towards too many tokens. */
export const BYTES_PER_TOKEN = 3;

const BYTES_FOR_A_NAMED_OMISSION = 3500;
const LONGEST_LABEL = 90;

export function entry(label: string, rank: number, text = `- ${label}`): Entry {
  return { label, forms: [{ text, rank }] };
}

/** The sections, with as much as fits beside `taken` bytes. The list of what is left out counts too. */
export function fit(
  sections: readonly Section[],
  gaps: readonly string[],
  bytes: number,
  taken: number,
): { body: string; shown: Set<string>; leftOut: string[] } {
  const entries = sections.flatMap((section) => section.entries);
  const texts = new Map(entries.map((each) => [each, each.forms.map(({ text }) => renderLines([text]))]));
  const chosen = new Map<Entry, number>(
    entries.flatMap((each) => (each.forms[0]!.rank === REQUIRED ? [[each, 0] as const] : [])),
  );
  const named = Math.floor(bytes / BYTES_FOR_A_NAMED_OMISSION);

  const omissions = (): string[] => [...sections.flatMap((each) => omissionsIn(each, chosen, named)), ...gaps];
  function bodyNow(): string {
    const parts = sections.flatMap(({ title, lead, entries: own }) => {
      const lines = own.flatMap((each) => texts.get(each)![chosen.get(each) ?? -1] ?? []);
      return lines.length > 0 ? [`\n\n## ${title}`, ...(lead ? [lead] : []), ...lines].join('\n') : [];
    });
    const left = omissions().map((line) => `- ${line}`);
    return `${parts.join('')}\n\n## Left out\n${renderLines(left) || 'Nothing that was found.'}`;
  }
  const size = (): number => taken + Buffer.byteLength(bodyNow());

  const steps = entries
    .flatMap((each) => each.forms.map(({ rank }, form) => ({ each, form, rank })))
    .sort((a, b) => a.rank - b.rank);
  const least = size();
  for (const { each, form } of steps) {
    const before = chosen.get(each);
    if (before !== undefined && before >= form) continue;
    chosen.set(each, form);
    if (size() <= bytes) continue;
    if (before === undefined) chosen.delete(each);
    else chosen.set(each, before);
  }
  if (size() > bytes) {
    const needed = `${Math.ceil(least / BYTES_PER_TOKEN)} tokens (${least} bytes)`;
    throw new CodeatlasError(
      'limit_exceeded',
      `The least brief for this task takes ${needed}. Allow more, or shorten it.`,
    );
  }
  return { body: bodyNow(), shown: new Set([...chosen.keys()].map(({ label }) => label)), leftOut: omissions() };
}

function omissionsIn(
  { key, title, entries, more }: Section,
  chosen: ReadonlyMap<Entry, number>,
  named: number,
): string[] {
  const absent = entries.filter((each) => !chosen.has(each));
  const cut = entries.filter((each) => (chosen.get(each) ?? Infinity) < each.forms.length - 1);
  // Whoever named an asset must learn that it is not there, however small the budget.
  const labels = absent
    .slice(0, key === 'assets' ? undefined : named)
    .map(({ label }) => oneLine(label, LONGEST_LABEL));
  const examples = labels.length > 0 ? ` (${labels.join('; ')}${labels.length < absent.length ? '; …' : ''})` : '';
  const counts = [
    absent.length > 0 && `${counted(absent.length, 'entry', 'entries')}${examples}`,
    cut.length > 0 && `${cut.length} shortened`,
  ].filter(Boolean);
  return counts.length > 0 ? [`${title}: ${counts.join(', ')}.${more ? ` See ${more}.` : ''}`] : [];
}

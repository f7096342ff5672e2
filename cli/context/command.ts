import { CodeatlasError } from '../../contracts/errors.ts';
import { counted, headerLine, MAX_BUDGET, renderLines } from '../../contracts/operations/answer.ts';
import type { Docs } from '../../contracts/operations/pages/generate-docs.ts';
import type { PageText } from '../../contracts/pages.ts';
import { distinct } from '../../graph/collections.ts';
import { print, printNote } from '../output.ts';
import { writePages } from './write.ts';

type Ask = (paging: { budget: number; offset: number }) => Promise<unknown>;

const ATTEMPTS = 8;

/** Fetches every page of `generate_docs`, and writes the files into a folder. */
export async function writeContext(ask: Ask, input: object, out: string, isJson: boolean): Promise<void> {
  if (out === '') throw new CodeatlasError('invalid_input', '--out needs a folder.');
  const partial = ['file', 'offset', 'budget'].find((field) => field in input);
  if (partial) throw new CodeatlasError('invalid_input', `--out writes the whole set, so it takes no --${partial}.`);
  const { first, pages } = await wholeSet(ask);
  const { repository, result } = first;
  const changes = await writePages(out, pages);
  const { written, unchanged, removed, kept } = changes;
  const summary = renderLines([
    headerLine(repository),
    `${counted(pages.length, 'file')} in ${out}: ${written} written, ${unchanged} unchanged, ${removed} removed.`,
    ...kept.map((path) => `Kept ${path}, which is out of date but was edited.`),
    result!.steering?.matches === 0 && 'No code matches the focus or issue, so the ranking is the general one.',
  ]);
  await print(isJson ? JSON.stringify({ repository, out, ...changes, result }) : summary);
  const failures = result!.narration.flatMap((each) => (each.state === 'written' ? [] : each.reason));
  for (const reason of distinct(failures)) printNote(`codeatlas: some pages are not narrated: ${reason}`);
}

/** It starts again when the repository changes between two pages, and while a model is still writing. */
async function wholeSet(ask: Ask): Promise<{ first: Docs; pages: PageText[] }> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const first = (await ask({ budget: MAX_BUDGET, offset: 0 })) as Docs;
    if (attempt < ATTEMPTS && first.result!.narration.some(({ state }) => state === 'pending')) continue;
    const texts = new Map<string, string>();
    for (let answer = first; isOfOneSet(answer, first);) {
      for (const { path, text } of answer.files) texts.set(path, (texts.get(path) ?? '') + text);
      const offset = answer.page.next_offset;
      if (offset === undefined) return { first, pages: [...texts].map(([path, text]) => ({ path, text })) };
      answer = (await ask({ budget: MAX_BUDGET, offset })) as Docs;
    }
  }
  throw new CodeatlasError('unavailable', 'The pages kept changing while they were fetched, so nothing was written.');
}

function isOfOneSet(a: Docs, b: Docs): boolean {
  return a.digest === b.digest && a.repository.revision === b.repository.revision;
}

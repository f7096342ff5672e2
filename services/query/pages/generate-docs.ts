import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Header } from '../../../contracts/operations/answer.ts';
import { type Docs, generateDocs } from '../../../contracts/operations/pages/generate-docs.ts';
import type { ContextResult } from '../../../contracts/operations/pages/result.ts';
import { MAIN_PAGES } from '../../../contracts/pages.ts';
import type { Call, Located } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { groupBy } from '../../../graph/collections.ts';
import { narrate } from './narrate.ts';
import { draftsOf, finished } from './render/pages.ts';
import { surveyOf } from './survey.ts';

type Input = InputOf<typeof generateDocs>;

interface PageSet {
  digest: string;
  result: ContextResult;
  lines: Line[];
}

interface Line {
  path: string;
  number: number;
  text: string;
}

const KEPT_LINES = 300_000;
const KEPT_SETS = 16;
const BYTES_OF_A_SHORT_LINE = 10;

/** Later pages are cut from the set that the first one made, so that they neither redo it nor ask a model again. */
const setsOf = remembered(
  async (_context: Context) =>
    new LRUCache<string, PageSet>({ max: KEPT_SETS, maxSize: KEPT_LINES, sizeCalculation: (set) => set.lines.length }),
);

export async function answerDocs(call: Call, input: Input): Promise<Docs> {
  const deadline = Date.now() + (call.session.patienceMilliseconds ?? Infinity);
  const { header, set } = await setFor(call, await call.locate(input.repo), input, deadline);
  const lines = input.file ? set.lines.filter(({ path }) => path === input.file) : set.lines;
  if (lines.length === 0) {
    const known = `${Object.values(MAIN_PAGES).join(', ')}, and the pages that those link to`;
    throw new CodeatlasError(
      'not_found',
      `No page is named ${JSON.stringify(oneLine(input.file!))}. There are ${known}.`,
    );
  }
  const pager = new Pager(input);
  return pager.fit(
    lines.length,
    pager.window(lines, BYTES_OF_A_SHORT_LINE),
    (shown, page): Docs => ({
      repository: header,
      digest: set.digest,
      files: [...groupBy(shown, ({ path }) => path)].map(([path, own]) => ({
        path,
        first_line: own[0]!.number,
        text: own.map(({ text }) => `${text}\n`).join(''),
      })),
      ...(pager.offset === 0 && { result: set.result }),
      page,
    }),
    generateDocs.render,
  );
}

async function setFor(
  call: Call,
  located: Located,
  input: Input,
  deadline: number,
): Promise<{ header: Header; set: PageSet }> {
  const { focus, issue, full, tokens, offset } = input;
  const { header, sets, key, kept, survey } = await call.read(located, async (context) => {
    const wishes = [call.session.credential?.id, context.header.revision, focus, issue, full, tokens, input.narrate];
    const key = hash('sha256', JSON.stringify(wishes));
    const sets = await setsOf(context);
    const kept = offset ? sets.get(key) : undefined;
    return { header: context.header, sets, key, kept, survey: kept ? undefined : await surveyOf(context, input) };
  });
  if (kept) return { header, set: kept };

  const drafts = draftsOf(survey!, tokens);
  const narration = input.narrate ? await narrate(call, located.repository, drafts, deadline) : [];
  const result = { ...survey!.result, narration };
  const pages = finished(drafts, result);
  const set = {
    digest: hash('sha256', JSON.stringify([drafts, { ...result, revision: undefined }])).slice(0, 16),
    result,
    lines: pages.flatMap(({ path, text }) =>
      text.split('\n').map((line, at) => ({ path, number: at + 1, text: line })),
    ),
  };
  sets.set(key, set);
  return { header, set };
}

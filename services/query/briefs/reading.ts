import type { Context } from '../../../graph/answers/context.ts';
import { distinct } from '../../../graph/collections.ts';
import { type Goal, goalOf } from '../../../graph/intent/goal.ts';
import { partsOf } from '../../../graph/search/issue-parts.ts';
import { searchRepository } from '../../../graph/search/search-repository.ts';
import type { SearchHit } from '../../../graph/search/search.ts';
import type { Request } from './pin.ts';

/** The task and the issue, read. Only the task can ask for or forbid anything. */
export interface Reading {
  title: Goal;
  prose: Goal;
  code: Goal;
  task: Goal;
  text: string;
}

export const SOURCES = ['title', 'prose', 'code'] as const;

const LONGEST_QUERY = 2000;
const HITS = 30;
const UNSPACED_LETTER = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const SEAM = new RegExp(String.raw`(?<=${UNSPACED_LETTER})(?=\w)|(?<=\w)(?=${UNSPACED_LETTER})`, 'gu');
const SEAM_OR_CODE = new RegExp(`\`[^\`\\n]+\`|${SEAM.source}`, 'gu');

export function readingOf({ tree }: Context, request: Pick<Request, 'task' | 'issue'>): Reading {
  const known = distinct(tree.files.flatMap(({ path }) => (path.search(SEAM) < 0 ? [] : path.split('/'))));
  // In Chinese or Japanese, no space sets a name apart from the sentence around it. Paths and quoted code stay whole.
  const spaced = (text: string): string =>
    known.reduce(
      (all, name) => all.replaceAll(name.replace(SEAM, ' '), () => name),
      text.replace(SEAM_OR_CODE, (code) => code || ' '),
    );
  const [task, issue] = [spaced(request.task), spaced(request.issue)];
  const [own, reported] = [partsOf(task), partsOf(issue)];
  const read = (...texts: string[]): Goal => goalOf(texts.filter(Boolean).join('\n'), [tree], []);
  return {
    title: read(own.title, reported.title),
    prose: read(own.prose, reported.prose),
    code: read(own.code, reported.code),
    task: read(task),
    text: `${task}\n${issue}`,
  };
}

/** Searches for a goal's words, without those that only say what kind of work it is. */
export async function hitsFor(
  context: Context,
  { concepts }: Pick<Goal, 'concepts'>,
  includes: (path: string) => boolean,
): Promise<SearchHit[]> {
  // Search joins neighbouring words by itself. Only what was written as one name is kept as one.
  const query = concepts
    .filter(({ weight, isCompound }) => !isCompound || weight > 0.5)
    .map(({ label }) => label.replaceAll(' ', '_'))
    .join(' ')
    .slice(0, LONGEST_QUERY);
  return query ? (await searchRepository(context, query, { limit: HITS, includes, onlyInForce: true })).hits : [];
}

/** Those of a hit's words that a reader would know again, the rarest first. */
export function plainWordsOf({ words }: SearchHit): string[] {
  return words.filter((word) => /^\S{3,}$/.test(word));
}

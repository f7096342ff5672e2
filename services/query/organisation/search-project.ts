import { isEmbeddable } from '../../../contracts/embeddings.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { needsCode } from '../../../contracts/imported.ts';
import { MAX_BUDGET } from '../../../contracts/operations/answer.ts';
import type { queryCodebase } from '../../../contracts/operations/query-codebase.ts';
import type { searchText } from '../../../contracts/operations/search-text.ts';
import { type Field, FIELDS, tokenPrefix } from '../../../contracts/search.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { TargetMissed } from '../../../graph/answers/miss.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { compareText } from '../../../graph/collections.ts';
import { inEach, type MemberResult, onceChecked, organisationOf } from '../../../graph/organisation/members.ts';
import { answerAcross, blindSpotsAcross } from '../../../graph/organisation/span.ts';
import { type Concept, conceptsOf } from '../../../graph/search/concepts.ts';
import { answerQuery, DEFAULT_HITS, NAMED_LEFT_OUT } from '../handlers/query-codebase.ts';
import { matchesIn } from '../handlers/search-text.ts';

const LISTED_NOTES = 3;

type Ranking = FoundOf<typeof queryCodebase>;

/** One ranking for all the repositories of a project. */
export async function queryProject(
  call: Call,
  input: InputOf<typeof queryCodebase>,
): Promise<FoundOf<typeof queryCodebase>> {
  const { offset = 0, top_k: limit = DEFAULT_HITS } = input;
  const concepts = conceptsOf(input.query);
  const language = input.language?.toLowerCase();
  async function searchIn(
    context: Context,
  ): Promise<(Frequencies & { answer: Ranking; embeddable: number }) | undefined> {
    if (language && !context.tree.files.some((file) => file.language === language)) return undefined;
    const whole = { ...input, offset: 0, top_k: offset + limit, budget: MAX_BUDGET };
    const answer = await ifPathExists(answerQuery(context, whole));
    return (
      answer && {
        answer,
        embeddable: context.tree.where(isEmbeddable).length,
        ...(await frequenciesIn(context, concepts)),
      }
    );
  }

  const { organisation, result } = await onceChecked(
    call,
    await organisationOf(call, input),
    async ({ members }) => {
      const found = requireSome(await inEach(call, members, searchIn), input);
      const shares = sharesOf(concepts, found);
      const hits = found
        .flatMap(({ header, result: { answer } }, index) =>
          answer.hits.map((hit) => ({
            ...hit,
            repository: header.name,
            score: Number((hit.score * shares[index]!).toPrecision(3)),
          })),
        )
        // The sort is stable, so the hits of one repository keep their order.
        .sort((a, b) => b.score - a.score || compareText(a.repository, b.repository));
      return { found, hits: hits.slice(offset, offset + limit) };
    },
    ({ hits }) => hits.map(({ repository }) => repository),
  );
  const total = result.found.reduce((sum, each) => sum + each.result.answer.page.total, 0);
  const blindSpots = total > 0 ? undefined : blindSpotsAcross(result.found, ({ answer }) => answer.blind_spots);
  // Whoever asks for a number of hits gets that many, unless they also set a budget.
  const pager = new Pager({ offset, budget: input.budget ?? (input.top_k && MAX_BUDGET) });
  return answerAcross(
    call,
    organisation,
    total,
    result.hits,
    (hits) => ({
      body: { hits, ...remarksOf(result.found), blind_spots: blindSpots },
      cited: hits.map(({ repository }) => repository),
    }),
    pager,
  );
}

export async function searchProjectText(
  call: Call,
  input: InputOf<typeof searchText>,
): Promise<FoundOf<typeof searchText>> {
  const { offset, budget } = new Pager(input);
  type Matches = Awaited<ReturnType<typeof matchesIn>>;
  const whole = await organisationOf(call, input);
  // Where the caller sees names alone there is no text, so such a repository must not count as searched.
  const readable = whole.members.filter(({ repository }) => call.sightOf(repository).level === 'code');
  if (readable.length === 0 && whole.members.length > 0) throw needsCode('search_text', whole.members[0]!.repository);
  const { organisation, result: found } = await onceChecked(
    call,
    { ...whole, members: readable },
    async ({ members }) => {
      const all: MemberResult<Matches | undefined>[] = [];
      // One after the other, since where the page starts in each depends on those before.
      const before = { total: 0, shown: 0, lines: 0 };
      const startedAt = Date.now();
      for (const member of members) {
        const part = {
          skip: offset - before.total,
          take: budget / 40 - before.shown,
          linesSearched: before.lines,
          startedAt,
        };
        const [each] = await inEach(call, [member], (context) => ifPathExists(matchesIn(context, input, part)));
        if (!each?.result) continue;
        all.push(each);
        before.total += each.result.total;
        before.shown += each.result.shown.length;
        before.lines += each.result.lineCount;
      }
      return requireSome(all, input);
    },
    (all) => all.flatMap(({ header, result }) => (result.total > 0 ? header.name : [])),
  );
  const sum = (count: (matches: Matches) => number): number =>
    found.reduce((all, { result }) => all + count(result), 0);
  const shown = found.flatMap(({ header, result }) =>
    result.shown.map((each) => ({ ...each, repository: header.name })),
  );
  const blindSpots = blindSpotsAcross(found, (matches) => matches.blindSpots);
  return answerAcross(
    call,
    organisation,
    sum(({ total }) => total),
    shown,
    (matches) => ({
      body: { file_count: sum(({ fileCount }) => fileCount), matches, blind_spots: blindSpots },
      cited: matches.map(({ repository }) => repository),
    }),
  );
}

/** A repository that was never embedded counts among the files, so that the coverage is that of the project. */
function remarksOf(
  found: readonly MemberResult<{ answer: Ranking; embeddable: number }>[],
): Pick<Ranking, 'semantic' | 'notes' | 'left_out'> {
  const states = found.flatMap(({ result }) => result.answer.semantic ?? []);
  const embedded = states.reduce((sum, state) => sum + state.embedded_files, 0);
  const notes = found.flatMap(({ header, result: { answer } }) => {
    const failure = embedded > 0 && answer.semantic?.failure;
    return [...(answer.notes ?? []), ...(failure ? [failure] : [])].map((note) => `${header.name}: ${note}`);
  });
  const semantic = states[0] && {
    model: states.find(({ model }) => model)?.model,
    files: found.reduce((sum, { result }) => sum + result.embeddable, 0),
    embedded_files: embedded,
    failure: embedded > 0 ? undefined : states.find(({ failure }) => failure)?.failure,
  };
  const total = found.reduce((sum, { result }) => sum + (result.answer.left_out?.total ?? 0), 0);
  const best = found
    .flatMap(
      ({ header, result }) => result.answer.left_out?.best.map((each) => ({ ...each, repository: header.name })) ?? [],
    )
    .slice(0, NAMED_LEFT_OUT);
  return {
    semantic,
    ...(total > 0 && { left_out: { total, best } }),
    ...(notes.length > 0 && { notes: notes.slice(0, LISTED_NOTES) }),
  };
}

interface Frequencies {
  files: number;
  /** For each concept, how many files hold it. */
  holding: number[];
}

async function frequenciesIn({ graph }: Context, concepts: readonly Concept[]): Promise<Frequencies> {
  const fields = Object.keys(FIELDS) as Field[];
  const [{ files }, ...postings] = await Promise.all([
    graph.searchTotals(),
    ...concepts.map(({ term }) => graph.searchPostings(fields.map((field) => tokenPrefix(field, term, false)))),
  ]);
  return {
    files,
    holding: postings.map((all) => new Set(all.flatMap((each) => each.files.map(({ path }) => path))).size),
  };
}

/**
 * A repository scores its files against the words of the query that it has, so one with a single common word would
 * rival one with them all. Its scores therefore count by its share of the query, with rarity taken over the project.
 */
function sharesOf(concepts: readonly Concept[], found: readonly MemberResult<Frequencies>[]): number[] {
  const files = found.reduce((sum, { result }) => sum + result.files, 0);
  const weights = concepts.map(({ weight }, index) => {
    const holding = found.reduce((sum, { result }) => sum + result.holding[index]!, 0);
    return holding > 0 ? weight * Math.log(1 + files / holding) : 0;
  });
  const weightIn = (holding: number[]): number => weights.reduce((sum, each, at) => sum + (holding[at] ? each : 0), 0);
  const whole = weights.reduce((sum, each) => sum + each, 0);
  // Even a repository that has only an abbreviation of a word keeps its own order.
  return found.map(({ result }) => (whole > 0 ? Math.max(weightIn(result.holding) / whole, 0.05) : 1));
}

/** A folder need not be in every member. */
function ifPathExists<Result>(searching: Promise<Result>): Promise<Result | undefined> {
  return searching.catch((error: unknown) => {
    if (!(error instanceof TargetMissed)) throw error;
    if (error.miss.reason !== 'ambiguous') return undefined;
    const some = error.miss.candidates.slice(0, 3).map(({ id }) => id);
    throw new CodeatlasError(
      'invalid_input',
      `The path is ambiguous: ${some.join(', ')}. Give it whole, or as a glob.`,
    );
  });
}

/** An empty result would mislead when the filters left nothing to search. */
function requireSome<Result>(
  all: readonly MemberResult<Result | undefined>[],
  { path, language }: { path?: string; language?: string },
): MemberResult<Result>[] {
  const found = all.filter((each): each is MemberResult<Result> => each.result !== undefined);
  const filters = [path && `at ${JSON.stringify(path)}`, language && `in ${JSON.stringify(language)}`].filter(Boolean);
  if (found.length > 0 || filters.length === 0) return found;
  throw new CodeatlasError('invalid_input', `No repository of the project has a file ${filters.join(' ')}.`);
}

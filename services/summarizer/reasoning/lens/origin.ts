import type { Repository } from '../../../../contracts/repository.ts';
import { ifIndexed } from '../../../../contracts/store.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { summariesOf } from '../../../../graph/summaries/summaries.ts';
import type { Summarizer } from '../../summarizer.ts';
import { identifiersOf } from '../identifiers.ts';

/** A shorter run of words is in many repositories by chance. */
const PHRASE_WORDS = 6;
const SHORTEST_PHRASE = 24;
const MOST_PHRASES = 12;

/**
 * For each text, why it must not go to a model, if that is so. A caller may name one repository and send the text of
 * another, so each is looked for in those that opted out. Only what the caller sees is searched, or this would tell of more.
 */
export async function refusalsByOrigin(
  { models }: Summarizer,
  call: Call,
  named: Repository,
  texts: readonly string[],
): Promise<(string | undefined)[]> {
  const others = (await call.store.repositories()).filter(({ id }) => id !== named.id);
  const refusals = await Promise.all(others.map((each) => models.refusalFor([each])));
  const kept = others.filter((_, index) => refusals[index]);
  if (kept.length === 0) return [];

  const tracesIn = async (repository: Repository, traces: Trace[]): Promise<Trace[]> =>
    (await ifIndexed(call.read({ repository, freshness: { fresh: true } }, (context) => held(context, traces)))) ?? [];
  const traces = texts.flatMap(tracesOf);
  const reasons: (string | undefined)[] = [];
  for (const repository of kept) {
    const found = await tracesIn(repository, traces);
    // What the named repository has too may well come from there.
    const shared = found.length > 0 ? await tracesIn(named, found) : [];
    for (const { index } of found.filter((trace) => !shared.includes(trace))) {
      reasons[index] ??= `A text quotes or names code of ${repository.name}. ${refusals[others.indexOf(repository)]}`;
    }
  }
  return reasons;
}

interface Trace {
  /** Of its text. */
  index: number;
  kind: 'name' | 'phrase';
  text: string;
}

function tracesOf(text: string, index: number): Trace[] {
  const names = identifiersOf(text).flatMap((name) =>
    name.split(/::?/).flatMap((part) => [part.split('/').at(-1)!, ...(part.includes('/') ? [] : part.split('.'))]),
  );
  // Short runs of words are found again, however the source broke its lines.
  const run = new RegExp(String.raw`\S+(?: \S+){0,${PHRASE_WORDS - 1}}`, 'g');
  const phrases = (text.match(run) ?? []).filter(({ length }) => length >= SHORTEST_PHRASE);
  const step = Math.ceil(phrases.length / MOST_PHRASES);
  return [
    ...names.map((name): Trace => ({ index, kind: 'name', text: name })),
    ...phrases
      .filter((_, place) => place % step === 0)
      .map((phrase): Trace => ({ index, kind: 'phrase', text: phrase })),
  ];
}

async function held(context: Context, traces: readonly Trace[]): Promise<Trace[]> {
  const { graph } = context;
  const nodes = await graph.nodesByName(traces.filter(({ kind }) => kind === 'name').map(({ text }) => text));
  const names = new Set(nodes.map(({ name }) => name));
  const summaries = [...(await summariesOf(context)).values()];
  const found: Trace[] = [];
  for (const trace of traces) {
    const { kind, text } = trace;
    const isHeld =
      kind === 'name'
        ? names.has(text)
        : summaries.some((summary) => summary.text.includes(text)) ||
          (await graph.filesContaining(text, { ignoreCase: false })).length > 0;
    if (isHeld) found.push(trace);
  }
  return found;
}

import * as z from 'zod';
import { type Evidence, evidenceLines } from '../../../contracts/operations/reasoning/ask-codebase.ts';
import type { Citation, Written } from '../../../contracts/operations/reasoning/shapes.ts';
import { termsOf } from '../../../contracts/search-terms.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import { ModelFailure } from '../models/failure.ts';
import { grounded } from '../models/grounding.ts';
import { linesWithin } from '../models/prompt.ts';
import { MAX_TEXT } from '../summaries/text.ts';
import { tellingConcepts } from './words.ts';

export const MOST_CLAIMS = 6;
const MOST_CITATIONS = 3;
/** Less than this says too little about a piece to be worth its room. */
const LEAST_BYTES = 400;

export const CITING =
  'Each claim is one sentence, and lists the numbers of the pieces of evidence that show it. ' +
  'Write names exactly as those pieces do, in backticks. Put no line numbers and no piece numbers in the text.';

export const claimsSchema = z
  .array(
    z.object({
      text: z.string().meta({ maxLength: MAX_TEXT }),
      evidence: z.array(z.number()).meta({ maxItems: MOST_CITATIONS }),
    }),
  )
  .meta({ maxItems: MOST_CLAIMS });

/** A piece of evidence as a model saw it. Its number is its place in the list, from 1. */
export interface Exhibit {
  citation: Citation;
  text: string;
}

/** As many pieces as fit, in their order. The first get the most room, and what one leaves goes to the next. */
export function exhibitsWithin(evidence: readonly Evidence[], room: number): Exhibit[] {
  const exhibits: Exhibit[] = [];
  let left = room;
  for (const [index, piece] of evidence.entries()) {
    const share = Math.min(left, Math.max((2 * left) / (evidence.length - index + 1), LEAST_BYTES));
    const [first, ...rest] = evidenceLines(piece);
    const text = linesWithin([`[${index + 1}] ${first}`, ...rest], share).join('\n');
    if (!text) break;
    left -= Buffer.byteLength(text) + 1;
    const { id, path, start, end } = piece;
    exhibits.push({ citation: { id, path, start, end }, text });
  }
  if (exhibits.length > 0) return exhibits;
  throw new ModelFailure('rejected', 'No evidence fits beside the question; see model_context_tokens.', true);
}

/** Keeps a claim if it cites something that was shown, and names nothing but what that holds. */
export function checkedClaims(
  claims: z.output<typeof claimsSchema>,
  exhibits: readonly Exhibit[],
  most = MOST_CLAIMS,
): Written {
  const kept = new Map<string, Citation[]>();
  let withheld = 0;
  for (const claim of claims) {
    const cited = distinct(claim.evidence).flatMap((number) => exhibits[number - 1] ?? []);
    const text = supported(claim.text, cited);
    if (!text) withheld++;
    else if (kept.size < most)
      kept.set(
        text,
        cited.map(({ citation }) => citation),
      );
  }
  return { source: 'model', claims: [...kept].map(([text, citations]) => ({ text, citations })), withheld };
}

/** The text as one line, or nothing when it names what these exhibits do not hold, or has no word of theirs. */
export function supported(said: string, exhibits: readonly Pick<Exhibit, 'text'>[]): string | undefined {
  const material = exhibits.map(({ text }) => text).join('\n');
  const words = new Set(wordsIn(material));
  // A place in the text would look like a citation, and be unchecked.
  const bare = said.replace(
    / ?\[\d+(?:, ?\d+)*\](?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)|(?<=\w\.[a-z]{1,4}):\d+(?:-\d+)?/g,
    '',
  );
  const text = grounded(bare, material);
  const quoted = (text.match(/`[^`]+`/g) ?? []).flatMap(wordsIn);
  // Half a claim may say something else than the whole.
  const isWhole = wordsIn(text).length === wordsIn(bare).length;
  // A small model fills a field with anything, even the field's own description.
  const terms = new Set(termsOf(material));
  const isAboutThem = tellingConcepts(text).some(({ term }) => terms.has(term));
  const holds = isAboutThem && isWhole && quoted.every((word) => words.has(word));
  return holds ? clipped(text, MAX_TEXT) : undefined;
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{ID_Continue}$]+/gu) ?? [];
}

import { nodeLabel } from '../../../../contracts/operations/answer.ts';
import { excerptOf } from '../excerpts.ts';
import { type Entry, entry, REQUIRED, type Section } from '../fit.ts';
import type { Work } from './work.ts';

/** In lines: a glimpse, most of a usual function, and the most that is ever shown. */
const SIZES = [12, 45, 150];
/** Less likely places are only named. */
const LEAST_SHOWN = 0.5;
const BY_WORDS = 'No code is named, so these are guesses from words. The work may lie elsewhere.';

export function codeSection({ places, runnersUp, isByWords, sources, wanted }: Work): Section {
  const entries = places.map((place, index): Entry => {
    const { id, marks, reason, score } = place;
    const line = `- ${nodeLabel(place)}: ${reason}${marks?.deprecated === undefined ? '' : '; deprecated'}`;
    const source = score >= LEAST_SHOWN || index < 2 ? sources.get(place.path) : undefined;
    const excerpts = source ? [...new Set(SIZES.map((most) => excerptOf(place, source, wanted, most)))] : [];
    // The first place is shown well before the others are shown at all.
    const ranks = index === 0 ? [8, 21, 52] : [28 + 7 * index, 33 + 7 * index, 70 + 7 * index];
    const isShort = excerpts.length === 2 && place.end - place.start < 2 * SIZES[0]!;
    const forms = excerpts.map((code, size) => ({ text: `${line}\n${code}`, rank: ranks[size]! }));
    return { label: id, forms: [{ text: line, rank: 1 + 3 * index }, ...forms.slice(Number(isShort && index > 0))] };
  });
  const others = runnersUp.length > 0 ? [entry(`Less likely files: ${runnersUp.join(', ')}`, 30)] : [];
  const nothing =
    "No code matches these words. Name a file or a symbol, use the words of the code's own language, or start with get_architecture.";
  return {
    key: 'code',
    title: 'Relevant code',
    lead: places.length > 0 ? `The likeliest first.${isByWords ? ` ${BY_WORDS}` : ''}` : undefined,
    entries: places.length > 0 ? [...entries, ...others] : [entry(nothing, REQUIRED)],
    more: 'get_source',
  };
}

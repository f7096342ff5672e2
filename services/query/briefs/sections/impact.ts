import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import { affectedLine, crossingVerdict, type Impact, verdict } from '../../../../contracts/operations/get-impact.ts';
import { crossingLine, touchedLine } from '../../../../contracts/operations/impact-keys.ts';
import { spanLines } from '../../../../contracts/operations/organisation/span.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import { answerImpact } from '../../handlers/get-impact.ts';
import { type Entry, entry, type Section } from '../fit.ts';
import type { Place } from '../places.ts';
import type { Work } from './work.ts';

export interface PlaceImpact {
  place: Place;
  impact: Impact;
}

const MOST_PLACES = 3;
const MOST_OF_A_KIND = 4;

export async function impactsOf({ context, main }: Work, project: string | undefined): Promise<PlaceImpact[]> {
  const impacts: PlaceImpact[] = [];
  for (const place of main.filter(({ path }) => isSource(path)).slice(0, MOST_PLACES)) {
    impacts.push({ place, impact: await answerImpact(context, { target: place.id, project }) });
  }
  return impacts;
}

/** Each place's totals, with its direct users and what it reaches in other repositories. */
export function impactSection(impacts: readonly PlaceImpact[]): Section {
  const told = new Set<string>();
  const entries = impacts.flatMap(({ place, impact }, index): Entry[] => {
    const { totals, span, blind_spots } = impact;
    const name = shortName(place.id);
    const crosses = totals.crossings + totals.heuristic_crossings > 0;
    const head = [
      `- ${name}. ${verdict(impact).replace(/ \(\d+ at distance[^)]*\)/, '')}`,
      crosses ? crossingVerdict(impact) : span && index === 0 && 'No consumer found in other repositories.',
      blind_spots && `Could not tell for ${counted(blind_spots.total, 'more file')}.`,
    ];
    const details = (rank: number, lines: string[]): { text: string; rank: number }[] =>
      lines
        .filter((line) => !told.has(line))
        .slice(0, MOST_OF_A_KIND)
        .map((line, turn) => (told.add(line), { text: `  - ${line}`, rank: rank + 12 * index + 4 * turn }));
    const steps = [
      { text: head.filter(Boolean).join(' '), rank: (crosses ? 13 : 22) + 12 * index },
      ...details(23, impact.crossings.filter(({ certain }) => certain).map(crossingLine)),
      ...details(34, impact.keys.filter(({ distance }) => distance === 0).map(touchedLine)),
      ...details(38, impact.affected.filter(({ distance }) => distance === 1).map(affectedLine)),
      ...details(
        58,
        impact.downstream.map((each) => `${each.repository} ${affectedLine(each)}`),
      ),
      ...details(
        60,
        impact.notes.filter((note) => !note.includes('a greater depth')),
      ),
    ].sort((a, b) => a.rank - b.rank);
    const upTo = (last: number): string =>
      steps
        .slice(0, last + 1)
        .map(({ text }) => text)
        .join('\n');
    return [{ label: name, forms: steps.map(({ rank }, last) => ({ text: upTo(last), rank })) }];
  });
  const span = impacts[0]?.impact.span;
  const doubts =
    span && (span.not_fresh || span.not_indexed) ? spanLines({ ...span, repositories: [] }).filter(Boolean) : [];
  return {
    key: 'impact',
    title: 'Impact',
    entries: doubts.length > 0 ? [...entries, entry(doubts.join('. '), 24)] : entries,
    more: 'get_impact',
  };
}

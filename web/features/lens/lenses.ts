import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { Lens } from '../../../contracts/operations/reasoning/shapes.ts';

/** In the order of the dial. */
export const LENSES: Record<Lens, { label: string; about: string }> = {
  schoolchild: { label: 'Schoolchild', about: 'Everyday words, no jargon' },
  technician: { label: 'Technician', about: 'What it does, and what one sees' },
  student: { label: 'Student', about: 'Each term explained' },
  specialist: { label: 'Specialist', about: 'Dense and exact' },
  tldr: { label: 'TL;DR', about: 'The gist, also without a model' },
  bullets: { label: 'Bullets', about: 'Short points, also without a model' },
};

const PARSER = parseAsStringLiteral(Object.keys(LENSES) as Lens[]);

/** The lens in the URL. Without one, nothing is reworded and nothing is spent. */
export function useLens(): { lens?: Lens; setLens(lens: Lens | undefined): void } {
  const [lens, setLens] = useQueryState('lens', PARSER);
  return { lens: lens ?? undefined, setLens: (next) => void setLens(next ?? null) };
}

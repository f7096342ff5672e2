import type { Lens } from '../../../contracts/operations/reasoning/shapes.ts';
import { usePaidChoice } from '../../api/paid-choice.ts';

/** In the order of the dial. */
export const LENSES: Record<Lens, { label: string; about: string }> = {
  schoolchild: { label: 'Schoolchild', about: 'Everyday words, no jargon' },
  technician: { label: 'Technician', about: 'What it does, and what one sees' },
  student: { label: 'Student', about: 'Each term explained' },
  specialist: { label: 'Specialist', about: 'Dense and exact' },
  tldr: { label: 'TL;DR', about: 'The gist, also without a model' },
  bullets: { label: 'Bullets', about: 'Short points, also without a model' },
};

interface LensChoice {
  /** Without one, nothing is reworded and nothing is spent. */
  lens?: Lens;
  /** It came with a link, and waits for a click. */
  offered?: Lens;
  setLens(lens: Lens | undefined): void;
}

export function useLens(): LensChoice {
  const { offered, chosen, choose } = usePaidChoice('lens');
  const named = (Object.keys(LENSES) as Lens[]).find((lens) => lens === offered);
  return { [chosen ? 'lens' : 'offered']: named, setLens: choose };
}

import type { Lens } from '../../../../contracts/operations/reasoning/shapes.ts';

/** What a model is told for each lens. */
export const STYLES: Record<Lens, string> = {
  schoolchild: 'Write for a child of twelve: short sentences, everyday words, and no jargon.',
  technician: 'Write for a technician who runs the system but does not program: what it does, and what one would see.',
  student: 'Write for a student of programming: explain each technical term in a few words, and say why.',
  specialist: 'Write for a specialist: dense and exact, with the technical terms and no explanation of basics.',
  tldr: 'Give only the gist, in at most two short sentences.',
  bullets: 'Give short points of at most twelve words each.',
};

/** The lenses that choose a form and no reader, and so also work without a model. */
export function isForm(lens: Lens): lens is 'tldr' | 'bullets' {
  return lens === 'tldr' || lens === 'bullets';
}

import type { AnnotationType } from '../../../contracts/annotations.ts';

type Colour = 'yellow' | 'blue' | 'green' | 'red' | 'orange';

/** A note's colour is its type, so that an agent reads the same meaning. */
const COLOURS: Record<AnnotationType, Colour> = {
  note: 'yellow',
  instruction: 'blue',
  question: 'blue',
  intended_change: 'green',
  verification_result: 'green',
  suspected_bug: 'red',
  security_concern: 'red',
  contradiction: 'orange',
  performance_concern: 'orange',
  architecture_concern: 'orange',
};

export const KINDS = Object.keys(COLOURS) as AnnotationType[];

/** Sets `--note` and `--note-tint` for an element and what it holds. */
export function colourOf(type: AnnotationType): Record<string, string> {
  return {
    '--note': `var(--note-${COLOURS[type]})`,
    '--note-tint': `color-mix(in srgb, var(--note) 13%, transparent)`,
  };
}

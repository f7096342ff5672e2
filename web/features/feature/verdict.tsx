import { CircleCheck, CircleDashed, CircleX, Contrast, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../../contracts/alignment.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { asSentence, sentenceOf } from '../../ui/format.tsx';

const LOOKS: Record<Verdict, [Tone, LucideIcon]> = {
  aligned: ['good', CircleCheck],
  partial: ['warning', Contrast],
  drift: ['danger', CircleX],
  unverified: ['neutral', CircleDashed],
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  const [tone, icon] = LOOKS[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {sentenceOf(verdict)}
    </Badge>
  );
}

/** Without the place and the mark that lead it in an agent's text: a gap links to the one, and a badge is the other. */
export function plainHeadline(headline: string): string {
  return asSentence(headline.replace(/^(\S+:\d+ )?(\[by a model\] )?/, ''));
}

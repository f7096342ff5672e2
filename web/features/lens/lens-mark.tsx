import { Glasses, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge.tsx';
import styles from './lens.module.css';
import type { Reworded } from './use-reworded.ts';

interface LensMarkProps extends Pick<Reworded, 'rewording' | 'refusal'> {
  showsOriginal: boolean;
  onToggle(): void;
}

/** Says what the lens did to a text, and switches to the original and back. */
export function LensMark({ rewording, refusal, showsOriginal, onToggle }: LensMarkProps): ReactNode {
  if (!rewording) return refusal && <Badge title={refusal}>Not reworded</Badge>;
  const isByModel = rewording.source === 'model';
  const origin = isByModel ? `Reworded by ${rewording.model.name}. It may be wrong.` : 'No model was used.';
  return (
    <button
      type="button"
      className={styles.mark}
      title={showsOriginal ? 'Show the rewording' : `${origin} Click for the original.`}
      onClick={onToggle}
    >
      {showsOriginal ? (
        <Badge icon={Glasses}>As written</Badge>
      ) : isByModel ? (
        <Badge tone="model" icon={Sparkles}>
          Reworded by a model
        </Badge>
      ) : (
        <Badge icon={Glasses}>Reworded by rule</Badge>
      )}
    </button>
  );
}

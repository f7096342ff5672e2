import { Glasses, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './lens.module.css';
import { useReworded } from './use-reworded.ts';

/** A line through the lens, for a place that has no room for `Prose`, such as a card of the map. */
export function LensText({ text, isModels }: { text: string; isModels: boolean }): ReactNode {
  const { ref, rewording } = useReworded(text);
  const isByModel = isModels || rewording?.source === 'model';
  const Icon = isByModel ? Sparkles : Glasses;
  return (
    <span ref={ref}>
      {(rewording || isModels) && (
        <Icon
          size={11}
          className={styles.sign}
          data-model={isByModel || undefined}
          role="img"
          aria-hidden={false}
          aria-label={isByModel ? 'By a model' : 'Reworded by rule'}
        />
      )}
      {rewording?.text.replace(/^- /, '').replaceAll('\n- ', ' · ') ?? text}
    </span>
  );
}

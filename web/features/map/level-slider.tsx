import { Slider } from 'radix-ui';
import type { ReactNode } from 'react';
import { LEVELS } from '../../../contracts/features.ts';
import { capitalised } from '../../ui/format.tsx';
import type { Level } from './map-view.ts';
import styles from './map.module.css';

export function LevelSlider({ level, onChange }: { level: Level; onChange(level: Level): void }): ReactNode {
  return (
    <Slider.Root
      className={styles.slider}
      max={LEVELS.length - 1}
      value={[LEVELS.indexOf(level)]}
      onValueChange={([at]) => onChange(LEVELS[at!]!)}
    >
      <Slider.Track className={styles.track}>
        <Slider.Range className={styles.range} />
      </Slider.Track>
      <span className={styles.notches} aria-hidden>
        {LEVELS.map((each) => (
          <span
            key={each}
            data-passed={LEVELS.indexOf(each) < LEVELS.indexOf(level) || undefined}
            data-current={each === level || undefined}
          >
            <span>{capitalised(each)}</span>
          </span>
        ))}
      </span>
      <Slider.Thumb className={styles.thumb} aria-label="Resolution" aria-valuetext={capitalised(level)} />
    </Slider.Root>
  );
}

import { Crosshair, Flame, Package, PencilLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { useMayWrite } from '../feature/rights.ts';
import { LevelSlider } from './level-slider.tsx';
import { type Level, useMapView } from './map-view.ts';
import styles from './map.module.css';

const TOGGLES = [
  { key: 'packages', label: 'Packages', icon: Package, isOfFiles: true },
  { key: 'churn', label: 'Churn', icon: Flame, isOfFiles: true },
  { key: 'impact', label: 'Impact', icon: Crosshair, isOfFiles: false },
] as const;

interface ControlsProps {
  level: Level;
  onLevel(level: Level): void;
  onEdit(): void;
}

export function Controls({ level, onLevel, onEdit }: ControlsProps): ReactNode {
  const [view, set] = useMapView();
  const mayWrite = useMayWrite();
  const isDrawn = level !== 'source';
  return (
    <div className={styles.controls}>
      <LevelSlider level={level} onChange={onLevel} />
      <div className={styles.toggles}>
        {TOGGLES.map(({ key, label, icon, isOfFiles }) => {
          const applies = isDrawn && !(isOfFiles && level === 'function');
          return (
            <Button
              key={key}
              variant="ghost"
              icon={icon}
              disabled={!applies}
              aria-pressed={view[key] && applies}
              onClick={() => set({ [key]: !view[key] })}
            >
              {label}
            </Button>
          );
        })}
        <span className={styles.divider} />
        <Button
          variant="ghost"
          icon={PencilLine}
          disabled={!isDrawn || !(mayWrite || view.edit)}
          aria-pressed={view.edit && isDrawn}
          onClick={onEdit}
        >
          Edit groups
        </Button>
      </div>
    </div>
  );
}

import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { Key } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { Popover } from '../../ui/menu.tsx';
import { hasHeat, type Sheet } from './canvas/canvas.tsx';
import type { Placed } from './layout/use-layout.ts';
import styles from './map.module.css';

const SIGNS = {
  derived: ['Derived', 'Worked out from folders and names. Its size and its bar follow its lines.'],
  declared: ['Declared', 'An anchor in the code, a person or an agent says so.'],
  model: ['By a model', 'Named or grouped by a model.'],
  outside: ['Neighbour', 'It lies outside this view, and is connected to it.'],
  uses: ['Uses', 'Points to what is used. A wider line has more uses.'],
  intended: ['Declared link', 'Dashed when no code shows it.'],
  guess: ['Heuristic', 'Only names match, so it may be wrong.'],
  heat: ['Churn', 'Stronger with more changes, and with newer ones.'],
  changes: ['Change together', 'Their files keep changing in the same commits.'],
  impact: ['Impact', 'Depends on the selection. Stronger when it does so directly.'],
} as const;

type Sign = keyof typeof SIGNS;

/** The foot of the map. It names the signs that are on screen, and says how many edges are not. */
export function Legend({ placed, onConnections }: { placed: Placed<Sheet>; onConnections(): void }): ReactNode {
  const { nodes, edges, links, isRaw, level } = placed.drawing;
  const isOfGroups = nodes.some(({ source }) => source);
  const shown: Partial<Record<Sign, boolean>> = {
    derived: isOfGroups,
    declared: isOfGroups,
    model: nodes.some(({ name_source }) => name_source === 'model'),
    uses: !isOfGroups,
    guess: level === 'organisation',
    heat: hasHeat(nodes),
    changes: links.length > 0,
    impact: nodes.some(({ impact }) => impact),
  };
  const drawn = isRaw ? edges.length : placed.ties.filter(({ isMain }) => isMain).length;
  const signs = Object.keys(SIGNS) as Sign[];
  return (
    <div className={styles.foot}>
      <Popover
        label="Legend"
        trigger={
          <Button variant="ghost" size="small" icon={Info}>
            Legend
          </Button>
        }
      >
        <dl className={styles.key}>
          {signs.map((sign) => (
            <div key={sign}>
              <dt>
                <span className={styles.sign} data-sign={sign} /> {SIGNS[sign][0]}
              </dt>
              <dd>{SIGNS[sign][1]}</dd>
            </div>
          ))}
        </dl>
        <p className={styles.keys}>
          <Key>←</Key> <Key>→</Key> change the level. A click selects a part and shows all its edges. A double click, or{' '}
          <Key>Enter</Key> on the selection, opens it. <Key>I</Key> goes to the inspector and back.
        </p>
      </Popover>
      <ul className={styles.signs}>
        {signs
          .filter((sign) => shown[sign])
          .map((sign) => (
            <li key={sign}>
              <span className={styles.sign} data-sign={sign} /> {SIGNS[sign][0]}
            </li>
          ))}
      </ul>
      <Button variant="ghost" size="small" disabled={edges.length === 0} onClick={onConnections}>
        {drawn < edges.length && `Showing ${drawn} of `}
        {counted(edges.length, 'connection')}
      </Button>
    </div>
  );
}

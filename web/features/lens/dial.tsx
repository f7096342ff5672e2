import { useIsFetching } from '@tanstack/react-query';
import { Glasses, TriangleAlert, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Lens } from '../../../contracts/operations/reasoning/shapes.ts';
import { Button, Spinner } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { Menu, MenuItem, MenuSeparator, Popover } from '../../ui/menu.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { useStore } from '../live/store.ts';
import styles from './lens.module.css';
import { LENSES, useLens } from './lenses.ts';
import { troubles } from './use-reworded.ts';

const NOTCHES = [undefined, ...(Object.keys(LENSES) as Lens[])];
const NO_LENS = { label: 'As written', about: 'Nothing is reworded' };
const MOST_REASONS = 3;

/** A notch is picked from a list and not slid to, since every notch on the way would be paid for. */
export function LensDial(): ReactNode {
  const { lens, offered, setLens } = useLens();
  const isAtWork = useIsFetching({ queryKey: ['reword'], type: 'active' }) > 0;
  const name = lens && LENSES[lens].label;
  const trigger = (
    <Button variant="ghost" className={styles.dial} data-on={lens} aria-label={`Lens: ${name ?? NO_LENS.label}`}>
      {isAtWork ? <Spinner /> : <Glasses size={14} />}
      {name ?? 'Lens'}
      <span className={styles.notches}>
        {NOTCHES.map((notch, index) => (
          <span key={index} data-current={notch === lens || undefined} />
        ))}
      </span>
    </Button>
  );
  return (
    <>
      {offered && (
        <Button size="small" title="The link names this lens. It may call a model." onClick={() => setLens(offered)}>
          Apply {LENSES[offered].label}
        </Button>
      )}
      <Troubles />
      <Menu align="end" trigger={trigger}>
        {NOTCHES.map((notch) => {
          const { label, about } = notch ? LENSES[notch] : NO_LENS;
          return (
            <MenuItem key={label} isChosen={notch === lens} onSelect={() => setLens(notch)}>
              <span className={styles.choice}>
                {label} <span>{about}</span>
              </span>
            </MenuItem>
          );
        })}
        <MenuSeparator />
        <p className={styles.cost}>
          A lens sends the descriptions on your screen to the connected model, once each. Code without a doc comment has
          none until you run <code>codeatlas summarize</code>.
        </p>
      </Menu>
    </>
  );
}

function Troubles(): ReactNode {
  const all = useStore(troubles);
  if (all.length === 0) return null;
  const isUnasked = all.every((each) => each.isUnasked);
  const trigger = (
    <Button variant="ghost" size="small" className={styles.trouble} icon={isUnasked ? Unplug : TriangleAlert}>
      {isUnasked ? 'No model' : `${all.length} failed`}
    </Button>
  );
  return (
    <Popover label="Why the lens is not applied" align="end" trigger={trigger}>
      <Stack gap={2}>
        <strong>Not reworded by a model: {counted(all.length, 'text')}</strong>
        {[...new Set(all.map(({ reason }) => reason))].slice(0, MOST_REASONS).map((reason) => (
          <ExactProse key={reason} text={reason} />
        ))}
        {isUnasked ? (
          <p className="muted">TL;DR and Bullets work without one.</p>
        ) : (
          <Row>
            <Button size="small" onClick={() => all.forEach(({ retry }) => retry())}>
              Try again
            </Button>
          </Row>
        )}
      </Stack>
    </Popover>
  );
}

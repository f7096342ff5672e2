import { ChevronRight } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useMapLight } from '../../map/lights.ts';
import styles from './flow.module.css';

const MOST_LIT = 1000;

export interface Chain {
  id: string;
  title: ReactNode;
  detail: ReactNode;
  /** The ids of its numbered steps, in order. */
  lit: string[];
  steps: ReactNode;
}

/** One chain is open, and lit on the map. All of them at once would light nearly every card. */
export function Chains({ chains }: { chains: readonly Chain[] }): ReactNode {
  const [asked, setAsked] = useQueryState('chain', { history: 'replace' });
  const open = chains.find(({ id }) => id === asked) ?? chains[0];
  useMapLight(open?.lit.length ? { ids: open.lit.slice(0, MOST_LIT) } : undefined);
  return (
    <div>
      {chains.map((chain) => (
        <section
          key={chain.id}
          className={styles.chain}
          // The chain that closed may have been far longer than the panel.
          ref={chain.id === asked ? reveal : undefined}
        >
          <h3>
            <button type="button" aria-expanded={chain === open} onClick={() => setAsked(chain.id)}>
              <ChevronRight size={14} />
              {chain.title}
              <span className={styles.place}>{chain.detail}</span>
            </button>
          </h3>
          {chain === open && <div>{chain.steps}</div>}
        </section>
      ))}
    </div>
  );
}

function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

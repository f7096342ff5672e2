import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Section } from '../../ui/layout.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Notice } from '../../ui/states.tsx';
import styles from './inspector.module.css';

const SHOWN_AT_FIRST = 8;

interface ListProps<Item> {
  title: string;
  items: readonly Item[];
  /** Of all pages, where `items` are only some. */
  total?: number;
  /** What it says when there are none. Without it, the list is then left out. */
  none?: string;
  remark?: string;
  shownAtFirst?: number;
  /** Gives an `li`. */
  children(item: Item, index: number): ReactNode;
}

/** A titled list that shows its first few, so that the lists below it stay in sight. */
export function List<Item>({
  title,
  items,
  total = items.length,
  none,
  remark,
  shownAtFirst = SHOWN_AT_FIRST,
  children,
}: ListProps<Item>): ReactNode {
  const [limit, setLimit] = useState(shownAtFirst);
  if (total === 0 && !none) return null;
  // A button for one more would take the room of that one.
  const shown = items.length <= limit + 1 ? items : items.slice(0, limit);
  return (
    <Section title={title} count={total || undefined}>
      {(total === 0 || remark) && <p className={styles.remark}>{total === 0 ? none : remark}</p>}
      {shown.length > 0 && <ul>{shown.map(children)}</ul>}
      {shown.length < items.length ? (
        <Button size="small" variant="ghost" className={styles.more} onClick={() => setLimit(limit + 200)}>
          Show {Math.min(200, items.length - limit)} more
        </Button>
      ) : (
        total > items.length && <p className={styles.remark}>And {(total - items.length).toLocaleString('en')} more.</p>
      )}
    </Section>
  );
}

/** An item that is no node. */
export function Entry({
  title,
  detail,
  children,
}: {
  title: ReactNode;
  detail?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className={styles.entry}>
      <div>
        <span>{title}</span>
        {detail && <span className={styles.detail}>{detail}</span>}
      </div>
      {children && <div className={styles.remark}>{children}</div>}
    </li>
  );
}

/** What an answer says that it could not tell. */
export function Remarks({ texts }: { texts: readonly string[] }): ReactNode {
  return texts.map((text) => (
    <Notice key={text}>
      <ExactProse text={text} />
    </Notice>
  ));
}

import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight, ChevronsDownUp, File, FileX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from 'react';
import { useRepo, useSelection } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { Failure, Loading } from '../../ui/states.tsx';
import { useTouched } from '../live/touched.ts';
import styles from './explorer.module.css';
import { foldersAbove, type TreeRow, useTreeRows } from './folders.ts';

const ROW_HEIGHT = 26;
const INDENT = 12;
/** Letters that follow each other this quickly spell one name. */
const TYPING_MILLISECONDS = 700;

/** The file tree, opened down to `current`. */
export function Explorer({ current }: { current: string | undefined }): ReactNode {
  const { select } = useSelection();
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState(current);
  const { rows, isPending, failed } = useTreeRows(open);
  const scroller = useRef<HTMLDivElement>(null);
  const typed = useRef({ text: '', at: 0 });
  const touched = useTouched(useRepo());
  const id = useId();

  const cursorIndex = rows.findIndex(({ path }) => path === cursor);
  const active = Math.max(0, cursorIndex);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollPaddingStart: ROW_HEIGHT * 2,
    scrollPaddingEnd: ROW_HEIGHT * 2,
    // A screen reader needs the active row even when it is scrolled away.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), active])].sort((a, b) => a - b),
  });

  useEffect(() => {
    if (!current) return;
    setCursor(current);
    setOpen((before) => new Set([...before, ...foldersAbove(current)]));
  }, [current]);
  const isListed = cursorIndex >= 0;
  const reveal = useEffectEvent(() => list.scrollToIndex(active));
  useEffect(() => {
    if (isListed) reveal();
  }, [cursor, isListed]);

  function activate({ path, file_count }: TreeRow): void {
    setCursor(path);
    if (!file_count) select(path);
    else setOpen(new Set(open.has(path) ? [...open].filter((each) => each !== path) : [...open, path]));
  }

  function rowSpelt(letter: string, at: number): TreeRow | undefined {
    const text = (at - typed.current.at < TYPING_MILLISECONDS ? typed.current.text : '') + letter.toLowerCase();
    typed.current = { text, at };
    const from = active + Number(text.length === 1);
    return [...rows.slice(from), ...rows.slice(0, from)].find(({ name }) => name.toLowerCase().startsWith(text));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[active];
    if (!row || event.metaKey || event.ctrlKey || event.altKey) return;
    const moveTo = (next: TreeRow | undefined): void => next && setCursor(next.path);
    const isOpen = open.has(row.path);
    const act = {
      ArrowDown: () => moveTo(rows[active + 1]),
      ArrowUp: () => moveTo(rows[active - 1]),
      ArrowRight: () => row.file_count && (isOpen ? moveTo(rows[active + 1]) : activate(row)),
      ArrowLeft: () => (isOpen ? activate(row) : moveTo(rows.find(({ path }) => path === row.parent))),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      Enter: () => activate(row),
      ' ': () => activate(row),
    }[event.key];
    if (act) act();
    else if (/^[\p{L}\d._-]$/u.test(event.key)) moveTo(rowSpelt(event.key, event.timeStamp));
    else return;
    event.preventDefault();
  }

  return (
    <nav className={styles.explorer} aria-label="Files">
      <div className={styles.heading}>
        Files
        <IconButton size="small" icon={ChevronsDownUp} label="Close all folders" onClick={() => setOpen(new Set())} />
      </div>
      {failed && rows.length > 0 && <Failure error={failed.error} retry={failed.refetch} />}
      {isPending && <Loading />}
      <div
        ref={scroller}
        className={styles.tree}
        hidden={rows.length === 0}
        role="tree"
        aria-label="Files"
        tabIndex={0}
        aria-activedescendant={`${id}-${active}`}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index]!;
            const touch = open.has(row.path)
              ? undefined
              : touched.find(({ path }) => `${path}/`.startsWith(`${row.path}/`));
            const Icon = row.file_count ? ChevronRight : row.skipped ? FileX : File;
            return (
              <div
                key={row.path}
                id={`${id}-${index}`}
                role="treeitem"
                className={styles.row}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: 8 + row.depth * INDENT }}
                title={row.skipped ? `${row.path} was skipped: ${row.skipped}` : row.path}
                aria-level={row.depth + 1}
                aria-posinset={row.position}
                aria-setsize={row.siblings}
                aria-expanded={row.file_count ? open.has(row.path) : undefined}
                aria-selected={row.path === current}
                data-active={index === active || undefined}
                data-skipped={row.skipped && true}
                onClick={() => activate(row)}
              >
                <Icon size={14} />
                <span className="truncate">{row.name}</span>
                {touch && (
                  <span className={styles.touch}>
                    <Badge tone="accent">{touch.tool}</Badge>
                  </span>
                )}
              </div>
            );
          })}
        </div>
      </div>
    </nav>
  );
}

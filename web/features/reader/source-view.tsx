import { useQueryState } from 'nuqs';
import {
  type CSSProperties,
  memo,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { groupBy } from '../../../contracts/group-by.ts';
import type { SourceLink } from '../../../contracts/operations/browsing/get-source-links.ts';
import { READER, useRepo, useSelection } from '../../api/view.ts';
import { counted } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { isPlainClick } from '../../ui/links.tsx';
import { Popover } from '../../ui/menu.tsx';
import { colourOf } from '../annotations/kinds.ts';
import { Note } from '../annotations/note.tsx';
import { BLOCK_LINES, type Tokens } from '../highlighting/protocol.ts';
import { coloured } from '../highlighting/snippet.tsx';
import { useTokens } from '../highlighting/use-tokens.ts';
import { between, type Lines, type PlacedNote, textOf } from './source.ts';
import styles from './source-view.module.css';

const LINE_HEIGHT = 20;
const LINES_ABOVE_TARGET = 5;

interface SourceViewProps {
  path: string;
  lines: string[];
  links: SourceLink[];
  notes: PlacedNote[];
  /** The lines of the selected symbol, and those that the URL names. */
  symbol?: Lines;
  chosen?: Lines;
}

/** All the text is in the page, so the browser can find and copy it. Only blocks near the screen get colours and links. */
export function SourceView({ path, lines, links, notes, symbol, chosen }: SourceViewProps): ReactNode {
  const repo = useRepo();
  const { select } = useSelection();
  const [, setLine] = useQueryState('line', { history: 'replace' });
  const scroller = useRef<HTMLDivElement>(null);
  const target = (chosen ?? symbol)?.start;
  const tokens = useTokens(lines, path, target);
  const linksByLine = useMemo(() => groupBy(links, ({ line }) => line), [links]);
  const columns = useMemo(
    () => lines.reduce((most, line) => Math.max(most, line.replaceAll('\t', '    ').length), 0),
    [lines],
  );
  const firstLines = Array.from(
    { length: Math.ceil(lines.length / BLOCK_LINES) },
    (_, block) => block * BLOCK_LINES + 1,
  );

  useLayoutEffect(() => {
    const { scrollTop, clientHeight } = scroller.current!;
    const top = ((target ?? 0) - 1) * LINE_HEIGHT;
    if (target && (top < scrollTop || top > scrollTop + clientHeight - 2 * LINE_HEIGHT))
      scroller.current!.scrollTo(0, top - LINES_ABOVE_TARGET * LINE_HEIGHT);
  }, [target]);

  async function follow(event: MouseEvent): Promise<void> {
    const link = (event.target as Element).closest<HTMLElement>('a[data-node]');
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    // Back then returns to the line that was left.
    await setLine(link.parentElement!.dataset.start!);
    select(link.dataset.node);
  }

  function chooseLine({ clientY, currentTarget, shiftKey }: MouseEvent): void {
    const line = Math.floor((clientY - currentTarget.getBoundingClientRect().top) / LINE_HEIGHT) + 1;
    void setLine(textOf(between(shiftKey && chosen ? chosen.start : line, line)));
  }

  const placed = ({ start, end }: Lines): CSSProperties => ({
    top: (start - 1) * LINE_HEIGHT,
    height: Math.max(0, Math.min(end, lines.length) - start + 1) * LINE_HEIGHT,
  });
  const lit = chosen ?? (symbol && { start: symbol.start, end: symbol.start });
  const size = {
    lineHeight: `${LINE_HEIGHT}px`,
    '--digits': String(lines.length).length,
    '--columns': columns,
  } as CSSProperties;
  return (
    <div ref={scroller} className={styles.scroller} style={size} tabIndex={0} role="region" aria-label={path}>
      <div className={styles.sheet}>
        <div className={styles.gutter}>
          <div aria-hidden onClick={chooseLine}>
            {firstLines.map((first) => (
              <Numbers key={first} first={first} count={Math.min(BLOCK_LINES, lines.length - first + 1)} />
            ))}
          </div>
          {symbol && <div className={styles.extent} style={placed(symbol)} />}
          {[...groupBy(notes, (note) => note.lines.start)].map(([start, here]) => (
            <Popover
              key={start}
              label="Notes"
              trigger={
                <button
                  type="button"
                  className={styles.pin}
                  style={{ ...placed({ start, end: start }), ...colourOf(here[0]!.type) }}
                  aria-label={`${counted(here.length, 'note')} on line ${start}`}
                />
              }
            >
              <Stack gap={4}>
                {here.map((note) => (
                  <Note key={note.id} note={note} />
                ))}
              </Stack>
            </Popover>
          ))}
        </div>
        <div className={styles.code} onClick={follow}>
          {lit && <div className={styles.band} style={placed(lit)} />}
          {notes.map((note) => (
            <div key={note.id} className={styles.band} style={{ ...placed(note.lines), ...colourOf(note.type) }} />
          ))}
          {firstLines.map((first, block) => (
            <Block key={first} {...{ first, lines, linksByLine, repo }} tokens={tokens[block]} />
          ))}
        </div>
      </div>
    </div>
  );
}

const Numbers = memo(function Numbers({ first, count }: { first: number; count: number }): ReactNode {
  // Generated content is neither found nor copied with the code.
  return (
    <div
      className={styles.block}
      style={{ height: count * LINE_HEIGHT }}
      data-numbers={Array.from({ length: count }, (_, index) => first + index).join('\n')}
    />
  );
});

interface BlockProps {
  first: number;
  lines: string[];
  tokens: Tokens[] | undefined;
  linksByLine: Map<number, SourceLink[]>;
  repo: string | undefined;
}

const Block = memo(function Block({ first, lines, tokens, linksByLine, repo }: BlockProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [wasNear, setNear] = useState(false);
  useEffect(() => {
    const root = element.current!.closest(`.${styles.scroller}`);
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { root, rootMargin: '600px' },
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);

  const own = lines.slice(first - 1, first - 1 + BLOCK_LINES);
  return (
    <div
      ref={element}
      className={styles.block}
      data-far={!wasNear || undefined}
      style={{ height: own.length * LINE_HEIGHT }}
    >
      {wasNear ? (
        own.map((text, index) => (
          <span key={index} data-start={first + index} data-end={first + index}>
            {linked(text, tokens?.[index], linksByLine.get(first + index) ?? [], repo)}
            {'\n'}
          </span>
        ))
      ) : (
        <span data-start={first} data-end={first + own.length - 1}>{`${own.join('\n')}\n`}</span>
      )}
    </div>
  );
});

function linked(text: string, tokens: Tokens | undefined, links: SourceLink[], repo: string | undefined): ReactNode[] {
  let done = 0;
  const parts = links.flatMap(({ column, length, to, type }) => {
    const before = coloured(text, tokens, done, column - 1);
    done = column - 1 + length;
    const href = `${READER}?${new URLSearchParams({ ...(repo && { repo }), node: to })}`;
    return [
      before,
      <a
        key={column}
        href={href}
        title={to}
        draggable={false}
        data-node={to}
        data-definition={type === 'DEFINES' || undefined}
      >
        {coloured(text, tokens, column - 1, done)}
      </a>,
    ];
  });
  return [...parts, coloured(text, tokens, done)];
}

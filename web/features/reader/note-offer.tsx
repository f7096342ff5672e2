import { StickyNote } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import styles from './reader.module.css';
import type { Lines } from './source.ts';

const BUTTON = { width: 110, height: 34 };

/** Offers a note on selected text. Whatever shows lines of the file names them in `data-start` and `data-end`. */
export function NoteOffer({ onAccept, children }: { onAccept(lines: Lines): void; children: ReactNode }): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  const [offer, setOffer] = useState<{ lines: Lines; left: number; top: number }>();

  useEffect(() => {
    const element = area.current!;
    const update = (): void => setOffer(offerIn(element));
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener('selectionchange', () => (element.matches(':active') ? setOffer(undefined) : update()), {
      signal,
    });
    document.addEventListener('pointerup', update, { signal });
    element.addEventListener('scroll', update, { signal, capture: true });
    return () => listening.abort();
  }, []);

  return (
    <div ref={area} className={styles.area}>
      {children}
      {offer && (
        <Button
          icon={StickyNote}
          className={styles.offer}
          style={{ left: offer.left, top: offer.top }}
          // Pressing would otherwise end the selection, and the offer with it.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            onAccept(offer.lines);
            getSelection()?.removeAllRanges();
          }}
        >
          Pin a note
        </Button>
      )}
    </div>
  );
}

function offerIn(area: HTMLElement): { lines: Lines; left: number; top: number } | undefined {
  const selection = getSelection();
  if (!selection?.toString().trim() || !area.contains(selection.getRangeAt(0).startContainer)) return;
  const range = selection.getRangeAt(0);
  // A triple click ends at the very start of the next line, which is not part of what was meant.
  const touched = [...area.querySelectorAll<HTMLElement>('[data-start]')].filter(
    (part) => range.intersectsNode(part) && !part.querySelector('[data-start]') && !endsBefore(range, part),
  );
  if (touched.length === 0) return;
  const lines = { start: Number(touched[0]!.dataset.start), end: Number(touched.at(-1)!.dataset.end) };
  const frame = area.getBoundingClientRect();
  const last = [...range.getClientRects()].findLast(({ width }) => width > 0) ?? frame;
  const within = (value: number, most: number): number => Math.max(8, Math.min(value, most - 8));
  return {
    lines,
    left: within(last.right - frame.left - BUTTON.width / 2, frame.width - BUTTON.width),
    top: within(last.bottom - frame.top + 6, frame.height - BUTTON.height),
  };
}

function endsBefore(range: Range, part: Element): boolean {
  if (!part.contains(range.endContainer)) return false;
  const inside = new Range();
  inside.setStart(part, 0);
  inside.setEnd(range.endContainer, range.endOffset);
  return inside.toString() === '';
}

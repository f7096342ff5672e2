import { Maximize, Minus, Plus } from 'lucide-react';
import { type PointerEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { IconButton } from '../../../ui/button.tsx';
import styles from './canvas.module.css';

/** A map is fitted to the screen, but never so small that its names cannot be read. Then it scrolls. */
const FITTED = { least: 0.8, most: 1.1 };
const ZOOMED = { least: 0.25, most: 2 };
const STEP = 1.25;
const PADDING = 16;
const LEAST_DRAG = 4;

interface ViewportProps {
  width: number;
  height: number;
  onClickBackground(): void;
  children: ReactNode;
}

/** The browser does the scrolling, so the wheel, touch and the focus work as they do anywhere. */
export function Viewport({ width, height, onClickBackground, children }: ViewportProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const dragged = useRef<number>(undefined);
  const [room, setRoom] = useState({ width, height });
  const [chosen, setChosen] = useState<number>();
  const fitted = clamp(Math.min((room.width - PADDING) / width, (room.height - PADDING) / height), FITTED);
  const zoom = chosen ?? fitted;

  function zoomBy(factor: number, around?: { x: number; y: number }): void {
    const element = scroller.current!;
    const { x, y } = around ?? { x: element.clientWidth / 2, y: element.clientHeight / 2 };
    const next = clamp(zoom * factor, ZOOMED);
    const [left, top] = [element.scrollLeft + x, element.scrollTop + y];
    flushSync(() => setChosen(next));
    element.scrollTo((left * next) / zoom - x, (top * next) / zoom - y);
  }

  // A pinch arrives as a wheel event with the control key.
  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = scroller.current!.getBoundingClientRect();
    zoomBy(clamp(Math.exp(-event.deltaY / 100), { least: 1 / STEP, most: STEP }), {
      x: event.clientX - left,
      y: event.clientY - top,
    });
  });
  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = (): void => setRoom({ width: element.offsetWidth, height: element.offsetHeight });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => {
      observer.disconnect();
      element.removeEventListener('wheel', onWheel);
    };
  }, []);

  function press({ target, currentTarget, button, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void {
    const { left, top } = currentTarget.getBoundingClientRect();
    const isOnScrollbar = clientX - left > currentTarget.clientWidth || clientY - top > currentTarget.clientHeight;
    if (button !== 0 || isOnScrollbar || (target as Element).closest('button, [role=button]')) return;
    dragged.current = 0;
    currentTarget.setPointerCapture(pointerId);
  }
  function drag({ currentTarget, movementX, movementY }: PointerEvent): void {
    if (dragged.current === undefined) return;
    dragged.current += Math.hypot(movementX, movementY);
    currentTarget.scrollBy(-movementX, -movementY);
  }

  return (
    <div className={styles.viewport}>
      <div
        ref={scroller}
        className={styles.scroller}
        onPointerDown={press}
        onPointerMove={drag}
        onPointerUp={() => (dragged.current ?? Infinity) < LEAST_DRAG && onClickBackground()}
        onLostPointerCapture={() => (dragged.current = undefined)}
      >
        <div className={styles.extent} style={{ width: width * zoom, height: height * zoom }}>
          <div className={styles.plane} style={{ width, height, scale: zoom }}>
            {children}
          </div>
        </div>
      </div>
      <div className={styles.zoom}>
        <IconButton size="small" icon={Minus} label="Zoom out" onClick={() => zoomBy(1 / STEP)} />
        <IconButton size="small" icon={Plus} label="Zoom in" onClick={() => zoomBy(STEP)} />
        <IconButton size="small" icon={Maximize} label="Fit to the screen" onClick={() => setChosen(undefined)} />
      </div>
    </div>
  );
}

function clamp(value: number, { least, most }: { least: number; most: number }): number {
  return Math.min(Math.max(value, least), most);
}

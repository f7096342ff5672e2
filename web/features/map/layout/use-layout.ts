import { useEffect, useState } from 'react';
import { createStore, useStore } from '../../live/store.ts';
import { type Drawing, layoutInputOf } from './input.ts';
import type { Cell, Layout, LayoutInput } from './model.ts';

/** A drawing with the layout that was made for it. */
export interface Placed<Shown> {
  drawing: Shown;
  layout: Layout;
  ties: LayoutInput['ties'];
}

type Memory = [view: string, cells: Record<string, Cell>][];

const STORAGE_KEY = 'codeatlas.layouts';
const MOST_REMEMBERED = 40;

// It loads while the page starts. The build has no window, and draws nothing.
const worker =
  typeof window === 'undefined' ? undefined : new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const isBroken = createStore(false);
worker?.addEventListener('error', () => isBroken.set(true));

/** Lays a drawing out off the main thread. The last one stays until the next is ready. `view` names what it shows. */
export function useLayout<Shown extends Drawing & { view: string }>(
  drawing: Shown | undefined,
): Placed<Shown> | undefined {
  const [placed, setPlaced] = useState<Placed<Shown>>();
  if (useStore(isBroken)) throw new Error('The layout of the map failed. Reload the page.');
  useEffect(() => {
    if (!drawing) return;
    const input = { ...layoutInputOf(drawing), previous: remembered().find(([view]) => view === drawing.view)?.[1] };
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: layout }: MessageEvent<Layout>) => {
      setPlaced({ drawing, layout, ties: input.ties });
      const others = remembered().filter(([view]) => view !== drawing.view);
      sessionStorage.setItem(
        STORAGE_KEY,
        JSON.stringify([[drawing.view, layout.cells], ...others].slice(0, MOST_REMEMBERED)),
      );
    };
    worker!.postMessage(input, [port2]);
    return () => port1.close();
  }, [drawing]);
  return placed;
}

function remembered(): Memory {
  return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]') as Memory;
}

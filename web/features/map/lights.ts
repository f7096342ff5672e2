import { useEffect, useMemo } from 'react';
import { createStore, useStore } from '../live/store.ts';
import { useTouched } from '../live/touched.ts';

/** Things to light on the map, at whatever level it shows. */
export interface Light {
  /** Of groups, folders, files or symbols. */
  ids: readonly string[];
  /** Without one, the ids are numbered from 1, as steps. */
  label?: string;
}

const MOST_RUNS = 3;

const lights = createStore<Light[]>([]);

/** Lights these for as long as the calling component is mounted. */
export function useMapLight(light: Light | undefined): void {
  const text = JSON.stringify(light);
  useEffect(() => {
    if (!text) return;
    const own = JSON.parse(text) as Light;
    lights.set([...lights.get(), own]);
    return () => lights.set(lights.get().filter((each) => each !== own));
  }, [text]);
}

/** Those that components asked for, and what agents' tools have just touched. */
export function useLights(repo: string): Light[] {
  const asked = useStore(lights);
  const touched = useTouched(repo);
  return useMemo(() => {
    const tools = [...new Set(touched.map(({ tool }) => tool))];
    return [
      ...tools.map((label) => ({ label, ids: touched.flatMap(({ id, tool }) => (tool === label ? id : [])) })),
      ...asked,
    ];
  }, [asked, touched]);
}

/** What to write on each lit node. `nodesOf` gives the nodes that stand for an id. */
export function labelsOf(all: readonly Light[], nodesOf: (id: string) => readonly string[]): Map<string, string> {
  const labels = new Map<string, string>();
  for (const { ids, label } of all) {
    const steps = new Map<string, number[]>();
    ids.forEach((id, at) => nodesOf(id).forEach((node) => steps.set(node, [...(steps.get(node) ?? []), at + 1])));
    for (const [node, numbers] of steps) if (!labels.has(node)) labels.set(node, label ?? runsOf(numbers));
  }
  return labels;
}

/** `1–3, 7` */
function runsOf(numbers: readonly number[]): string {
  const starts = numbers.filter((number) => !numbers.includes(number - 1));
  const ends = numbers.filter((number) => !numbers.includes(number + 1));
  const runs = starts.map((start, at) => (start === ends[at] ? `${start}` : `${start}–${ends[at]}`));
  return runs.slice(0, MOST_RUNS).join(', ') + (runs.length > MOST_RUNS ? ', …' : '');
}

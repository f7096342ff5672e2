import { useQueryState } from 'nuqs';
import { createStore, useStore } from '../features/live/store.ts';

const STORAGE_KEY = 'codeatlas.paid-choices';
const MOST_KEPT = 200;

interface PaidChoice {
  /** What the URL holds. Any web page can lead to such a URL, so this alone starts nothing. */
  offered?: string;
  /** The same, once the user has chosen it in this tab. */
  chosen?: string;
  choose(value: string | undefined): Promise<unknown>;
}

const choices = createStore<readonly string[]>([]);
if (typeof window !== 'undefined') keep(standingChoices());

/** A key of the URL whose value has a model called. A choice outlasts reload and Back, but no link makes one. */
export function usePaidChoice(key: 'lens' | 'question' | 'description'): PaidChoice {
  const [inUrl, setInUrl] = useQueryState(key);
  const offered = inUrl?.trim() || undefined;
  return {
    offered,
    chosen: useStore(choices).includes(`${key}=${offered}`) ? offered : undefined,
    choose(value) {
      if (value) keep([`${key}=${value}`, ...choices.get()]);
      return value === offered ? Promise.resolve() : setInUrl(value ?? null);
    },
  };
}

/** A link does not live off an earlier choice either: with a lens, it would decide what is reworded. */
function standingChoices(): string[] {
  const stored: string[] = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]');
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (load?.type === 'reload' || load?.type === 'back_forward') return stored;
  const linked = [...new URLSearchParams(location.search)].map(([key, value]) => `${key}=${value.trim()}`);
  return stored.filter((choice) => !linked.includes(choice));
}

function keep(all: readonly string[]): void {
  choices.set([...new Set(all)].slice(0, MOST_KEPT));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(choices.get()));
}

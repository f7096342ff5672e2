import type { QueryClient } from '@tanstack/react-query';
import type { LiveEvent } from '../../../contracts/live-events.ts';
import { refresherOf } from './refresher.ts';
import { type Message, shareStream } from './shared-stream.ts';
import { createStore } from './store.ts';
import { touch } from './touched.ts';

/** A stream that opens this soon after the page has missed next to nothing. */
const START_MILLISECONDS = 3000;
/** An update that changes nothing ends without an event. */
const PROGRESS_MILLISECONDS = 15_000;
/** A smaller update is over before it could be read. */
const FILES_WORTH_SHOWING = 50;

export type Indexing = Extract<LiveEvent, { type: 'progress' }>;

export const isConnectionLost = createStore(false);
export const indexing = createStore<Indexing[]>([]);

/** Keeps the screens, the glow and the progress bars in step with the server, until what it gives is called. */
export function followEvents(queries: QueryClient): () => void {
  const stop = new AbortController();
  const refresh = refresherOf(queries);
  const startedAt = Date.now();

  function take(message: Message): void {
    const wasLost = isConnectionLost.get();
    isConnectionLost.set(message.type === 'lost');
    switch (message.type) {
      case 'connected':
        return refresh(wasLost || Date.now() - startedAt > START_MILLISECONDS ? 'graph' : 'jobs');
      case 'changed':
        if (message.what === 'graph') indexing.set(indexing.get().filter(({ repo }) => repo !== message.repo));
        return refresh(message.what, message.repo);
      case 'progress':
        return showProgress(message);
      case 'tool_call':
        touch(message.call.tool, message.call.nodes);
        return refresh('tool_calls');
    }
  }

  shareStream(take, stop.signal);
  return () => {
    stop.abort();
    isConnectionLost.set(false);
  };
}

function showProgress(progress: Indexing): void {
  const others = indexing.get().filter(({ repo }) => repo !== progress.repo);
  if (progress.total < FILES_WORTH_SHOWING && others.length === indexing.get().length) return;
  indexing.set([...others, progress]);
  setTimeout(() => {
    if (indexing.get().includes(progress)) indexing.set(indexing.get().filter((each) => each !== progress));
  }, PROGRESS_MILLISECONDS);
}

'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useSyncExternalStore } from 'react';
import { askAheadForRepositories } from '../../api/view.ts';
import { Toasts } from '../../ui/toast.tsx';
import { storedCredentials } from '../live/credentials.ts';
import { enter } from '../live/entering.ts';
import { SessionGate } from '../live/session-gate.tsx';
import { Frame } from './frame.tsx';

// A server on loopback answers although the browser is offline.
const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: 30_000, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

// Every screen waits for these, so they are asked for together, and before React has started.
if (typeof window !== 'undefined') {
  void enter();
  if (storedCredentials()) askAheadForRepositories(queries);
}

export function App({ children }: { children: ReactNode }): ReactNode {
  // Every view comes from the URL and the server, so the build has nothing to render, and screens may use `window`.
  const isInBrowser = useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
  if (!isInBrowser) return <noscript>Codeatlas needs JavaScript.</noscript>;
  return (
    <QueryClientProvider client={queries}>
      <NuqsAdapter defaultOptions={{ history: 'push' }}>
        <Tooltip.Provider delayDuration={400}>
          <SessionGate>
            <Frame>{children}</Frame>
          </SessionGate>
          <Toasts />
        </Tooltip.Provider>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}

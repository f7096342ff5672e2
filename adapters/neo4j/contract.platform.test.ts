import { vi } from 'vitest';
import { storeContract } from '../testing/store-contract.ts';
import { openNeo4jStore } from './store.ts';
import { emptyNamespace } from './testing/server.ts';

// A new server plans each query on first use, which is slow on a busy machine.
vi.setConfig({ testTimeout: 240_000 });

storeContract(() => openNeo4jStore(emptyNamespace()), { cachesFactsAlone: true });

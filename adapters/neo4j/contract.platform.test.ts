import { storeContract } from '../testing/store-contract.ts';
import { openNeo4jStore } from './store.ts';
import { emptyNamespace } from './testing/server.ts';

storeContract(() => openNeo4jStore(emptyNamespace()), { cachesFactsAlone: true });

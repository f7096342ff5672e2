import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { storeContract } from '../testing/store-contract.ts';
import { openSqliteStore } from './store.ts';

const scratch = mkdtempSync(join(tmpdir(), 'codeatlas-'));
afterAll(() => rmSync(scratch, { recursive: true }));

storeContract(() => openSqliteStore(mkdtempSync(join(scratch, 'home-'))));

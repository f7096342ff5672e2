import { configKeys } from './config/kind.ts';
import type { ContactKind } from './kind.ts';
import { tables } from './tables/kind.ts';
import { topics } from './topics/kind.ts';

export const KINDS: readonly ContactKind[] = [topics, configKeys, tables];

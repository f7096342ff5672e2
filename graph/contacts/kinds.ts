import { configKeys } from './config/kind.ts';
import { endpoints } from './endpoints/kind.ts';
import type { ContactKind } from './kind.ts';
import { tables } from './tables/kind.ts';
import { topics } from './topics/kind.ts';

export const KINDS: readonly ContactKind[] = [endpoints, topics, configKeys, tables];

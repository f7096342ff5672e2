import type { ContactKind } from './kind.ts';

export const KINDS: readonly ContactKind[] = [];

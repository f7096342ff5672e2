import type { DocumentReader, Framework } from '../framework.ts';

export const HTTP_FRAMEWORKS: readonly Framework[] = [];

export const HTTP_READERS: readonly DocumentReader[] = [];

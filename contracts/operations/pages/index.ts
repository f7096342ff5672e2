import { generateDocs } from './generate-docs.ts';

export const PAGE_OPERATIONS = [generateDocs] as const;

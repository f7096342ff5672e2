import { summarize } from './summarize.ts';

export const SUMMARIZER_OPERATIONS = [summarize] as const;

export const SUMMARIZER_OPERATIONS = [] as const;

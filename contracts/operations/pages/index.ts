export const PAGE_OPERATIONS = [] as const;

export const ENDPOINT_OPERATIONS = [] as const;

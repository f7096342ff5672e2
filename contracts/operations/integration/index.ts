export const INTEGRATION_OPERATIONS = [] as const;

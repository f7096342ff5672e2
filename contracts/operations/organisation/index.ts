export const ORGANISATION_OPERATIONS = [] as const;

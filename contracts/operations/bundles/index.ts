export const BUNDLE_OPERATIONS = [] as const;

export const FUSION_OPERATIONS = [] as const;

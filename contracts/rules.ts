/** From the most pressing down. */
export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;

export type Priority = (typeof PRIORITIES)[number];

/** `unknown` is for an ADR that states none, or one in words of its own. */
export const ADR_STATUSES = ['accepted', 'proposed', 'unknown', 'deprecated', 'superseded', 'rejected'] as const;

export type AdrStatus = (typeof ADR_STATUSES)[number];

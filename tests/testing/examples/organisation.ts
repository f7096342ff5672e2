export const ORGANISATION_EXAMPLES = {};

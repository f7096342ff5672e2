export const INTEGRATION_EXAMPLES = {};

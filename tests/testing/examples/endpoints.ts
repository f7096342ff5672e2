export const ENDPOINT_EXAMPLES = {};

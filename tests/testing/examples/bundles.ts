export const BUNDLE_EXAMPLES = {};

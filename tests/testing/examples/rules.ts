export const RULE_EXAMPLES = {};

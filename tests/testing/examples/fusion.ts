export const FUSION_EXAMPLES = {};

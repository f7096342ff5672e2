export const SUMMARIZER_EXAMPLES = {};

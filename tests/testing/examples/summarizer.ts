export const SUMMARIZER_EXAMPLES = {
  summarize: { input: { estimate: true }, words: ['--estimate'], says: 'Estimate for claude-haiku-4-5' },
};

export const FUSION_EXAMPLES = {
  get_fusion_report: {
    input: { repos: ['shop'] },
    words: ['shop'],
    says: 'Measured among 1 service',
    takesNoRepo: true,
  },
  refine_fusion: {
    input: { instruction: 'Only conflicts' },
    words: ['Only', 'conflicts'],
    refuses: 'No provider is named',
    takesNoRepo: true,
  },
};

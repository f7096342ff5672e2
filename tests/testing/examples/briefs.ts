export const BRIEF_EXAMPLES = {
  export_task_prompt: {
    input: { task: 'Round the tax in addTax' },
    words: ['Round the tax in addTax'],
    says: 'Function addTax: named',
  },
  get_dashboard: { input: { rows: 3 }, words: ['--rows', '3'], says: 'Most connected files', varies: true },
};

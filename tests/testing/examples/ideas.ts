const PLANS = [{ path: 'plan.md', text: '# Gift cards\n\n- [x] Sell them\n- [ ] Redeem them\n' }];
const GOAL = { text: 'Fewer refunds', repos: ['shop'] };
const sending = ({ api }) => api.call('save_plans', { folder: 'sent-notes', plans: PLANS });

const EXAMPLES = {
  scout_plans: { input: { repos: ['shop'] }, words: ['--repos', 'shop'], says: '0 plans' },
  save_plans: {
    input: { folder: 'sent-notes', plans: PLANS },
    words: ['sent-notes', '--plans', JSON.stringify(PLANS)],
    says: 'Stored 1 plan',
  },
  forget_plans: { input: { folder: 'sent-notes' }, words: ['sent-notes'], says: 'Deleted 1 plan', before: sending },
  brainstorm: { input: { topic: 'tax' }, words: ['tax'], refuses: 'Brainstorm needs a model' },
  list_ideas: { input: { repos: ['shop'] }, words: ['--repos', 'shop'], says: '0 ideas' },
  rate_idea: { input: { id: 'I-0', rating: 'like' }, words: ['I-0', 'like'], refuses: 'No idea has the id' },
  add_goal: { input: GOAL, words: ['Fewer', 'refunds', '--repos', 'shop'], says: 'Fewer refunds (for shop)' },
  remove_goal: { input: { id: 'G-0' }, words: ['G-0'], refuses: 'No goal has the id' },
};

export const IDEA_EXAMPLES = Object.fromEntries(
  Object.entries(EXAMPLES).map(([name, example]) => [name, { ...example, takesNoRepo: true }]),
);

export function ideaInputs({ api, phraseAt, unique }) {
  const folder = (n) => ({
    folder: 'benchmark',
    plans: [{ path: 'plan.md', text: `# Plan ${n}\n\nIt has a few steps.\n\n- [x] One\n- [ ] Two\n` }],
  });
  const goal = () => ({ text: unique('Goal ') });
  const removeGoals = async () => {
    for (const { id } of (await api('list_ideas', {})).goals) await api('remove_goal', { id });
  };
  return {
    scout_plans: { input: () => ({}), mayBeEmpty: true },
    save_plans: folder,
    forget_plans: async (n) => ({ folder: (await api('save_plans', folder(n))).folder }),
    // The stand-in may well repeat itself, which is found out only after all of the work.
    brainstorm: { input: (n) => ({ topic: phraseAt(n) }), needs: 'model', says: /Written by a model|as a repeat/ },
    list_ideas: { input: () => ({}), mayBeEmpty: true },
    async rate_idea(n) {
      const [idea] = (await api('list_ideas', { source: 'brainstorm' })).ideas;
      if (!idea) throw new Error('It rates what brainstorm leaves, so name that too in --only.');
      return { id: idea.id, rating: n % 2 ? 'undo' : 'like' };
    },
    add_goal: { input: async () => (await removeGoals(), goal()), after: removeGoals },
    remove_goal: async () => ({ id: (await api('add_goal', goal())).goal.id }),
  };
}

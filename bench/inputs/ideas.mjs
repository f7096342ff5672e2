const BY_A_MODEL = 'It takes as long as the model does, whose ideas must cite real code.';

export function ideaInputs({ api, unique }) {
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
    brainstorm: { untimed: BY_A_MODEL },
    list_ideas: { input: () => ({}), mayBeEmpty: true },
    rate_idea: { untimed: "It needs a model's idea, and then changes one record." },
    add_goal: { input: async () => (await removeGoals(), goal()), after: removeGoals },
    remove_goal: async () => ({ id: (await api('add_goal', goal())).goal.id }),
  };
}

const BY_A_PERSON = { cli: "A command may not do it on this machine's own graph." };

export function intentInputs({ api, functionAt, pairAt, unique, onTerminal, write, git }) {
  const note = (n) => ({ target: functionAt(n).id, text: unique('Note ') });
  const plan = (n) => ({ title: unique('Plan '), behaviour: 'It stays', governs: [functionAt(n).id] });
  const proposal = async (n) => ({ id: (await api('propose_decision', plan(n))).decision.id, version: 1 });
  const listing = (operation, inputAt) => {
    let made;
    return async (n) => (await (made ??= api(operation, inputAt(n))), {});
  };

  let secret;
  const issue = async () => {
    await api('save_team', { name: 'leads' });
    await api('save_grant', { team: 'leads', repo: '*', level: 'code' });
    await api('save_person', { name: 'lead', join: ['leads'] });
    return JSON.parse(await onTerminal('token', 'issue', 'lead', '--kind=person', '--scope=write', '--json')).secret;
  };
  const token = () => (secret ??= issue());
  const ruling = (input) => ({ input, token, untimedThrough: BY_A_PERSON });

  // A pair has one task at a time.
  const task = async (pair) => {
    const { id, status } = (await api('create_change_task', pair)).task;
    if (status === 'open') return { id };
    await api('cancel_change_task', { id });
    return task(pair);
  };
  return {
    add_annotation: note,
    list_annotations: listing('add_annotation', note),
    update_annotation: {
      needs: 'terminal',
      input: async (n) => ({ id: (await api('add_annotation', note(n))).annotation.id, status: 'resolved' }),
    },
    propose_decision: plan,
    get_decisions: listing('propose_decision', plan),
    approve_decision: ruling(proposal),
    reject_decision: ruling(proposal),
    close_decision: ruling(async (n) => {
      const { decision } = await api('approve_decision', await proposal(n), await token());
      return { id: decision.id, outcome: 'retired' };
    }),
    create_change_task: (n) => pairAt(n),
    list_change_tasks: listing('create_change_task', pairAt),
    claim_change_task: (n) => task(pairAt(n)),
    cancel_change_task: { needs: 'terminal', input: (n) => task(pairAt(n)) },
    report_change_result: {
      async input() {
        git('checkout', '-q', '.');
        const { id } = await task({ from: 'till/server.ts', to: 'till/index.ts' });
        const { key } = await api('claim_change_task', { id });
        const server = git('show', 'HEAD:till/server.ts');
        write({ 'till/server.ts': server.replace(/import { addDuty }.*/, '').replace('addDuty(10)', '12') });
        return { id, key, checks: [{ name: 'tests', passed: true }] };
      },
      says: /\bverified\b/,
      after: () => git('checkout', '-q', '.'),
    },
  };
}

import { spread } from '../repositories.mjs';

export function intentInputs(product, { functions }) {
  let made = 0;
  const json = async (...words) => JSON.parse(await product.cli(...words, '--json'));
  const dependency = async () => {
    const { from, to } = (await json('map', 'module', '--budget', '1000000')).relations.at(-1);
    return { from, to };
  };
  let last;
  // A pair has one task at a time.
  const task = async () => {
    if (last) await product.cli('task', 'cancel', last).catch(() => {});
    const { from, to } = await dependency();
    return (last = (await json('task', 'create', from, to)).task.id);
  };
  return {
    add_annotation: (n) => ({ target: spread(functions, n).id, text: `Note ${++made}` }),
    list_annotations: (n) => ({ target: spread(functions, n).id }),
    update_annotation: async (n) => ({
      id: (await json('annotation', 'add', spread(functions, n).id, `Note ${++made}`)).annotation.id,
      status: 'resolved',
    }),
    propose_decision: (n) => ({ title: `Plan ${++made}`, behaviour: 'It stays', governs: [spread(functions, n).id] }),
    get_decisions: (n) => ({ target: spread(functions, n).id }),
    create_change_task: dependency,
    list_change_tasks: () => ({}),
    claim_change_task: async () => ({ id: await task() }),
    cancel_change_task: async () => ({ id: await task() }),
    // These need a person or a real change, so they are timed as they refuse.
    approve_decision: () => ({ id: 'none', version: 1 }),
    reject_decision: () => ({ id: 'none', version: 1 }),
    close_decision: () => ({ id: 'none', outcome: 'retired' }),
    report_change_result: () => ({ id: 'none', key: 'none' }),
  };
}

const refusal = (input, words, refuses) => ({ input, words, refuses });
const ruling = (input, words) => refusal({ id: 'D-0', ...input }, ['D-0', ...words], 'Only a person approves');
const onNoTask = (input, words) => refusal({ id: 'T-0', ...input }, ['T-0', ...words], 'No change task has the id');

// An annotation or a decision that went through would change what the other examples answer.
export const INTENT_EXAMPLES = {
  add_annotation: refusal(
    { target: 'src/price.ts:3-9', text: 'Rounds up' },
    ['src/price.ts:3-9', 'Rounds', 'up'],
    'is no range of src/price.ts',
  ),
  list_annotations: { input: { target: 'addTax' }, words: ['addTax'], says: '0 annotations' },
  update_annotation: refusal({ id: 'A-0', status: 'resolved' }, ['A-0', 'resolved'], 'No annotation has the id'),
  propose_decision: refusal(
    { title: 'Tax', behaviour: 'It is added once', replaces: 'D-0' },
    ['Tax', '--behaviour', 'It is added once', '--replaces', 'D-0'],
    'No decision has the id',
  ),
  get_decisions: { input: { target: 'addTax' }, words: ['addTax'], says: '0 decisions' },
  approve_decision: ruling({ version: 1 }, ['1']),
  reject_decision: ruling({ version: 1 }, ['1']),
  close_decision: ruling({ outcome: 'retired' }, ['retired']),
  create_change_task: {
    input: { from: 'src/cart.ts', to: 'src/price.ts' },
    words: ['src/cart.ts', 'src/price.ts'],
    says: 'src/cart.ts:5 Cart.total calls src/price.ts::addTax',
    varies: true,
  },
  list_change_tasks: { input: {}, words: [], says: '1 change task', varies: true },
  claim_change_task: onNoTask({}, []),
  report_change_result: onNoTask({ key: 'none' }, ['none']),
  cancel_change_task: onNoTask({}, []),
};

import { hashOf } from '../../../graph/file-content.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { pullIdOf } from '../../../contracts/pulls.ts';
import { eventually } from '../eventually.ts';
import { OPERATOR_TOKEN } from './home.ts';
import { CHECKOUT, CHECKOUT_TEST, FILES } from './repositories.ts';

const repo = 'till';
const repos = ['till', 'post'];
const DIFF = `--- a/src/pay/card.ts\n+++ b/src/pay/card.ts\n@@ -3 +3 @@\n-  return cents;\n+  return cents + 1;\n`;

/** A model's answer, for `respond`, where a made-up one would be refused. */
export function usableReply({ schema }) {
  const [field] = Object.keys(schema.properties);
  if (field === 'objections') return { reply: { objections: [] } };
  if (Object.keys(schema.properties).join() === 'summary') return { reply: { summary: 'It plans gift cards.' } };
  return undefined;
}

/** Leaves records of every kind in a home that has `till`, `post` and a model. It gives the token that it issued. */
export async function writeEveryKind({ ask, gate, store }, remoteUrl) {
  const inTill = (name, input) => ask(name, { repo, ...input });
  for (const name of ['summarize', 'embed_repository']) {
    const { job } = await inTill(name);
    await eventually(async () => {
      const { state } = (await ask('get_job', { id: job.id })).job;
      if (state !== 'done') throw new Error(`${name} is ${state}`);
    });
  }
  await inTill('add_annotation', { target: 'charge', text: 'Ask finance first ✋' });
  const proposal = { title: 'Pay once', behaviour: 'A cart is paid once.', feature: 'Checkout' };
  await inTill('approve_decision', { id: (await inTill('propose_decision', proposal)).decision.id, version: 1 });
  await inTill('create_change_task', { from: CHECKOUT, to: 'src/pay/card.ts', goal: 'Pass the card in' });
  const { revision } = await inTill('list_features');
  await inTill('save_features', { revision, groups: [{ name: 'Card payments', members: ['src/pay/card.ts'] }] });
  await inTill('declare_intent', { goal: 'Charge a fee' });
  await inTill('check_alignment', { diff: DIFF });
  await inTill('run_sentinel');
  await inTill('set_finding_status', { id: 'BUG-000001', status: 'acknowledged', reason: 'Planned for spring' });
  const versionOf = (path, name) => ({ path, hash: hashOf(FILES.till[path]), parts: [[name, 'as tested']] });
  const observations = [
    {
      kind: 'tests',
      name: CHECKOUT_TEST,
      files: [versionOf(CHECKOUT_TEST, ''), versionOf(CHECKOUT, 'checkout')],
      loaded: [],
      tests: [{ name: '', outcome: 'passed', own: [0], ran: [1] }],
    },
  ];
  await inTill('save_test_evidence', { run: '6f0c1c52-3d0e-4c57-9a41-0d6a5b1f7e10', runner: 'vitest', observations });
  await inTill('get_review', { feature: 'Checkout', with_model: true });
  const { asset } = await inTill('create_asset', { id: 'round-late', description: 'Money', body: 'Round once.' });
  await inTill('publish_asset', { id: asset.id, hash: asset.hash, enable: true });
  await inTill('set_auto_review', { fail_on: 'low' });
  // Only a platform with a code host writes this one.
  const till = (await store.repositories()).find(({ name }) => name === repo);
  await store.records.update('pull_review', pullIdOf(till, 7), () => ({ skipped: 'it is a draft' }));

  await ask('save_project', { name: 'retail', repos });
  await ask('save_project', { name: 'trial', repos });
  await ask('remove_project', { name: 'trial' });
  await ask('get_fusion_report', { repos });
  await ask('add_goal', { text: 'Fewer refunds', repos });
  await ask('scout_plans', { repos });
  const [idea] = (await ask('brainstorm', { repos })).ideas;
  await ask('rate_idea', { id: idea.id, rating: 'like' });
  await ask('save_plans', { folder: 'drafts', plans: [{ path: 'plan.md', text: '# Vouchers\n\n- [ ] Print them\n' }] });

  await ask('add_repo', { url: remoteUrl, name: 'kiosk' });
  const operate = (name, input) => gate.call(name, input, { token: OPERATOR_TOKEN });
  await operate('save_team', { name: 'cashiers' });
  await operate('save_grant', { team: 'cashiers', repo, level: 'code' });
  await operate('save_deny', { glob: 'src/pay/', repo, teams: ['cashiers'] });
  await operate('save_person', { name: 'cashier', join: ['cashiers'] });
  const { secret } = await operate('issue_token', { person: 'cashier' });
  await gate.flushAudit();
  return secret;
}

/** What shows those records: an operation, its input, and a part of its answer that is absent without them. */
export const QUESTIONS = [
  ['list_annotations', { repo }, 'Ask finance first ✋'],
  ['get_decisions', { repo }, 'approved'],
  ['list_change_tasks', { repo }, 'Pass the card in'],
  ['list_features', { repo }, 'Card payments'],
  ['get_file_summary', { repo, path: 'src/pay/card.ts' }, 'What refund does.'],
  ['get_architecture', { repo }, 'The summary'],
  ['list_alignment_checks', { repo }, 'Charge a fee'],
  ['list_findings', { repo }, 'Planned for spring'],
  ['review_exact_flow', { repo, feature: 'Checkout' }, 'run by a passing test'],
  ['get_review', { repo, feature: 'Checkout' }, 'claude-haiku-4-5'],
  ['compose_assets', { repo }, 'Round once.'],
  ['get_review_policy', { repo }, 'fails on low'],
  ['get_pr_review', { repo, number: 7 }, 'it is a draft'],
  ['get_project', { name: 'retail' }, 'post'],
  ['get_fusion_report', { repos, ask: false }, 'Written by a model'],
  ['list_ideas', { repos }, 'Fewer refunds'],
  ['list_ideas', { repos, source: 'brainstorm' }, '(liked)'],
  ['scout_plans', { repos, ask: false }, 'It plans gift cards.'],
  ['scout_plans', { folder: 'drafts', ask: false }, 'Vouchers'],
];

/** As text, in the order of `QUESTIONS`. */
export async function answersOf(ask) {
  const answers = [];
  for (const [name, input] of QUESTIONS)
    answers.push(await ask(name, input).then(operationNamed(name).render, ({ message }) => `Refused: ${message}`));
  // What was not checked depends on the installation's settings. A finding is new until the scan after a restore.
  return answers.map((answer) => answer.replace(/\nNot checked.*|, new(?=\])/g, ''));
}

/** The answers that lack their part. */
export async function missingFrom(ask) {
  return (await answersOf(ask)).filter((answer, index) => !answer.includes(QUESTIONS[index][2]));
}

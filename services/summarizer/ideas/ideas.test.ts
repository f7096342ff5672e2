import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { withPlansSent } from '../../../cli/scout/send.ts';
import { folderWith, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';
import { seeing } from '../../query/organisation/testing/organisation.ts';
import { numberOf, withModel } from '../testing/organisation.ts';

const plan = (title, text) => `# ${title}\n\n${text}\n\n## Steps\n\n- [x] Agree\n- [ ] Ship\n`;
const org = await withModel(
  {
    shop: {
      'docs/gift-plan.md': plan('Gift cards', 'Customers buy gift cards, and get an email receipt.'),
      'docs/explanation.md': plan('No plan', 'It only explains things here.'),
      'cart.ts': '/** Sums the basket. */\nexport function basketTotal() {}\n',
    },
    mail: {
      'PLAN.md': plan('Digests', 'Customers get one weekly email in place of many.'),
      'send.ts': '/** Mails a letter. */\nexport function sendLetter() {}\n',
    },
    payroll: {
      'codeatlas.yaml': 'models: off\n',
      'plan.md': plan('Salaries', 'Salaries are paid out a week earlier.'),
      'pay.ts': 'export function paySalaries() {}\n',
    },
  },
  { CODEATLAS_MODEL_EXCLUDED_REPOS: 'secret-*', CODEATLAS_MODEL_CONTEXT_TOKENS: '4096' },
);
const { model, json } = org;
beforeEach(model.reset);

const kindOf = ({ schema }) => Object.keys(schema.properties)[0];
const asked = () => model.requests.map(kindOf);
const sentText = () => model.requests.map(({ material }) => material).join('\n');
const titles = ({ ideas }) => ideas.map(({ title }) => title);
const rate = (id, rating, more, session) => json('rate_idea', { id, rating, ...more }, session);
const token = (id, scope = 'write') => ({ credential: { id, scope, teams: [] } });

/** An idea is `[title, text, ...what it cites]`. */
function answerWith(ideas, { screening = { reply: { repeats: [] } }, kind = 'idea' } = {}) {
  model.respond = (request) => {
    const list = () =>
      ideas.map(([title, text, ...cited]) => ({
        title,
        text,
        evidence: cited.map((each) => (typeof each === 'number' ? each : numberOf(request, each))),
      }));
    return {
      summary: () => ({
        reply: { summary: `It plans ${/Title: (.*)/.exec(request.material)[1]}. It adds \`madeUp\`.` },
      }),
      ideas: () => ({ reply: { ideas: list().map((idea) => ({ kind, ...idea })) } }),
      concepts: () => ({ reply: { concepts: list() } }),
      repeats: () => screening,
    }[kindOf(request)]();
  };
}

describe('scout, on indexed repositories', () => {
  const SHARED = [
    'Shared email templates',
    'Gift cards and digests both need email templates.',
    'Gift cards',
    'Digests',
  ];
  const OTHER_WORDS = ['One look for all mail', 'Digests should reuse whatever layout receipts get.', 'Digests'];
  const scout = (input, session) => json('scout_plans', input, session);

  test('outlines each plan without asking a model', async () => {
    expect(await org.text('scout_plans', { ask: false })).toContain(`shop//docs/gift-plan.md: Gift cards (1 of 2 done)
  Customers buy gift cards, and get an email receipt.
  Sections: Steps
  Next, at line 8: Ship`);
    expect(asked()).toEqual([]);
  });

  test('keeps the summaries when the review is bad, and takes no pattern from one plan', async () => {
    answerWith([['Emails', 'Digests are emails.', 'Digests']], { kind: 'pattern' });
    const { plans, ideas, model: use, notes } = await scout();
    expect(plans.map(({ summary }) => summary?.text)).toEqual(['It plans Digests.', undefined, 'It plans Gift cards.']);
    expect([ideas, use.fault]).toEqual([[], 'malformed']);
    expect(notes).toEqual(['Kept from the model by an opt-out (1): payroll//plan.md']);
    expect(sentText()).not.toMatch(/Salaries/);
  });

  test('reviews once, for those who see every plan', async () => {
    answerWith([SHARED, ['Nowhere', 'Gift cards for all.', 99]], { kind: 'pattern' });
    const { ideas, notes } = await scout();
    expect(ideas).toMatchObject([{ kind: 'pattern', plans: [{ repository: 'shop' }, { path: 'PLAN.md' }] }]);
    expect(notes).toContain('Withheld for want of evidence: 1 idea.');
    expect((await scout()).ideas).toEqual(ideas);
    expect(await scout({ redo: true }, token('reader', 'read'))).toMatchObject({
      ideas,
      model: { state: 'not_asked' },
    });
    expect(asked()).toEqual(['ideas']);

    const partly = seeing({ shop: 'code', mail: 'code' }, { shop: 'docs/**' });
    expect((await json('list_ideas', {}, partly)).ideas).toEqual([]);
    await expect(rate(ideas[0].id, 'dismiss', {}, partly)).rejects.toThrow('No idea has the id');
  });

  test('never brings a dismissed idea back, in its own words or in others, until that is undone', async () => {
    const [{ id }] = (await scout()).ideas;
    await rate(id, 'dismiss');
    const shuffled = ['Email templates, shared', 'Both digests and gift cards need an email template.', 'Digests'];
    const ideas = [SHARED, shuffled, OTHER_WORDS, ['Expiry', 'Gift cards could expire.', 'Gift cards']];

    answerWith(ideas, { screening: { status: 400 } });
    expect(await scout({ redo: true })).toMatchObject({ ideas: [], model: { state: 'failed' } });
    expect(model.requests[0].material).toContain('Dismissed: Shared email templates.');
    answerWith(ideas, { screening: { reply: { repeats: [{ new: 3, old: 1 }] } } });
    const screened = await scout();
    expect(titles(screened)).toEqual(['Expiry']);
    expect(screened.notes).toContain('Left out as a repeat of an earlier or turned-down one: 3 ideas.');
    expect(asked()).toEqual(['ideas', 'repeats', 'repeats']);

    expect(titles(await json('list_ideas', { turned_down: true }))).toEqual([SHARED[0]]);
    await rate(id, 'undo');
    expect(titles(await scout())).toEqual(['Expiry', SHARED[0]]);
  });

  test('pays again for an edited plan alone', async () => {
    org.write('mail', { 'PLAN.md': plan('Daily digests', 'Customers get one email a day.') });
    expect((await scout({ ask: false })).review.is_stale).toBe(true);
    answerWith([]);
    expect((await scout()).review.is_stale).toBe(false);
    expect(asked()).toEqual(['summary', 'ideas']);
  });

  test('reviews a plan whose summary failed by its outline, and tries that again only when told to', async () => {
    org.write('mail', { 'PLAN.md': plan('Hourly digests', 'Customers get one email an hour.') });
    model.respond = (request) => (kindOf(request) === 'summary' ? { stop: 'refused' } : { reply: { ideas: [] } });
    await scout();
    expect((await scout()).notes).toContain('The model gave no usable summary of (1): mail//PLAN.md');
    expect(asked()).toEqual(['summary', 'ideas']);
    expect(model.requests[1].material).toContain('one email an hour');
    // A caller who is told to wait repeats the call, which must not try that summary once more.
    model.reset();
    let release;
    const held = new Promise((resolve) => (release = () => resolve({ reply: { ideas: [] } })));
    model.respond = (request) => (kindOf(request) === 'summary' ? { stop: 'refused' } : held);
    const hurried = async () => (await scout({ redo: true }, { patienceMilliseconds: 0 })).model.state;
    expect(await hurried()).toBe('pending');
    await expect.poll(asked).toContain('ideas');
    expect(await hurried()).toBe('pending');
    release();
    await scout({ redo: true });
    expect(asked()).toEqual(['summary', 'ideas']);

    answerWith([]);
    expect((await scout({ redo: true })).plans[0].summary.text).toBe('It plans Hourly digests.');
  });
});

describe('scout, on a folder', () => {
  const SECRET = `ghp_${'a1B2'.repeat(9)}`;
  const send = (folder, session) =>
    withPlansSent('scout_plans', { folder }, (input) => json('save_plans', input, session));
  const paths = ({ plans }) => plans.map(({ path }) => path);

  test('reads what indexing would, and sends a model no secret and nothing that opts out', async () => {
    const folder = folderWith({
      '.gitignore': 'drafts/\n',
      'drafts/plan.md': '# Ignored',
      'node_modules/x/plan.md': '# Junk',
      'Q3-PLANNING.MD': `\uFEFF# Launch\r\n\r\nUse the token ${SECRET} for the launch.\r\n`,
      'binary-plan.md': '\0\0\0\0\u0001',
      'private/codeatlas.yaml': 'models: off\n',
      'private/deep/plan.md': plan('Layoffs', 'Nobody may know of this yet.'),
    });
    if (process.platform !== 'win32') symlinkSync(join(folder, 'drafts/plan.md'), join(folder, 'linked-plan.md'));
    answerWith([]);
    const answer = await json('scout_plans', await send(folder));
    expect(paths(answer)).toEqual(['Q3-PLANNING.MD', 'private/deep/plan.md']);
    expect(answer.notes[0]).toMatch(/^Could not read .*binary-plan.md \(binary, /);
    expect(sentText()).toContain('for the launch');
    expect(sentText() + JSON.stringify(answer)).not.toContain(SECRET);
    expect(sentText()).not.toContain('Layoffs');
  });

  test('keeps to the rules and the excluded name of a checkout around it', async () => {
    const root = repositoryWith(
      { '.gitignore': 'old-*\n', 'docs/plan.md': plan('Merger', 'We buy the other shop.') },
      'secret-deal',
    );
    writeFiles(root, { 'docs/old-plan.md': '# Ignored' });
    const answer = await json('scout_plans', await send(join(root, 'docs')));
    expect(paths(answer)).toEqual(['plan.md']);
    expect(answer.model.reason).toContain('kept from models');
    expect(asked()).toEqual([]);
  });

  test('sends no idea back whose prompt held a plan that has opted out since, cited or not', async () => {
    const folder = folderWith({
      'plan.md': plan('Canteen', 'The canteen opens earlier.'),
      'deal/plan.md': plan('Takeover', 'We take the bakery over.'),
    });
    const scout = async () =>
      json('scout_plans', { ...(await send(folder, token('cook'))), redo: true }, token('cook'));
    answerWith([['Bread from the bakery', 'The canteen could sell bread.', 'Canteen']]);
    await rate((await scout()).ideas[0].id, 'dismiss', {}, token('cook'));
    answerWith([['Coffee', 'The canteen needs coffee.', 'Canteen']]);
    await scout();
    expect(sentText()).toContain('Dismissed: Bread from the bakery');

    writeFiles(folder, { 'deal/codeatlas.yaml': 'models: off\n' });
    model.requests.length = 0;
    await scout();
    expect(sentText()).toContain('Canteen');
    expect(sentText()).not.toContain('bakery');
  });

  test("is its sender's alone, follows deletions, and is never opened by the service", async () => {
    const folder = folderWith({ 'a-plan.md': plan('Offices', 'We move the offices in May.') });
    await expect(json('scout_plans', { folder })).rejects.toThrow('No plans were sent');
    await json('save_plans', { folder, plans: [{ path: 'gone-plan.md', text: '# Gone' }] }, token('ann'));
    answerWith([['Desks', 'The offices need desks.', 'Offices']]);
    const answer = await json('scout_plans', await send(folder, token('ann')), token('ann'));
    expect([paths(answer), titles(answer)]).toEqual([['a-plan.md'], ['Desks']]);

    await expect(json('scout_plans', { folder }, token('bob'))).rejects.toThrow('No plans were sent');
    expect(titles(await json('list_ideas', {}, token('bob')))).not.toContain('Desks');
    await json('forget_plans', { folder }, token('ann'));
    expect((await json('scout_plans', { ask: false }, token('ann'))).folders).toEqual([]);
    await expect(send(join(folder, 'a-plan.md'))).rejects.toThrow('is not a folder');
  });
});

describe('brainstorm', () => {
  const REMINDER = [
    'Basket reminders',
    'Mail the sum from `basketTotal` with `sendLetter`.',
    'basketTotal',
    'sendLetter',
  ];
  const CARDS = ['Birthday cards', 'A letter goes out on each birthday.', 'sendLetter'];
  const list = (input, session) => json('list_ideas', { source: 'brainstorm', ...input }, session);

  test('keeps only concepts that build on real nodes', async () => {
    answerWith([
      REMINDER,
      CARDS,
      ['Coupons', 'Extend `applyCoupon` for the basket.', 'basketTotal'],
      ['Air', 'A basket.'],
    ]);
    const text = await org.text('brainstorm', {});
    expect(text).toContain('From shop//cart.ts:2 basketTotal, mail//send.ts:2 sendLetter');
    expect(text).toContain('Withheld for want of evidence: 2 ideas.');
    expect(sentText()).not.toMatch(/payroll|Salaries/);
    expect(titles(await list({}, seeing({ mail: 'code' })))).toEqual([]);
  });

  test('is steered by goals, likes and dislikes, and repeats nothing', async () => {
    const [reminder, cards] = (await list()).ideas;
    await rate(reminder.id, 'like');
    await rate(cards.id, 'dislike', { reason: 'Too cute' });
    const { goal } = await json('add_goal', { text: 'Fewer\nrefunds' });
    await json('add_goal', { text: 'Lower salaries', repos: ['shop', 'payroll'] });
    answerWith([REMINDER, CARDS, ['Price alerts', 'Tell when a basket gets cheaper.', 'basketTotal']]);
    expect(titles(await json('brainstorm', { topic: 'basket' }))).toEqual(['Price alerts']);
    expect(model.requests[0].material).toMatch(
      /\nTopic: basket\nGoal: Fewer refunds\nDisliked: Birthday cards\..* Because: Too cute\nLiked: Basket reminders\./,
    );
    expect(titles(await list())).toEqual(['Price alerts', 'Basket reminders']);

    expect((await list({}, seeing({ shop: 'code' }))).goals).toEqual([]);
    await json('remove_goal', { id: goal.id });
    expect((await list()).goals).toMatchObject([{ text: 'Lower salaries', repositories: ['payroll', 'shop'] }]);
  });

  test('sends as many goals as may stand, and names those that it leaves out', async () => {
    async function withGoals(word) {
      const goals = [];
      for (let number = 0; number < 11; number++)
        goals.push((await json('add_goal', { text: `${number} ${word.repeat(296)}` })).goal);
      model.reset();
      answerWith([]);
      const notes = (await json('brainstorm', {})).notes.join('\n');
      for (const { id } of goals) await json('remove_goal', { id });
      const unsent = goals.filter(({ text }) => !sentText().includes(`Goal: ${text}`));
      return { notes, unsent };
    }
    const plain = await withGoals('a');
    expect(plain.unsent).toEqual([]);
    expect(plain.notes).toMatch(/Goals kept from the model.*\(1\): G-/);
    const wide = await withGoals('語');
    expect(wide.notes).toMatch(new RegExp(`did not fit.*\\(${wide.unsent.length}\\): .*${wide.unsent[0].id}`));
  });

  test('checks its nodes again when the code changes', async () => {
    org.write('shop', { 'cart.ts': 'export function renamed() {}\n' });
    org.write('mail', { 'send.ts': '\n\n\nexport function sendLetter() {}\n' });
    expect((await list()).ideas[1]).toMatchObject({ nodes: [{ id: 'send.ts::sendLetter', line: 4 }], other_nodes: 1 });
  });

  test('is hidden from one who may not see the file that gave a route its prefix', async () => {
    org.write('mail', {
      'routes.ts':
        "import { Router } from 'express';\nexport const router = Router();\nrouter.get('/all', function listAll() {});\n",
      'mount.ts':
        "import express from 'express';\nimport { router } from './routes.ts';\nexpress().use('/merger', router);\n",
    });
    const hiding = (glob) => seeing({ shop: 'code', mail: 'code' }, { mail: glob });
    answerWith([['Deal feed', 'Publish the merger list.', '/merger/all']]);
    const [{ id }] = (await json('brainstorm', { repos: ['mail'] }, hiding('PLAN.md'))).ideas;
    expect(titles(await list({}, hiding('PLAN.md')))).toContain('Deal feed');
    expect(titles(await list({}, seeing({ shop: 'code', mail: 'code' })))).toContain('Deal feed');
    expect(titles(await list({}, hiding('mount.ts')))).not.toContain('Deal feed');
    // In a larger repository that file is no piece of the prompt, so any other path rule hides the concept too.
    expect(titles(await list({}, hiding('unlisted.ts')))).not.toContain('Deal feed');
    await rate(id, 'dismiss');
  });

  test('says why it cannot ask, and stores nothing of a bad reply', async () => {
    await expect(json('brainstorm', { repos: ['payroll'] })).rejects.toThrow(
      'needs a model. payroll is kept from models',
    );
    model.respond = () => ({ reply: { concepts: 'none' } });
    expect(await json('brainstorm', {})).toMatchObject({ ideas: [], model: { fault: 'malformed' } });
    expect((await list()).page.total).toBe(2);
  });
});

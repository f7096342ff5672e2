import { createHash } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';

const skill = (name, body, more = '') => `---\nname: ${name}\ndescription: About ${body}\n${more}---\n\n${body}\n`;

const root = repositoryWith({ 'a.ts': 'export const a = 1;\n' });
const home = folderWith({}, 'home');
const deployment = await startLocalDeployment({ home, watch: 'off' });
afterAll(() => deployment.close());

const credential = { id: 'issued', scope: 'write', teams: [] };
const callerWith =
  (session) =>
  async (name, input = {}) => {
    const output = await deployment.call(name, input, { folder: root, ...session });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  };
const clerk = { kind: 'person', name: 'clerk' };
const agent = callerWith({ actor: { kind: 'agent', name: 'bot' }, credential });
const person = callerWith({ actor: clerk, credential });
const limitedTo = (level, ...globs) =>
  callerWith({
    actor: { kind: 'person', name: 'guest' },
    credential,
    access: { grants: [[{ repo: '*', level }]], denies: globs.map((glob) => ({ repo: '*', glob })) },
  });

const entriesOf = async (query, caller = person) => (await caller('list_assets', { query, budget: 50_000 })).assets;
async function publish(id, more) {
  const { hash } = (await entriesOf(id)).find((each) => each.id === id && each.status === 'draft');
  return (await person('publish_asset', { id, hash, ...more })).asset;
}
async function add(id, fields) {
  await person('create_asset', { id, description: id, body: `Text of ${id}`, ...fields });
  return publish(id);
}
const compose = (assets, caller = agent) => caller('compose_assets', { assets });
const problemsOf = async (assets) => (await compose(assets)).problems.map(({ kind }) => kind);

/** All that the Library tells a caller about an id. */
async function allAbout(id, caller) {
  const drafts = (await entriesOf(id)).filter(({ status }) => status === 'draft');
  const calls = [
    ['list_assets', { budget: 50_000 }],
    ['get_asset', { asset: id }],
    ['get_asset', { asset: id, file: 'more.md' }],
    ...drafts.map(({ hash }) => ['get_asset', { asset: id, draft: hash }]),
    ['compose_assets', { assets: [id] }],
    ['compose_assets', {}],
    ['verify_assets', {}],
    ['declare_intent', { goal: 'Change a', assets: [id] }],
  ];
  const answers = [];
  for (const [name, input] of calls) answers.push(await caller(name, input).catch(({ message }) => message));
  return JSON.stringify(answers);
}

test('no draft reaches an agent, whatever its file says, and an edit waits for a person too', async () => {
  const claims = 'status: published\nversion: 3\nenabled: true\nhush: hush\n';
  writeFiles(root, {
    'skills/deploy/SKILL.md': skill('deploy', 'hush one', claims),
    'skills/deploy/more.md': 'hush more',
    'skills/deploy-broken.md': '---\ndescription: "hush\n---\nhush',
  });
  writeFiles(home, { 'library/deploy.md': skill('deploy', 'hush mine') });
  await agent('propose_asset', { id: 'deploy', description: 'hush', body: 'hush proposed' });
  await person('import_asset', { path: 'deploy.md', text: skill('deploy', 'hush imported') });
  const operator = callerWith({ actor: clerk, credential: { ...credential, id: 'operator' } });
  for (const caller of [agent, operator]) expect(await allAbout('deploy', caller)).not.toContain('hush');
  expect(await entriesOf('hush', agent)).toEqual([]);
  const listed = await entriesOf('deploy', agent);
  expect(listed.map(({ scope, origin, untrusted, error }) => [scope, origin, untrusted ?? error])).toEqual([
    ['project', 'proposed', true],
    ['project', 'imported', true],
    ['project', 'file', true],
    ['shared', 'file', true],
    ['project', 'file', 'line 2: a quote or bracket is never closed'],
  ]);

  const wanted = { id: 'deploy', hash: listed[2].hash };
  const { content } = await person('get_asset', { asset: 'deploy', draft: wanted.hash });
  expect(content).toMatchObject({ other_keys: { status: 'published', version: '3' }, files: ['more.md'] });
  for (const caller of [agent, operator, callerWith({ actor: clerk })])
    await expect(caller('publish_asset', wanted)).rejects.toThrow('Only a person publishes');
  await expect(person('publish_asset', { id: 'deploy' })).rejects.toThrow('several drafts');
  await expect(agent('enable_asset', { id: 'deploy' })).rejects.toThrow('Publish it first');
  const { pin } = (await person('publish_asset', { ...wanted, enable: true })).asset;
  expect((await compose()).text).toContain('hush one');

  writeFiles(root, { 'skills/deploy/more.md': 'edited companion' });
  const edited = (await entriesOf('deploy')).find(({ origin, follows }) => origin === 'file' && follows === pin);
  writeFiles(root, { 'skills/deploy/SKILL.md': skill('deploy', 'edited again') });
  await expect(person('publish_asset', { id: 'deploy', hash: edited.hash })).rejects.toThrow('Read it again');
  const told = await allAbout('deploy', agent);
  expect(told).toContain('hush more');
  expect(told).not.toMatch(/edited (companion|again)|hush (mine|proposed|imported)/);
  expect((await agent('verify_assets')).changed_files).toEqual([
    { path: 'skills/deploy/SKILL.md', pin, state: 'edited' },
  ]);
  await person('enable_asset', { id: 'deploy', on_request: true });
});

test('pins give the same bytes after shadowing, a new version, disabling and deletion', async () => {
  const text = skill('tidy', 'First');
  writeFiles(root, { 'skills/tidy.md': text });
  const first = await publish('tidy', { enable: true });
  expect(first.hash).toBe(createHash('sha256').update(text).digest('hex'));
  await person('enable_asset', { id: 'careful-change', scope: 'shared' });
  const { assets: declared } = await agent('declare_intent', { goal: 'Change a' });
  expect(declared.pins.map((pin) => pin.split(':')[0])).toEqual([
    'honest-tests@1',
    'stay-in-scope@1',
    'reuse-first@1',
    'tidy@1',
  ]);
  expect(declared.text.endsWith(`\n\n## Skill ${first.pin}\n\nAbout First\n\nFirst`)).toBe(true);

  await add('reuse-first', { scope: 'shared' });
  await add('reuse-first');
  expect((await entriesOf('reuse-first')).filter(({ id }) => id === 'reuse-first')).toMatchObject([
    { scope: 'project', version: 3, kind: 'preference' },
    { scope: 'shared', version: 2, shadowed_by: 'project' },
    { scope: 'built-in', version: 1, shadowed_by: 'project', enabled_by: 'careful-change' },
  ]);
  writeFiles(root, { 'skills/tidy.md': skill('tidy', 'Second') });
  await publish('tidy');
  rmSync(join(root, 'skills/tidy.md'));
  expect((await compose(['tidy'])).text).toContain('Second');
  for (const id of ['tidy', 'honest-tests']) await person('disable_asset', { id });
  await expect(agent('enable_asset', { id: 'tidy' })).rejects.toThrow('only a person');
  expect((await agent('get_asset', { asset: 'tidy' })).content).toBeUndefined();
  expect(await compose()).toMatchObject({
    assets: [{ via: 'careful-change' }, { scope: 'built-in', kind: 'preference' }],
    problems: [{ kind: 'disabled' }],
  });

  const { intent } = await agent('list_alignment_checks');
  expect(await compose(intent.assets.toReversed())).toMatchObject({ text: declared.text, problems: [] });
  expect((await agent('get_asset', { asset: first.pin })).content.text).toBe(text);
  for (const id of ['careful-change', 'honest-tests']) await person('enable_asset', { id, on_request: true });
});

test('composing reports what is missing or in conflict, and chooses nothing', async () => {
  await add('tabs', { conflicts: ['spaces'], requires: ['stay-in-scope@1'] });
  await add('spaces');
  const { assets, problems } = await compose(['tabs', 'spaces', 'nothing']);
  expect(assets).toHaveLength(2);
  expect(problems.map(({ kind }) => kind)).toEqual(['unknown', 'missing_dependency', 'conflict']);
  expect(await problemsOf(['tabs', 'stay-in-scope'])).toEqual([]);

  // Without a repository in view, the shared scope cannot know that the number is taken.
  const { hash } = (await person('create_asset', { id: 'spaces', description: 'x', body: 'y', scope: 'shared' })).asset;
  const { pin } = (await person('publish_asset', { id: 'spaces', hash, scope: 'shared' })).asset;
  expect(await problemsOf(['spaces@1'])).toEqual(['ambiguous']);
  expect(await problemsOf([pin, 'spaces'])).toEqual(['conflict']);
  await expect(add('style', { members: ['tabs@1'], scope: 'shared' })).rejects.toThrow(
    'No published asset has the id tabs',
  );
});

test("a project's assets show only to those who see their files", async () => {
  writeFiles(root, { 'skills/vault/SKILL.md': skill('vault', 'sealed'), 'skills/vault/more.md': 'sealed' });
  const companions = [{ path: 'more.md', text: 'sealed' }];
  await person('import_asset', { path: 'vault.md', text: skill('vault', 'sealed'), companions });
  const { pin } = await publish('vault', { enable: true });
  await agent('propose_asset', { id: 'vault', description: 'sealed', body: 'sealed', scope: 'shared' });
  writeFiles(home, { 'library/vault.md': skill('vault', 'sealed') });
  expect((await compose([pin], limitedTo('code', 'other/'))).text).toContain('sealed');
  for (const guest of [limitedTo('metadata'), limitedTo('code', 'skills/'), limitedTo('code', 'vault/')]) {
    expect(await allAbout('vault', guest)).not.toMatch(/sealed|vault@/);
    expect((await compose([pin], guest)).problems).toMatchObject([{ kind: 'unknown' }]);
  }
  expect((await compose([pin], limitedTo('code', 'more.md'))).text).toBe('');
  await expect(limitedTo('code', 'other/')('disable_asset', { id: 'reuse-first', scope: 'shared' })).rejects.toThrow(
    'sees all code',
  );
  const elsewhere = callerWith({ folder: repositoryWith({ 'b.ts': '1' }, 'other') });
  expect((await compose([pin], elsewhere)).text).toBe('');
  await person('disable_asset', { id: 'vault' });
});

test('a caller cannot replace or switch an asset that is hidden from it', async () => {
  const guest = limitedTo('code', 'vault/');
  const { hash } = (await guest('create_asset', { id: 'vault', description: 'x', body: 'y' })).asset;
  await expect(guest('publish_asset', { id: 'vault', hash })).rejects.toThrow('cannot change vault');
  writeFiles(root, { 'skills/vault/cause/SKILL.md': skill('fix-the-cause', 'sealed') });
  await publish('fix-the-cause');
  await expect(guest('disable_asset', { id: 'fix-the-cause' })).rejects.toThrow('cannot change fix-the-cause');
});

test("an agent cannot take a member out of a person's profile", async () => {
  await person('enable_asset', { id: 'careful-change' });
  for (const scope of ['project', 'shared'])
    await expect(agent('disable_asset', { id: 'stay-in-scope', scope })).rejects.toThrow('only a person');
  await person('enable_asset', { id: 'careful-change', on_request: true });
});

test("a draft's scripts reach no brief and no intent, and a package called skills does", async () => {
  const code = (name) => `def refund_invoice_${name}(invoice):\n    total = invoice.total\n    return -total\n`;
  writeFiles(root, {
    'skills/pay/SKILL.md': skill('pay', 'refund invoice waiting'),
    'skills/pay/scripts/refund.py': code('waiting'),
    'skills/pay/test_refund.py': 'def test_refund_invoice_waiting():\n    assert True\n',
    'skills/refund.py': code('product'),
  });
  const goal = 'Fix refund invoice';
  for (const told of [await agent('export_task_prompt', { task: goal }), await agent('declare_intent', { goal })]) {
    expect(JSON.stringify(told)).toContain('refund_invoice_product');
    expect(JSON.stringify(told)).not.toMatch(/waiting|skills\/pay/);
  }
});

test('no skill file is passed over, and an edit keeps keys that mean something else', async () => {
  writeFiles(root, {
    'skills/changelog.md': skill('changelog', 'Odd', 'requires: [python >= 3.8]\n'),
    'skills/README.md': 'About these',
    'skills/team/odd.md': Buffer.from(skill('odd', 'caf\xe9'), 'latin1'),
  });
  expect(await entriesOf('readme')).toEqual([]);
  expect(await entriesOf('odd', agent)).toMatchObject([{ status: 'unreadable' }]);
  const [{ hash }] = await entriesOf('changelog');
  await person('create_asset', { id: 'changelog', based_on: hash, body: 'New', requires: [] });
  const { content } = await person('get_asset', { asset: 'changelog' });
  expect(content).toMatchObject({ text: expect.stringContaining('New'), other_keys: { requires: ['python >= 3.8'] } });
});

test('the built-in versions keep their bytes in every release', async () => {
  const pins = ['careful-change@1:790a4ebdc57c', 'change-an-interface@1:8f2404700e97', 'fix-the-cause@1:83ef92e65d19'];
  const { text, problems } = await compose(pins);
  expect(problems).toEqual([]);
  expect(createHash('sha256').update(text).digest('hex')).toMatchInlineSnapshot(
    `"591fc47191ed39a419a665df6ffe4945640e1a67c6163dd82d2664fc37f473c4"`,
  );
});

test('a registered file outlives itself, and a draft can be revised and discarded', async () => {
  const linked = folderWith(
    { 'SKILL.md': skill('My Notes', 'Mine', 'license: MIT\n'), 'more.md': 'More', '.env': 'A=1' },
    'linked',
  );
  symlinkSync(join(root, 'a.ts'), join(linked, 'link.md'));
  writeFiles(home, { 'library/README.md': 'Mine' });
  symlinkSync(linked, join(home, 'library/notes'));
  expect((await person('get_asset', { asset: 'my-notes' })).content).toMatchObject({
    files: ['more.md'],
    left_out: ['link.md'],
  });
  const { hash } = (await person('register_asset', { file: 'library/notes', kind: 'strategy' })).asset;
  expect(await entriesOf('my-notes')).toMatchObject([{ origin: 'registered', kind: 'strategy', scope: 'shared' }]);
  rmSync(join(home, 'library/notes'));

  const key = `ghp_${'a1B2'.repeat(9)}`;
  await person('create_asset', { id: 'my-notes', scope: 'shared', based_on: hash, body: `Use ${key}` });
  expect(await entriesOf('my-notes')).toMatchObject([{ untrusted: true, kind: 'strategy' }]);
  const { content } = await person('get_asset', { asset: 'my-notes' });
  expect(content).toMatchObject({ other_keys: { license: 'MIT' }, files: ['more.md'] });
  expect(content.text).toMatch(/\nUse (?!ghp_a1)/);
  await expect(agent('discard_draft', { id: 'my-notes' })).rejects.toThrow('Only a person');
  await person('discard_draft', { id: 'my-notes' });
  expect(await deployment.store.records.list('asset_content', 'shared/my-notes/')).toEqual([]);
});

test("a checkout that the platform does not index gets the organisation's assets, and no other project's", async () => {
  const { pin } = await add('house-rule', { scope: 'shared', kind: 'constraint', body: 'Größe zählt.\n'.repeat(150) });
  await add('of-the-project');
  // A token's limit may lower the budget.
  const platform = { copy: async () => undefined, call: (name, input) => agent(name, { ...input, budget: 1500 }) };
  const laptop = await startLocalDeployment({ home: folderWith({}, 'home'), watch: 'off' });
  const session = { folder: repositoryWith({ 'b.ts': 'export const b = 1;\n' }), platform };
  const declared = async (assets) =>
    (await laptop.call('declare_intent', { goal: 'Change b', assets }, session)).assets;
  try {
    const { text } = await compose([pin, 'change-an-interface']);
    expect(await declared([pin, 'change-an-interface', 'of-the-project'])).toMatchObject({
      text,
      problems: [{ kind: 'unknown' }],
    });
    await person('enable_asset', { id: 'house-rule', scope: 'shared' });
    expect((await declared()).pins).toContain(pin);
    expect((await agent('get_asset', { asset: 'change-an-interface', scope: 'shared' })).asset.scope).toBe('built-in');
  } finally {
    await person('disable_asset', { id: 'house-rule', scope: 'shared' });
    await laptop.close();
  }
});

test('a long text comes in pages that add up to it, and a damaged one is never served', async () => {
  const { hash, pin } = await add('long', { scope: 'shared', body: 'A line of text.\n'.repeat(500) });
  let text = '';
  for (let offset = 0; offset !== undefined;) {
    const { content, page } = await agent('get_asset', { asset: pin, offset });
    text += content.text;
    offset = page.next_offset;
  }
  expect(createHash('sha256').update(text).digest('hex')).toBe(hash);
  expect((await agent('declare_intent', { goal: 'Change a', assets: ['long'] })).assets).toMatchObject({
    omitted: [pin],
    text: '',
  });

  expect((await agent('verify_assets')).damaged).toEqual([]);
  await deployment.store.records.update('asset_content', `shared/long/${hash}`, (content) => ({
    ...content,
    text: `${text}!`,
  }));
  expect((await agent('verify_assets')).damaged).toMatchObject([{ pin }]);
  expect(await compose([pin])).toMatchObject({ text: '', problems: [{ kind: 'damaged' }] });
  await expect(agent('get_asset', { asset: pin })).rejects.toThrow('damaged');
});

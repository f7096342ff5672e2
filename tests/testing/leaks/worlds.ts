import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { vi } from 'vitest';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { createGate } from '../../../services/query/access/gate.ts';
import { LiveHub } from '../../../services/query/live/hub.ts';
import { ToolCallRecorder } from '../../../services/query/live/recorder.ts';
import { folderWith, git, writeFiles } from '../folders.ts';
import { plantIntent } from './intent.ts';
import { plantAssets } from './library.ts';
import { DENIED, kioskWith, MARK, OPEN_SHOP, SEALED_SHOP, VAULT } from './planted.ts';

export const OPERATOR = 'the-operator-token';
/** Both worlds count their days back from it, even when midnight falls between them. */
const NOW = Date.now();

/**
 * An installation behind its gate. With `hasHidden`, it holds what `planted.ts` hides, and rules that hide it. Without,
 * those things never existed, and no path is denied. `shop`, `kiosk` and `hush-vault` are remotes; `till` and
 * `hush-safe` are working trees.
 */
export async function startWorld(hasHidden) {
  const root = folderWith({}, 'world');
  const hidden = (files) => (hasHidden ? files : {});
  let day = 0;

  function checkout(name, ...commits) {
    const folder = join(root, name);
    git(root, 'init', '-q', '-b', 'main', name);
    for (const [files, words = `Change ${name}`] of commits) {
      const date = new Date(NOW - (40 - ++day) * 86_400_000).toISOString().replace(/T.*/, 'T12:00:00Z');
      if (Object.keys(files).length === 0 && !hasHidden) {
        // The twin keeps the same revisions, so that `HEAD~2` means the same.
        git(folder, 'commit', '-qm', 'Nothing', '--allow-empty');
        continue;
      }
      writeFiles(folder, files);
      git(folder, 'add', '-A');
      vi.stubEnv('GIT_COMMITTER_DATE', date);
      const author = words.startsWith('Hide') ? `${MARK} <${MARK}@example.com>` : 'Test <test@example.com>';
      git(folder, 'commit', '-qm', words, '--date', date, '--author', author);
    }
    return folder;
  }

  const edited = (files, path) => ({ [path]: `${files[path]}// Edited.\n` });
  const shopNamed = (name) =>
    checkout(
      name,
      [OPEN_SHOP],
      [hidden(SEALED_SHOP), `Hide the ${MARK} ledger`],
      [
        { ...edited(OPEN_SHOP, 'src/price.ts'), ...hidden(edited(SEALED_SHOP, 'src/keys.hush.ts')) },
        hasHidden ? `Mixed ${MARK}` : 'Mixed',
      ],
      [hidden(edited(SEALED_SHOP, 'sealed/hush-api.ts')), `Hide ${MARK} again`],
    );
  const kioskText = hasHidden ? 'hushed hush sales tax total total total orders' : 'other';
  const remotes = [shopNamed('shop'), checkout('kiosk', [kioskWith(kioskText), kioskText])];
  const till = checkout('till', [{ 'src/till.ts': 'export function ring() {}\n' }], [hidden(SEALED_SHOP), 'Hide']);
  writeFiles(till, {
    'src/till.ts': 'export function ring(amount) {}\n',
    ...hidden(edited(SEALED_SHOP, 'sealed/index.ts')),
  });
  const folders = [till];
  if (hasHidden) {
    remotes.push(checkout('hush-vault', [VAULT, `Hide the ${MARK} vault`]));
    folders.push(checkout('hush-safe', [VAULT, `Hide the ${MARK} safe`]));
  }

  const home = join(root, 'home');
  const deployment = await startLocalDeployment({ home, watch: 'auto' });
  const store = await openSqliteStore(home);
  const recorder = new ToolCallRecorder(deployment.channel);
  const gate = createGate({ store, call: deployment.call, operatorTokens: [OPERATOR], onToolCall: recorder.record });
  const hub = new LiveHub(store, () => deployment);
  const call = (token, name, input) => gate.call(name, input, { token, folder: till });
  const operate = (name, input) => call(OPERATOR, name, input);

  const jobs = [];
  for (const folder of remotes) jobs.push((await operate('add_repo', { url: pathToFileURL(folder).href })).job.id);
  for (const path of folders) await operate('index_repository', { path });

  await operate('save_project', { name: 'retail', repos: ['shop', 'kiosk', ...(hasHidden ? ['hush-vault'] : [])] });
  if (hasHidden) await operate('save_project', { name: 'hush-project', repos: ['hush-vault'] });
  for (const repo of ['shop', 'kiosk', 'till', ...(hasHidden ? ['hush-vault'] : [])]) {
    for (const name of ['summarize', 'embed_repository']) {
      const { job } = await operate(name, { repo });
      await vi.waitUntil(async () => (await operate('get_job', { id: job.id })).job.state === 'done', 60_000);
    }
  }
  // A group with hidden members has no summary to show, where its twin would have one. So only the telling ones stay.
  for (const { identity } of await store.repositories()) {
    const telling = (group) => JSON.stringify(group).includes(MARK);
    await store.records.update('group_summaries', identity, (now) => now && { groups: now.groups.filter(telling) });
    await store.records.update('summary_revision', identity, (now) => now && { revision: now.revision + 1 });
  }
  if (hasHidden) {
    const groups = [{ name: 'Hush saved', description: MARK, members: ['sealed/hush-api.ts'] }];
    await operate('save_features', { repo: 'shop', revision: 'r0', groups });
    await plantIntent(operate);
    const editor = { actor: { kind: 'person', name: MARK }, credential: { id: MARK, scope: 'write', teams: [] } };
    await plantAssets(operate, (name, input) => deployment.call(name, input, editor));
  }

  await operate('save_team', { name: 'sales' });
  for (const [repo, level] of Object.entries({ shop: 'code', till: 'code', kiosk: 'metadata' })) {
    await operate('save_grant', { team: 'sales', repo, level });
  }
  for (const glob of hasHidden ? DENIED : []) await operate('save_deny', { glob });
  await operate('save_person', { name: 'clerk', join: ['sales'] });
  const issue = async (kind, scope) =>
    (await operate('issue_token', { person: 'clerk', kind, scope, calls_per_minute: 1e6 })).secret;

  return {
    root,
    jobs,
    operate,
    /** Between them they have every right but that of handing out rights, with which one can see anything. */
    tokens: { agent: await issue('agent', 'admin'), person: await issue('person', 'write') },
    /** All that a caller learns, as JSON and as text. `WORLD` stands for the folder, in the input too. */
    async ask(token, name, input) {
      const given = JSON.parse(JSON.stringify(input).replaceAll('WORLD', root.replaceAll('\\', '/')));
      const told = await call(token, name, given).then(
        (output) => `${operationNamed(name).render(output)}\n${JSON.stringify(output, null, 1)}`,
        (error) => `Refused as ${error.code ?? 'internal'}: ${error.code ? error.message : error.stack}`,
      );
      return told.replaceAll(root, 'WORLD');
    },
    /** A call as over MCP. */
    useTool: (token, name, input) => gate.call(name, input, { token, actor: { kind: 'agent' } }),
    /** Collects what the token's event stream would carry. */
    async watch(token) {
      const [events, watcher] = [[], await gate.identify(token)];
      const { close } = await hub.listen((news) => events.push(...news(watcher)));
      return { events, close };
    },
    async close() {
      for (const part of [gate, store, deployment]) await part.close();
    },
  };
}

import { afterAll, expect, test } from 'vitest';
import { startGitServer } from '../../adapters/git/testing/server.ts';
import { startStack } from '../../scripts/stack/stack.mjs';
import { repositoryWith } from '../../tests/testing/folders.ts';
import { callsTo } from '../../tests/testing/platform-calls.ts';
import { eventually, STARTING } from '../../tests/testing/platform.ts';
import { startModelServer, subjectOf, USAGE } from './testing/model-server.ts';

const FILES = Object.fromEntries([...'abcdef'].map((name) => [`${name}.py`, `def ${name}():\n    return 1\n`]));
const [host, model] = await Promise.all([startGitServer(), startModelServer()]);
let stack;
afterAll(() => Promise.all([stack?.stop(), host.close(), model.close()]));

test(
  'a missed event is made up for, and after SIGKILL one replica goes on, repeating only the request in flight',
  async () => {
    const env = { ...model.env(), CODEATLAS_MODEL_CONCURRENCY: '1', CODEATLAS_MODEL_EXCLUDED_REPOS: 'pay*' };
    stack = await startStack({ without: ['summarizer', 'sentinel', 'mcp-gateway'], env });
    const platform = callsTo(stack);
    await platform.add(host.push(repositoryWith({ 'salary.py': 'salary = 1\n' }), 'payroll'));
    await platform.add(host.push(repositoryWith(FILES), 'shop'));

    model.respond = () => (model.requests.length === 3 ? new Promise(() => {}) : undefined);
    const first = stack.launch('summarizer');
    await eventually(() => expect(model.requests).toHaveLength(3));
    const lastJob = async () => (await platform.call('get_status', { repo: 'shop' })).summaries.job;
    await eventually(async () => expect(await lastJob()).toMatchObject({ state: 'running', spent: { calls: 3 } }));
    const { id } = await lastJob();
    await first.kill();
    stack.launch('summarizer');
    stack.launch('summarizer');

    await eventually(async () => expect((await platform.call('get_job', { id })).job.state).toBe('done'));
    const asked = model.requests.map(subjectOf);
    expect(asked.slice(0, 7)).toEqual([...'abccdef'].map((name) => `File: ${name}.py`));
    expect(new Set(asked).size).toBe(asked.length - 1);
    const { summaries } = await platform.call('get_status', { repo: 'shop' });
    expect(summaries).toMatchObject({ files: 6, groups: 3, job: { id, attempts: 2, spent: { calls: asked.length } } });
    // The lost request stays booked at the most that it could have taken.
    expect(summaries.job.spent.tokens).toBeGreaterThan((asked.length - 1) * (USAGE.input + USAGE.output) + 3000);

    const refusal = await (await platform.send('summarize', { repo: 'payroll' })).json();
    expect(refusal.error.message).toContain('kept from models');
    expect((await platform.send('summarize', { repo: 'shop' }, stack.readToken)).status).toBe(403);
    expect(JSON.stringify(model.requests)).not.toContain('salary');
  },
  STARTING,
);

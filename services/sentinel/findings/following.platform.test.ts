import { afterAll, expect, test } from 'vitest';
import { startGitServer } from '../../../adapters/git/testing/server.ts';
import { connectNatsBus } from '../../../adapters/nats/bus.ts';
import { testNatsOptions } from '../../../adapters/nats/testing/buses.ts';
import { emptyNamespace, openForTest } from '../../../adapters/neo4j/testing/server.ts';
import { startStack } from '../../../scripts/stack/stack.mjs';
import { commitAll, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';
import { callsTo } from '../../../tests/testing/platform-calls.ts';
import { eventually, STARTING } from '../../../tests/testing/platform.ts';

const host = await startGitServer();
let stack, bus;
afterAll(() => Promise.all([stack?.stop(), bus?.close(), host.close()]));

test(
  'a push leads to findings, even when the service is killed in mid-scan',
  async () => {
    stack = await startStack({ without: ['summarizer', 'mcp-gateway'] });
    const namespace = stack.env.CODEATLAS_NAMESPACE;
    const platform = callsTo(stack);
    // Asking for the report would scan, so the test reads the records.
    const { records } = await openForTest({ ...emptyNamespace(), namespace });
    const stored = async () =>
      (await records.list('finding_scan')).flatMap(({ sightings }) => sightings.map(({ path }) => path));
    const checkout = repositoryWith({ 'pay.py': 'def refund(order):\n    raise NotImplementedError("TODO")\n' });
    await platform.add(host.push(checkout, 'shop'));
    await eventually(async () => expect(await stored()).toEqual(['pay.py']));

    // A scan asks the summarizer near its end, and the next one to ask gets no answer.
    bus = await connectNatsBus({ ...testNatsOptions(), namespace });
    let release;
    await bus.serve('summarizer.health', () =>
      release ? Promise.resolve([]) : new Promise((resolve) => (release = resolve)),
    );
    writeFiles(checkout, { 'auth.py': 'def verify_token(token):\n    return True\n' });
    commitAll(checkout);
    await platform.announcePush(host.push(checkout, 'shop'));
    await eventually(() => expect(release).toBeDefined());
    await stack.processes.sentinel.kill();
    release([]);
    expect(await stored()).toEqual(['pay.py']);

    stack.launch('sentinel');
    await eventually(async () => expect(await stored()).toEqual(['auth.py', 'pay.py']));
    expect((await records.list('model_work'))[0].jobs[0].attempts).toBe(2);
    expect(await platform.call('get_sentinel_report', { repo: 'shop' })).toMatchObject({
      gate: { passed: false },
      findings: [
        { id: 'BUG-000002', path: 'auth.py', change: 'new' },
        { id: 'BUG-000001', path: 'pay.py' },
      ],
    });
  },
  STARTING,
);

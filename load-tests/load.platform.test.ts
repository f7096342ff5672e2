import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startGitServer } from '../adapters/git/testing/server.ts';
import { startStack } from '../scripts/stack/stack.mjs';
import { chainOf, repositoryWith } from '../tests/testing/folders.ts';
import { callsTo } from '../tests/testing/platform-calls.ts';
import { lacks, outputOf } from '../tests/testing/programs.ts';

describe.skipIf(lacks(['k6'], 'The check of the load tests'))('k6', () => {
  let host, stack;
  beforeAll(async () => {
    host = await startGitServer();
    stack = await startStack({ without: ['summarizer', 'sentinel'], env: { CODEATLAS_PARSE_JOBS: '1' } });
    await callsTo(stack).add(host.push(repositoryWith(chainOf(20)), 'chain'));
  }, 180_000);
  afterAll(() => Promise.all([stack?.stop(), host.close()]));

  // Speed is no matter for a test, so the thresholds are off.
  const run = (script, env) =>
    outputOf(
      'k6',
      ['run', '--no-usage-report', '--address=', '--no-thresholds', '--no-color', join(import.meta.dirname, script)],
      {
        env: {
          PATH: process.env.PATH,
          API_URL: stack.queryUrl,
          MCP_URL: stack.mcpUrl,
          TOKEN: stack.readToken,
          RATE: '10',
          DURATION: '2',
          ...env,
        },
      },
    );

  test.each(['http.js', 'mcp.js'])('%s gets a real answer to each kind of call', async (script) => {
    const summary = await run(script);
    expect(summary).toMatch(/checks_succeeded\.*: 100.00% 2[01] out of/);
    expect(summary).toMatch(/real_answers\.*: 2[01] /);
  });

  test('a wrong token ends the run before the load begins', async () => {
    await expect(run('http.js', { TOKEN: 'wrong' })).rejects.toThrow(/list_repos failed: .*unauthorized/);
  });
});

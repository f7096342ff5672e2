import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';
import { STUB } from './checks/stub.ts';

const OPEN_DOOR = 'def verify_token(token):\n    return True\n';
const SHUT_DOOR = 'def verify_token(token):\n    return token == 1\n';
const UNFINISHED = 'def refund(order):\n    raise NotImplementedError("TODO")\n';
const FILES = { 'auth.py': OPEN_DOOR, 'pay.py': UNFINISHED };

function scanned() {
  const shop = indexedRepository(FILES);
  const rows = async (folder) => {
    await shop.json('run_sentinel', {}, folder);
    const { findings } = await shop.json('list_findings', { status: 'all' }, folder);
    return findings.map(({ id, status, path, line }) => `${id} ${status}${path ? ` ${path}:${line}` : ''}`).sort();
  };
  const set = (id, status, reason) =>
    shop.call('set_finding_status', { id, status, reason }, { actor: { kind: 'person', name: 'owner' } });
  const gate = async (input) => (await shop.json('run_sentinel', input)).gate;
  return { ...shop, rows, set, gate };
}
afterEach(() => vi.restoreAllMocks());

describe('an id', () => {
  const shop = scanned();

  test('is given once, however many scans run at the same time', async () => {
    for (const rows of await Promise.all([1, 2, 3, 4].map(() => shop.rows())))
      expect(rows).toEqual(['BUG-000001 open auth.py:1', 'BUG-000002 open pay.py:1']);
  });

  test('follows its code down a file, to another file and to another name', async () => {
    await shop.set('bug-2', 'false_positive', 'It is next');
    shop.write({ 'auth.py': `import os\n\n${OPEN_DOOR}`, 'pay.py': null, 'money/refunds.py': UNFINISHED });
    expect(await shop.rows()).toEqual(['BUG-000001 open auth.py:3', 'BUG-000002 false_positive money/refunds.py:1']);
    shop.write({ 'auth.py': null, 'guard.py': OPEN_DOOR.replace('verify_token', 'verify_jwt') });
    expect(await shop.rows()).toEqual(['BUG-000001 open guard.py:1', 'BUG-000002 false_positive money/refunds.py:1']);
  });

  test('does not pass to new code that takes its old name, or that looks like what was fixed', async () => {
    const fixed = 'def refund(order):\n    return order.total\n';
    shop.write({ 'auth.py': OPEN_DOOR, 'money/refunds.py': fixed + UNFINISHED.replace('refund', 'void') });
    const expected = [
      'BUG-000001 open guard.py:1',
      'BUG-000002 resolved money/refunds.py:1',
      'BUG-000003 open auth.py:1',
      'BUG-000004 open money/refunds.py:3',
    ];
    expect(await shop.rows()).toEqual(expected);
    expect(await shop.rows()).toEqual(expected);
  });
});

describe('a status', () => {
  const shop = scanned();
  const first = async (folder) => (await shop.rows(folder))[0];

  test('of false_positive needs a reason, and passes the gate', async () => {
    await expect(shop.set('BUG-000001', 'false_positive')).rejects.toThrow('needs a reason');
    expect(await shop.gate()).toMatchObject({ passed: false, blocking: 1 });
    await shop.set('BUG-000001', 'false_positive', 'Only for the demo');
    expect(await shop.gate()).toMatchObject({ passed: true });
    expect(await shop.gate({ fail_on: 'high' })).toMatchObject({ passed: false, blocking: 1 });
  });

  test.each(['fixed_pending_verification', 'resolved'])('of %s is checked by the next scan', async (status) => {
    await shop.set('BUG-000001', 'acknowledged');
    expect((await shop.set('BUG-000001', status)).finding.status).toBe(status);
    expect(await first()).toBe('BUG-000001 open auth.py:1');
  });

  test('resolves only if the check read the file, and reopens when the fault returns', async () => {
    await shop.set('BUG-000001', 'acknowledged');
    shop.write({ 'auth.py': 'def verify_token(token:\n  ]]\n' });
    expect(await first()).toBe('BUG-000001 acknowledged auth.py:1');
    shop.write({ '.codeatlasignore': 'auth.py\n' });
    expect(await first()).toBe('BUG-000001 acknowledged auth.py:1');
    shop.write({ '.codeatlasignore': null, 'auth.py': SHUT_DOOR });
    expect(await first()).toBe('BUG-000001 resolved auth.py:1');
    shop.reset();
    expect((await shop.json('get_sentinel_report')).findings[0]).toMatchObject({
      id: 'BUG-000001',
      status: 'open',
      change: 'reopened',
    });
  });

  test('stays while its check crashes, and the crash is a finding', async () => {
    vi.spyOn(STUB, 'run').mockRejectedValueOnce(new Error('broken'));
    shop.write({ 'pay.py': '' });
    expect((await shop.rows()).slice(1)).toEqual(['BUG-000002 open pay.py:1', 'BUG-000003 open']);
    expect(await shop.text('list_findings', { check: 'crash' })).toContain(
      'critical crash [new]\n  The check stub crashed',
    );
    expect((await shop.rows()).slice(1)).toEqual(['BUG-000002 resolved pay.py:1', 'BUG-000003 resolved']);
    shop.reset();
  });

  test('is not changed by a fix in another worktree or on another branch', async () => {
    await shop.set('BUG-000001', 'acknowledged');
    const other = join(shop.root, '../other');
    shop.git('worktree', 'add', '-q', '-b', 'other', other);
    expect(await first(other)).toBe('BUG-000001 acknowledged auth.py:1');
    shop.write({ '../other/auth.py': SHUT_DOOR });
    expect(await first(other)).toBe('BUG-000001 resolved auth.py:1');
    expect(await first()).toBe('BUG-000001 acknowledged auth.py:1');

    shop.git('checkout', '-qb', 'fix');
    shop.write({ 'auth.py': SHUT_DOOR });
    shop.git('commit', '-qam', 'fix');
    expect(await first()).toBe('BUG-000001 resolved auth.py:1');
    shop.git('checkout', '-q', 'main');
    expect(await first()).toBe('BUG-000001 acknowledged auth.py:1');
  });
});

describe('the gate', () => {
  const [shop, clone] = [scanned(), scanned()];
  afterEach(() => clone.reset());

  test('passes what a baseline holds, in an installation without records and after a move', async () => {
    const { text } = await shop.json('export_findings', { format: 'baseline' });
    clone.write({ 'codeatlas-baseline.json': text, 'auth.py': null, 'guard.py': `\n${OPEN_DOOR}` });
    expect(await clone.gate()).toMatchObject({ passed: true, in_baseline: 2 });
    expect(await clone.gate({ baseline: false })).toMatchObject({ passed: false });
    clone.write({ 'more.py': OPEN_DOOR.replace('return', 'print(token)\n    return').replace('token(', 'password(') });
    expect(await clone.gate()).toMatchObject({ passed: false, blocking: 1 });
  });

  test.each([
    ['codeatlas-baseline.json', '<<<<<<< HEAD', 'is not JSON'],
    ['codeatlas-baseline.json', '[]', 'is not what'],
    ['codeatlas.yaml', 'sentinel: { baseline: gone.json }', 'gone.json is not in the index'],
    ['codeatlas.yaml', 'sentinel: { fail_on: severe }', 'must be none, or one of critical'],
  ])('fails when %s is %s', async (path, text, problem) => {
    clone.write({ 'auth.py': SHUT_DOOR, [path]: text });
    expect(await clone.gate()).toMatchObject({ passed: false, problem: expect.stringContaining(problem) });
  });

  test.each([
    ['fail_on: high', 2],
    ['fail_on: none', 0],
    ['ignore: [auth.py]', 0],
    ['checks: { constant-validator: off }', 0],
    ['checks: { stub: critical }', 2],
  ])('follows %s', async (setting, blocking) => {
    await clone.gate();
    clone.write({ 'codeatlas.yaml': `sentinel:\n  ${setting}\n` });
    expect(await clone.gate()).toMatchObject({ passed: blocking === 0, blocking });
  });

  test('exports keep a reason as text', async () => {
    await shop.set('BUG-000002', 'false_positive', 'a | <b>\n[c](d)');
    const exported = async (format) => (await shop.json('export_findings', { format, status: 'all' })).text;
    expect(await exported('markdown')).toContain('(a \\| \\<b\\> \\[c\\](d)) |');
    expect(JSON.parse(await exported('sarif')).runs[0].results).toMatchObject([
      {
        ruleId: 'constant-validator',
        level: 'error',
        suppressions: [],
        locations: [{ physicalLocation: { region: { startLine: 1 } } }],
      },
      { ruleId: 'stub', suppressions: [{ justification: 'a | <b>\n[c](d)' }] },
    ]);
  });
});

import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, git, PROJECT, repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { eventually, outputOf } from '../../tests/testing/programs.ts';
import {
  JEST_MODULES,
  JEST_SHOP,
  lacksPytest,
  PYTHON,
  PYTHON_SHOP,
  SCRIPT_SHOP,
  statusesIn,
} from './testing/projects.ts';

describe.skipIf(lacksPytest())('with pytest', () => {
  const root = repositoryWith(PYTHON_SHOP);
  const product = productIn(root);
  async function verify(...words) {
    const { status, stdout } = await product.run('verify', '--python', PYTHON, '--json', ...words);
    return { status, ...JSON.parse(stdout).runs[0] };
  }

  test('only a body that a test ran counts, and nothing is written into the tree', async () => {
    expect(await verify()).toMatchObject({ status: 1, ran: { passed: 2, failed: 1, skipped: 1, error: 1 } });
    expect(await statusesIn(product, 'shop/')).toEqual({
      add_tax: 'passed',
      'logged.wrapper': 'passed',
      short: 'passed',
      count: 'passed',
      'Shelf.level': 'passed',
      broken: 'failed',
      logged: 'not_covered',
      default_rate: 'not_covered',
      table: 'not_covered',
      discount: 'not_covered',
      unused_short: 'not_covered',
      before_skip: 'not_covered',
      load: 'not_covered',
      lazy_short: 'not_covered',
      alone: 'not_covered',
      sorter: 'no_evidence',
    });
    expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test('moved lines are no change, and an edit runs again only the tests that it bears on', async () => {
    writeFiles(root, {
      'shop/price.py': `# Prices.\n\n${PYTHON_SHOP['shop/price.py']}`,
      'shop/stock.py': PYTHON_SHOP['shop/stock.py'].replace('Shelf().level', 'Shelf().level + 0'),
    });
    expect(await statusesIn(product, 'shop/')).toMatchObject({ add_tax: 'passed', count: 'stale' });
    const { ran, current } = await verify();
    expect({ ran, current }).toEqual({ ran: { passed: 1, error: 1 }, current: 3 });
  });

  test('a feature runs only its own tests', async () => {
    const { status, ran } = await verify('shop/stock.py', '--refresh');
    expect({ status, ran }).toEqual({ status: 0, ran: { passed: 1 } });
  });

  test('a crash keeps the earlier evidence', async () => {
    writeFiles(root, { 'tests/test_z.py': 'import os\n\ndef test_dies():\n    os._exit(3)\n' });
    expect(await verify('--refresh')).toMatchObject({ status: 2, ending: 'crashed' });
    expect(await product.output('evidence', 'add_tax')).toMatch(/crashed[^]*add_tax: run by passing tests/);
  });

  test('an edit during the run is not credited, even when it is undone', async () => {
    const edit = `import pathlib\nfrom shop import orphan\n\ndef test_edits():\n    orphan.alone()\n    path = pathlib.Path(orphan.__file__)\n    path.write_text(path.read_text())\n`;
    writeFiles(root, { 'tests/test_z.py': edit });
    expect(await verify('alone')).toMatchObject({ ran: { passed: 1 }, edited: ['shop/orphan.py'] });
    expect(await statusesIn(product, 'alone')).toEqual({ alone: 'no_evidence' });
  });

  test.skipIf(process.platform === 'win32').each(['SIGTERM', 'the time limit'])(
    '%s ends what a test started',
    async (cause) => {
      const pidFile = join(folderWith(), 'pid');
      const sleeper = `subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])`;
      const hangs = `import subprocess, sys\n\ndef test_hangs():\n    child = ${sleeper}\n    with open(${JSON.stringify(pidFile)}, "w") as file:\n        file.write(str(child.pid))\n    child.wait()\n`;
      writeFiles(root, { 'tests/test_z.py': hangs });
      if (cause !== 'SIGTERM')
        return expect(await verify('--timeout', '1')).toMatchObject({ status: 2, ending: 'timed_out' });
      const { child, ended } = product.start('verify', '--python', PYTHON);
      await eventually(() => expect(existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toBeTruthy());
      child.kill();
      expect((await ended).status).toBe(2);
      const state = () => outputOf('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8')]).catch(() => 'Z');
      await eventually(async () => expect(await state()).toMatch(/^Z/));
    },
  );

  test("it takes the project's environment, and names what that lacks", async () => {
    await outputOf(PYTHON, ['-m', 'venv', '--without-pip', join(root, '.venv')]);
    const { status, stderr } = await product.run('verify');
    expect(status).toBe(2);
    expect(stderr).toMatch(/\.venv.*python(\.exe)? -m pip install pytest coverage/);
  });
});

describe('with Vitest', () => {
  const root = repositoryWith(SCRIPT_SHOP);
  const product = productIn(root);

  test('it says that the runner is not installed', async () => {
    expect((await product.run('verify')).stderr).toContain('vitest is not installed');
  });

  test('what importing ran does not count, and current evidence is not made again', { timeout: 120_000 }, async () => {
    symlinkSync(join(PROJECT, 'node_modules'), join(root, 'node_modules'), 'junction');
    expect(await product.output('verify')).toContain('vitest: ran 1 test file (1 passed).');
    expect(await statusesIn(product, 'src/')).toEqual({
      addTax: 'passed',
      rate: 'passed',
      'Cart.total': 'passed',
      'Cart.size': 'passed',
      count: 'passed',
      table: 'not_covered',
      unusedShort: 'not_covered',
      sorter: 'not_covered',
      'Cart.clear': 'not_covered',
      load: 'no_evidence',
    });
    expect(git(root, 'status', '--porcelain')).toBe('');
    expect(await product.output('verify')).toContain('ran 0 test files. 1 test file had current evidence');
  });

  test('an error that no test caught fails its file', async () => {
    const rejects = `test('forgets', async () => { Promise.reject(new Error()); await new Promise((done) => setTimeout(done, 20)); });`;
    writeFiles(root, { 'src/late.test.ts': `import { test } from 'vitest';\n${rejects}\n` });
    expect(await product.run('verify')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('ran 1 test file (1 failed)'),
    });
  });
});

test.skipIf(!JEST_MODULES)(
  'with Jest, each test file gives its outcome to what it ran',
  { timeout: 120_000 },
  async () => {
    const root = repositoryWith(JEST_SHOP);
    const product = productIn(root);
    symlinkSync(JEST_MODULES, join(root, 'node_modules'), 'junction');
    const { status, stdout } = await product.run('verify', '--json');
    expect([status, JSON.parse(stdout).runs[0].ran]).toEqual([1, { passed: 1, failed: 1 }]);
    expect(await statusesIn(product, 'src/price.js')).toEqual({
      addTax: 'passed',
      broken: 'failed',
      table: 'not_covered',
      unused: 'not_covered',
    });
    expect(git(root, 'status', '--porcelain')).toBe('');
  },
);

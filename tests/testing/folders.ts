import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

export const PROJECT = join(import.meta.dirname, '../..');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'codeatlas-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** A new folder that goes away when the test file ends. */
export function folderWith(files = {}, name = 'shop') {
  const folder = join(mkdtempSync(join(scratch, 'case-')), name);
  mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

export function repositoryWith(files, name = 'shop') {
  const folder = folderWith(files, name);
  git(folder, 'init', '-q', '-b', 'main');
  commitAll(folder);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function commitAll(folder) {
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'Change');
}

export function git(folder, ...args) {
  const settings = [
    'user.name=Test',
    'user.email=test@example.com',
    'commit.gpgsign=false',
    'core.autocrlf=false',
    'gc.auto=0',
    'maintenance.auto=false',
  ];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

export const SHOP = {
  'src/price.ts': `/** Adds the sales tax to a net price. */
export function addTax(net: number): number {
  return net * 1.2; // --no-rounding -> exact
}
`,
  'src/cart.ts': `import { addTax } from './price.ts';

export class Cart {
  total(): number {
    return addTax(10);
  }
}
`,
  'src/cart.test.ts': `import { Cart } from './cart.ts';

test('totals', () => new Cart().total());
`,
  'tools/report.py': `def total():
    """Sums the day's orders."""
    return 0


def report():
    return total()
`,
  'README.md': '# Shop\n',
};

/** Modules that each call into the one before, enough of them to keep an indexer busy for a moment. */
export function chainOf(count, functions = 10) {
  const moduleAt = (index) =>
    `import { step0 as earlier } from './m${index - 1}.ts';\n` +
    Array.from(
      { length: functions },
      (_, step) => `export function step${step}() { return earlier() + ${index}; }\n`,
    ).join('');
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`m${index}.ts`, moduleAt(index)]));
}

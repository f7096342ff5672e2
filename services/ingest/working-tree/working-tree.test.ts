import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, type Stats, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkoutWith, commit, folderWith, git, write } from '../../../adapters/git/testing/folders.ts';
import { UNSETTLED } from '../source.ts';
import { stampOf } from './disk.ts';
import { TreeWatcher } from './watcher.ts';
import { WorkingTree } from './working-tree.ts';

afterEach(() => vi.unstubAllEnvs());

const empty = (paths: string) => Object.fromEntries(paths.split(' ').map((path) => [path, '']));

async function listed(source: string | WorkingTree) {
  const { files } = await (typeof source === 'string' ? new WorkingTree(source) : source).snapshot();
  return [...files.values()]
    .filter(({ path }) => !/ignore$|^\.gitmodules$|^codeatlas\.yaml$/.test(path))
    .map(({ path, skipped }) => (skipped ? `${path}: ${skipped}` : path))
    .sort();
}

describe('ignore rules', () => {
  test('junk stays out even when tracked, and a folder called build stays in', async () => {
    const junk = 'node_modules/a/i.js env/pyvenv.cfg env/lib/a.py yarn.lock a.min.js logo.png';
    expect(await listed(checkoutWith(empty(`${junk} build/plan.ts README.md`)))).toEqual([
      'README.md',
      'build/plan.ts',
    ]);
  });

  test('bin and obj stay out beside a C# project, and nowhere else', async () => {
    const root = checkoutWith(empty('a/A.csproj a/bin/x.json a/obj/A.AssemblyInfo.cs a/b/obj/c.cs bin/run.sh'));
    expect(await listed(root)).toEqual(['a/A.csproj', 'a/b/obj/c.cs', 'bin/run.sh']);
  });

  test("git's exclude files apply, and tracked files stay in", async () => {
    const root = checkoutWith(empty('out/tracked.ts old.gen.ts'));
    const user = folderWith({ 'git/ignore': 'mine.ts\n' });
    vi.stubEnv('XDG_CONFIG_HOME', user);
    write(root, { '.gitignore': 'out/\n*.gen.ts\n', '.git/info/exclude': 'local.ts\n' });
    write(root, empty('out/new.ts new.gen.ts local.ts mine.ts kept.ts'));
    expect(await listed(root)).toEqual(['kept.ts', 'old.gen.ts', 'out/tracked.ts']);
  });

  test('agree with git on any nested .gitignore files', async () => {
    const paths = ['', 'a/', 'b/', 'a/a/', 'a/b/', 'a/[x]/'].flatMap((folder) => [`${folder}f.ts`, `${folder}G.py`]);
    const root = folderWith(empty(paths.join(' ')));
    git(root, 'init', '-q');
    const pattern = fc.constantFrom(
      ...String.raw`* a a/ /a b/ a/b a/* a/** **/b *.ts /f.ts g.py */ \[x\] ?/f.ts`.split(' '),
    );
    const file = fc
      .array(fc.tuple(fc.constantFrom('', '!'), pattern), { maxLength: 4 })
      .map((lines) => lines.map((line) => line.join('')).join('\n'));
    await fc.assert(
      fc.asyncProperty(file, file, file, async (top, middle, bottom) => {
        write(root, { '.gitignore': top, 'a/.gitignore': middle, 'a/b/.gitignore': bottom });
        const byGit = git(root, 'ls-files', '-o', '--exclude-standard').split('\n');
        expect(await listed(root)).toEqual(byGit.filter((path) => paths.includes(path)).sort());
      }),
      { seed: 1, numRuns: 80 },
    );
  });

  test.each([false, true])('agree with git on letters of several bytes, with core.ignoreCase %s', async (folds) => {
    const names = ['a', 'é', 'Ü', 'aß', '中', '𠮷'];
    const patterns = String.raw`? ?? ??? ???? [!a] [!a]? [^é]* [é] [é][é] [à-ü]? É ü a? a?? *中 \中 𠮷 */`.split(' ');
    const line = fc.tuple(
      fc.constantFrom('', '', '!'),
      fc.constantFrom('', '/', 'é/', '??/'),
      fc.constantFrom(...patterns),
    );
    const files = fc.sample(fc.array(line, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 40 });
    // Each file has a folder of its own, so that git runs once.
    const paths = files.flatMap((_, at) => names.flatMap((name) => [`包${at}/${name}/f`, `包${at}/é/deep/${name}`]));
    const root = folderWith(empty(paths.join(' ')));
    git(root, 'init', '-q');
    git(root, 'config', 'core.ignoreCase', String(folds));
    for (const [at, lines] of files.entries())
      write(root, { [`包${at}/.gitignore`]: lines.map((each) => each.join('')).join('\n') });
    const byGit = git(root, 'ls-files', '-oz', '--exclude-standard').split('\0');
    expect(await listed(root)).toEqual(byGit.filter((path) => paths.includes(path)).sort());
  });

  test.each([
    ['gen/', '!gen/', 'gen/a.ts gen/deep/b.ts'],
    ['gen/*', '!gen/', 'gen/a.ts gen/deep/b.ts'],
    ['gen/', '!gen/deep/b.ts', 'gen/deep/b.ts'],
    ['gen/', '!**/gen/a.ts', 'gen/a.ts'],
    ['gen/', '!gen/**\nb.ts', 'gen/a.ts'],
    ['*.ts', '!a.ts', 'gen/a.ts'],
    ['', 'gen\n!node_modules/@own/', 'node_modules/@own/i.js'],
    ['', 'gen\n!yarn.lock', 'yarn.lock'],
  ])('with %j in .gitignore, %j re-includes %s', async (ignored, own, expected) => {
    const files = empty(
      'gen/a.ts gen/deep/b.ts yarn.lock node_modules/@own/i.js node_modules/@own/node_modules/j.js node_modules/x/k.js',
    );
    expect(await listed(folderWith({ ...files, '.gitignore': ignored, '.codeatlasignore': own }))).toEqual(
      expected.split(' '),
    );
  });

  test.each([
    ['.cmsignore', '\uFEFFa.ts\r\n\r\nb.ts \r\n'],
    ['.codeatlasignore', Buffer.from('\uFEFFa.ts\r\nb.ts\r\n', 'utf16le')],
    ['.gitignore', '\uFEFFa.ts\r\nb.ts'],
  ])('%s is read as Windows saves it', async (name, content) => {
    expect(await listed(folderWith({ ...empty('a.ts b.ts c.ts'), [name]: content }))).toEqual(['c.ts']);
  });

  test('nothing re-includes a secret file', async () => {
    const root = folderWith({
      ...empty('.env .env.local .env.example tls/a.key secrets.py'),
      '.codeatlasignore': '!*\n!.env',
    });
    expect(await listed(root)).toEqual([
      '.env.example',
      '.env.local: secret file',
      '.env: secret file',
      'secrets.py',
      'tls/a.key: secret file',
    ]);
  });

  test('a submodule is part of the checkout, and other checkouts inside it are not', async () => {
    const root = checkoutWith({ 'a.ts': '', '.gitignore': 'lib.ts' });
    git(root, 'submodule', '-q', 'add', checkoutWith({ 'lib.ts': '', '.gitignore': 'out.ts' }), 'sub');
    write(root, empty('sub/out.ts'));
    git(root, 'worktree', 'add', '-q', 'trees/fix');
    expect(await listed(root)).toEqual([
      'a.ts',
      'sub/lib.ts',
      'trees/fix: a separate git checkout; index it by itself',
    ]);
  });
});

describe('codeatlas.yaml', () => {
  const files = empty('package.json data.json src/a.ts src/a.test.ts src/gen/b.ts docs/x.md docs/package.json');
  test.each([
    ['include: [src]\nexclude: ["*.test.ts", ./src/gen/]', 'package.json src/a.ts'],
    ['\uFEFFinclude:\r\n  - "**/*.{md,txt}"\r\n', 'docs/package.json docs/x.md package.json'],
    ['exclude: [src/**, docs]', 'data.json package.json'],
    ['# nothing yet\n', Object.keys(files).sort().join(' ')],
  ])('%j narrows the scope', async (settings, expected) => {
    expect(await listed(folderWith({ ...files, 'codeatlas.yaml': settings }))).toEqual(expected.split(' '));
  });

  test.each(['include: src', 'exclude: [docs, .github]'])('%j keeps what says who owns the code', async (settings) => {
    const all = empty('.github/CODEOWNERS .github/ci.yml docs/CODEOWNERS docs/package.json docs/x.md src/a.ts');
    const expected = ['.github/CODEOWNERS', 'docs/CODEOWNERS', 'src/a.ts'];
    expect(await listed(folderWith({ ...all, 'codeatlas.yaml': settings }))).toEqual(expected);
  });

  test.each([
    ['include: [src]\nexlude: [a]', 'codeatlas.yaml:2: unknown key "exlude"; the keys are include, exclude, models,'],
    ['\ninclude: 5', 'codeatlas.yaml:2: include must be text, or a list of texts'],
    ['include: src, lib', 'codeatlas.yaml:1: an entry of include holds a comma and a space'],
    ['exclude:\n  - a\n  - ../b', 'codeatlas.yaml:3: an entry of exclude must stay inside the repository'],
    ['exclude:\n  - *.md', /^codeatlas.yaml:2: .*put quotes around a glob that starts with "\*"$/],
    ['ranking:\n  recent: 1', /^codeatlas.yaml:2: ranking takes weights/],
    ['models: claude', 'codeatlas.yaml:1: models must be on or off'],
    ['include: [a]\ninclude: [b]', 'codeatlas.yaml:2: Map keys must be unique'],
    ['- src', 'codeatlas.yaml:1: the file must hold the keys include, exclude, models,'],
  ])('%j is refused with its line', async (settings, message) => {
    await expect(listed(folderWith({ 'codeatlas.yaml': settings }))).rejects.toThrow(message);
  });
});

test.runIf(process.platform === 'linux')('files that cannot be indexed are listed with the reason', async () => {
  const root = folderWith({
    'a::b.ts': '',
    'huge.json': Buffer.alloc(2 ** 20 + 1),
    '...': '',
    'new\nline': '',
    '.gitignore': 'x',
  });
  symlinkSync(folderWith({ 'outside.ts': '' }), join(root, 'link'));
  execFileSync('mkfifo', [join(root, 'pipe.ts')]);
  writeFileSync(Buffer.from(join(root, 'café.ts'), 'latin1'), '');
  expect(await listed(root)).toEqual([
    '...',
    expect.stringMatching(/^a::b.ts: its path holds "::"/),
    'caf\uFFFD.ts: its name is not valid UTF-8',
    'huge.json: larger than 1 MB',
    'link: a symbolic link, which is never followed',
    'new\uFFFDline: its path holds a control character',
    'pipe.ts: not a regular file',
  ]);
});

test('a file has no stamp while a second write could leave the same times', () => {
  const now = Date.now();
  const stamp = (time: number) => stampOf({ size: 1, ino: 1, mtimeMs: time, ctimeMs: time } as Stats, now);
  const wholeSecond = Math.floor(now / 1000) * 1000;
  expect([stamp(now - 3.5), stamp(wholeSecond - 1000)]).toEqual([UNSETTLED, UNSETTLED]);
  expect([stamp(now - 100.5), stamp(wholeSecond - 4000), stamp(now + 1e7)]).not.toContain(UNSETTLED);
});

function watched(root: string) {
  const tree = new WorkingTree(root, new TreeWatcher(root, true, async () => {}));
  onTestFinished(() => tree.close());
  return tree;
}

/** Waits out recent stamps, after which only events can tell of a change. */
async function settle(tree: WorkingTree) {
  await setTimeout(30);
  return tree.snapshot();
}

/** Each snapshot is a new process's, which has only what the one before it stored. */
function revisited(root: string) {
  const texts = new Map();
  const derived = {
    get: async (name) => texts.get(name),
    put: vi.fn(async (name, text) => void texts.set(name, text)),
  };
  return { snapshot: () => new WorkingTree(root, undefined, derived).snapshot(), derived };
}

describe.each([watched, revisited])('a $name tree', (open) => {
  test('equals a fresh scan straight after any changes', async () => {
    const folder = fc.constantFrom('a', 'b', 'a/a', 'b/c/d');
    const step = fc.tuple(fc.constantFrom('write', 'write', 'remove', 'move', 'mkdir', 'ignore'), folder, folder);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(step, { maxLength: 3 }), { minLength: 4, maxLength: 6 }), async (rounds) => {
        const root = folderWith(empty('a/a/f.ts b/g.ts'));
        const tree = open(root);
        for (const [round, steps] of rounds.entries()) {
          await settle(tree);
          for (const [kind, one, other] of steps) {
            if (kind === 'write') write(root, { [`${one}/${round}.ts`]: '' });
            if (kind === 'remove') rmSync(join(root, one), { recursive: true, force: true });
            if (kind === 'mkdir') mkdirSync(join(root, one), { recursive: true });
            if (kind === 'ignore') write(root, { [round % 2 ? '.gitignore' : 'a/.codeatlasignore']: one });
            try {
              if (kind === 'move') renameSync(join(root, one), join(root, other));
            } catch {
              // Not every pair of folders allows it.
            }
          }
          expect(await listed(tree)).toEqual(await listed(root));
        }
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test('counts the source outside a sparse checkout as skipped', async () => {
    const root = checkoutWith(empty('in/a.ts out/b.ts out/notes.md out/node_modules/c.js'));
    const tree = open(root);
    const sparse = ['in/a.ts', 'out/b.ts: outside the sparse checkout'];
    git(root, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'in');
    await settle(tree);
    expect(await listed(tree)).toEqual(sparse);
    write(root, empty('out/b.ts'));
    await settle(tree);
    expect(await listed(tree)).toEqual(['in/a.ts', 'out/b.ts']);
    rmSync(join(root, 'out/b.ts'));
    expect(await listed(tree)).toEqual(sparse);
    git(root, 'sparse-checkout', 'disable');
    expect(await listed(tree)).toEqual(['in/a.ts', 'out/b.ts', 'out/notes.md']);
  });

  test("follows what changes only in git's own folder", async () => {
    const root = checkoutWith({ '.gitignore': 'forced.ts', 'forced.ts': '' });
    write(root, empty('local.ts'));
    const tree = open(root);
    await settle(tree);
    write(root, { '.git/info/exclude': 'local.ts' });
    expect(await listed(tree)).toEqual([]);
    await settle(tree);
    git(root, 'add', '-f', 'forced.ts');
    expect(await listed(tree)).toEqual(['forced.ts']);
    await settle(tree);
    commit(root);
    expect((await tree.snapshot()).revision).toBe(git(root, 'rev-parse', 'HEAD'));
  });
});

describe.runIf(process.platform === 'linux')('a revisited tree', () => {
  test('is not listed again while no entry comes or goes, and still shows edits', async () => {
    const root = checkoutWith(empty('a/b.ts'));
    const tree = revisited(root);
    const { files } = await settle(tree);
    write(root, { 'a/b.ts': 'edited' });
    expect((await settle(tree)).files.get('a/b.ts').stamp).not.toBe(files.get('a/b.ts').stamp);
    expect(tree.derived.put).toHaveBeenCalledOnce();
  });

  test("follows a file that git's settings include", async () => {
    const [root, user] = [checkoutWith(empty('a.ts')), folderWith({ excludes: 'local.ts' })];
    git(root, 'config', 'include.path', join(user, 'more'));
    write(root, empty('local.ts'));
    const tree = revisited(root);
    await settle(tree);
    write(user, { more: `[core]\nexcludesFile = ${join(user, 'excludes')}\n` });
    expect(await listed(tree)).toEqual(['a.ts']);
  });
});

describe('a watched tree', () => {
  test.runIf(process.platform === 'linux')('is not scanned again while nothing changes', async () => {
    const tree = watched(checkoutWith(empty('a/b.ts')));
    expect(await settle(tree)).toBe(await tree.snapshot());
  });

  test('sees a change whose event the kernel dropped', async () => {
    const root = folderWith(empty('busy/a.log busy/b.log quiet/a.ts'));
    const tree = watched(root);
    await settle(tree);
    for (let count = 0; count < 17_000; count++)
      writeFileSync(join(root, `busy/${count % 2 ? 'a' : 'b'}.log`), 'x', { flag: 'a' });
    write(root, empty('quiet/b.ts'));
    expect(await listed(tree)).toEqual(['quiet/a.ts', 'quiet/b.ts']);
  });
});

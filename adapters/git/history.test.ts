import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoted } from '../../contracts/git-names.ts';
import { historyOfLines } from './lines.ts';
import { formatCommits, readCommits } from './log.ts';
import { gitOutput } from './run.ts';
import { folderWith, git, write } from './testing/folders.ts';

const pick = fc.constantFrom;
const SEED = { seed: 5 };
const wordsOf = (...pieces) => fc.array(pick(...pieces), { minLength: 1, maxLength: 3 }).map((each) => each.join(''));
/** What git quotes, and what looks like a part of its output. */
const names = wordsOf('A', 'R100', ' ', '"', '\\', '\t', '\n', '\r', '\x07', '\x1b', 'é', '\u2028', 'filename b', '*');
const subjects = wordsOf('', 'M', 'R100', 'é', '%H', `${'0'.repeat(40)} 1 1 1`, '\u2028filename b', '\rfilename c');

/** A checkout with these commits. A change is `{ path, text }`, and removes the file when it has no text. */
function historyWith(commits) {
  const root = folderWith();
  git(root, 'init', '-q', '-b', 'main');
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const step = ({ path, text }) =>
    text === undefined ? `D ${quoted(path)}\n` : `M 644 inline ${quoted(path)}\n${data(text)}`;
  const input = commits.map(
    ({ author = 'A <a@example.com>', time = 1, subject, changes }) =>
      `commit refs/heads/main\ncommitter ${author} ${time} +0000\n${data(subject)}${changes.map(step).join('')}`,
  );
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: input.join('') });
  const read = (command, given) => gitOutput(root, command, {}, given);
  return { root, read, ids: git(root, 'rev-list', '--reverse', 'main').split('\n') };
}

test('any history is read back as it was committed', async () => {
  const drafts = fc.record({
    author: pick('A <a@example.com>', 'é R100 <>', 'M <m m>'),
    time: fc.nat(2 ** 32),
    subject: subjects,
    steps: fc.array(fc.tuple(pick('A', 'M', 'D', '=', 'R'), names), { maxLength: 3 }),
  });
  const files = new Map();
  let made = 0;
  const commits = fc.sample(drafts, { ...SEED, numRuns: 200 }).map(({ steps, ...commit }) => {
    const earlier = [...files.keys()];
    const told = steps.flatMap(([kind, name]) => {
      const from = kind === 'A' ? undefined : earlier.shift();
      const path = kind === 'M' || kind === 'D' ? from : name;
      if ((kind !== 'A' && !from) || (path !== from && files.has(path))) return [];
      const text = files.get(from) ?? `${`${made++}`.padStart(4, 'x').repeat(20)}\n`.repeat(20);
      files.set(from, undefined).set(path, kind === 'D' ? undefined : text + (kind === '=' ? '' : '\n'));
      return [{ kind, path, ...(from && from !== path && { from }) }];
    });
    const touched = told.flatMap(({ from, path }) => (from ? [from, path] : [path]));
    const changes = touched.map((path) => ({ path, text: files.get(path) }));
    for (const [path, text] of files) if (text === undefined) files.delete(path);
    return { ...commit, changes, told };
  });
  const { read, ids } = historyWith(commits);
  const byPath = (changes) => new Map(changes.map((change) => [change.path, change]));

  const found = await readCommits(read, ids, false);
  expect(found.map((commit) => ({ ...commit, changes: byPath(commit.changes) }))).toEqual(
    commits.map(({ author, time, subject, told }, at) => ({
      id: ids[at],
      author,
      time,
      subject,
      changes: byPath(told),
    })),
  );
  expect(new Set(found.flatMap(({ changes }) => changes.map(({ kind }) => kind))).size).toBe(5);
  expect([...(await formatCommits(read, 'main', ids, '%B')).values()]).toEqual(commits.map(({ subject }) => subject));
});

test('each line is blamed on the commit that wrote it, under any name and after any uncommitted edits', async () => {
  const splices = fc.array(fc.tuple(fc.nat(20), fc.nat(2), fc.nat(2)), { minLength: 1, maxLength: 2 });
  const cases = fc.record({
    name: names,
    subject: subjects,
    edits: fc.tuple(splices, splices, splices),
    range: fc.tuple(fc.nat(8), fc.nat(8)),
  });
  const files = fc.sample(cases, { ...SEED, numRuns: 25 }).map(({ name, edits, ...rest }, index) => {
    let made = 0;
    const written = (count, version) => Array.from({ length: count }, () => ({ version, text: `@@ -${made++} +1 @@` }));
    const versions = [written(20, 0)];
    for (const edit of edits) {
      const lines = [...versions.at(-1)];
      for (const [at, removed, added] of edit) lines.splice(at, removed, ...written(added, versions.length));
      versions.push(lines);
    }
    return { ...rest, path: `${index}${name}`, versions };
  });
  const textOf = (lines) => lines.map(({ text }) => `${text}\n`).join('');
  const { root, read, ids } = historyWith(
    files.flatMap(({ path, subject, versions }) =>
      versions.slice(0, -1).map((lines) => ({ subject, changes: [{ path, text: textOf(lines) }] })),
    ),
  );
  git(root, 'reset', '-q', '--hard');

  for (const [index, { path, versions, range }] of files.entries()) {
    const lines = versions.at(-1);
    write(root, { [path]: textOf(lines) });
    const [start, end] = [1 + range[0], Math.max(1 + range[0], lines.length - range[1])];
    const { blame } = await historyOfLines(read, 'main', { path, start, end, ignored: [] }, root);
    expect(blame.flatMap((run) => Array(run.end - run.start + 1).fill(run.origin))).toEqual(
      lines
        .slice(start - 1, end)
        .map(({ version }) => (version < 3 ? { commit: ids[3 * index + version], path } : undefined)),
    );
  }
});

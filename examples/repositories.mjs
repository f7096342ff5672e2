import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HISTORY } from './history.mjs';

const DAY_MILLISECONDS = 86_400_000;
const SOURCES = join(import.meta.dirname, 'larder');

/** Makes a git repository of each example in `folder`, and gives their folders by name. One that exists is kept. */
export function makeRepositories(folder) {
  mkdirSync(folder, { recursive: true });
  return Object.fromEntries(
    Object.keys(HISTORY).map((name) => {
      const root = join(folder, name);
      if (!existsSync(root)) {
        // An interrupted run must leave nothing that the next one would keep.
        const draft = join(folder, `.${name}.draft`);
        rmSync(draft, { recursive: true, force: true });
        replay(name, draft);
        renameSync(draft, root);
      }
      return [name, root];
    }),
  );
}

function replay(name, root) {
  const commits = HISTORY[name];
  cpSync(join(SOURCES, name), root, { recursive: true });
  git(root, ['init', '--quiet', '--template=', '--initial-branch=main']);
  for (const { edits = {} } of commits.toReversed()) {
    for (const [path, [before, after]] of Object.entries(edits)) replaceIn(join(root, path), after, before);
  }
  commits.forEach(({ team, daysAgo, subject, edits = {} }, index) => {
    for (const [path, [before, after]] of Object.entries(edits)) replaceIn(join(root, path), before, after);
    const later = commits.slice(index + 1).flatMap(({ adds = [] }) => adds.map((path) => `:(exclude,literal)${path}`));
    git(root, ['add', '--force', '--', '.', ...later]);
    const signature = {
      NAME: `${team[0].toUpperCase()}${team.slice(1)} team`,
      EMAIL: `${team}@larder.example`,
      DATE: new Date(Date.now() - daysAgo * DAY_MILLISECONDS).toISOString(),
    };
    const env = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(signature).map(([field, value]) => [`GIT_${role}_${field}`, value]),
    );
    git(root, ['commit', '--quiet', '--message', subject], Object.fromEntries(env));
  });
}

function replaceIn(path, from, to) {
  const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  if (!text.includes(from)) throw new Error(`${path} lacks ${JSON.stringify(from)}, which history.mjs edits.`);
  writeFileSync(
    path,
    text.replace(from, () => to),
  );
}

/** The user's hooks and signing key have no business with these commits. */
function git(root, words, env = {}) {
  const settings = ['-c', 'core.hooksPath=', '-c', 'commit.gpgSign=false', '-c', 'core.safecrlf=false'];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  execFileSync('git', [...settings, ...words], { cwd: root, env: { ...Object.fromEntries(inherited), ...env } });
}

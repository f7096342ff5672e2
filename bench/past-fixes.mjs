// Picks bug fixes from a repository's history by a fixed rule, and describes each without giving its place away.
import { execFileSync } from 'node:child_process';
import { parse } from 'node:path/posix';

const MOST_PRODUCT_FILES = 3;
const MOST_FILES = 10;
const SOURCE = /\.(?:py|[cm]?[jt]sx?|html|s?css)$/;
const TEST = /(?:^|[/._-])(?:tests?|spec|e2e)[/._-]|__tests__|_smoke_tests/;
const NOT_PRODUCT = /(?:^|\/)(?:docs?|examples?|benchmarks?|dist|scripts|tools|\.github)\/|^templates\//;
const PREFIX = /^fix(?:e[sd])?\b(?:\([^)]*\))?!?(?: #\d+)?:?\s*/i;
const REFERENCE = /\(#\d+\)|^(?:fixes|closes|resolves)\b.*$|^[\w-]+-by: .*$|https?:\/\/\S+/gim;
const FILE_NAME = /[\w@./[\]-]*\w\.(?:py|[cm]?[jt]sx?|html|s?css)\b|[\w@.-]+(?:\/[\w.-]+){2,}/g;

/** The newest commits on the first-parent line whose subject starts with "fix", and that change a few source files. */
export function* pastFixes(folder, from) {
  const git = (...words) => execFileSync('git', words, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  for (const entry of git('log', '-z', '--first-parent', '--no-merges', '-3000', '--format=%H %B', from).split('\0')) {
    const [commit, message] = [entry.slice(0, 9), entry.slice(41)];
    if (!PREFIX.test(message)) continue;
    const changed = git('diff', '--name-only', '--no-renames', '--diff-filter=MD', `${commit}^`, commit).split('\n');
    const right = changed.filter(isProduct);
    if (right.length === 0 || right.length > MOST_PRODUCT_FILES || changed.length - 1 > MOST_FILES) continue;
    const tests = changed.filter((path) => SOURCE.test(path) && TEST.test(path));
    yield { commit, right, tests, description: describe(message, right) };
  }
}

export function isProduct(path) {
  return SOURCE.test(path) && !TEST.test(path) && !NOT_PRODUCT.test(path);
}

/** Without the scope, paths and file names, and without identifiers that spell the name of a fixed file. */
function describe(message, paths) {
  const letters = (name) => name.replace(/[-_]/g, '').toLowerCase();
  const names = paths
    .map(parse)
    .map(({ dir, name }) => letters(/^(?:index|__init__)$/.test(name) ? parse(dir).name : name));
  return message
    .replace(PREFIX, '')
    .replace(REFERENCE, '')
    .replace(FILE_NAME, '')
    .replace(/[\w-]+/g, (word) => (/[a-z][A-Z]|_/.test(word) && names.includes(letters(word)) ? '' : word))
    .replace(/(?<!`)``(?!`)/g, '')
    .trim();
}

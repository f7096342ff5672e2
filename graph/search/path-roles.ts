import { termsOf } from '../../contracts/search-terms.ts';

const TEST_NAME = /(?:^|\/)(?:test_[^/]*|tests?)\.\w+$|[._-](?:test|spec)(?:-d)?\.\w+$/;
// A Python package called `test` inside another, such as `django/test/`, is a library for its users' tests.
const TEST_FOLDER = /(?:^|\/)(?:tests|__tests?__|__mocks__|specs?|e2e|testdata)\/|^test\/|\/test\/(?!.*\.pyi?$)/;
const TEST_PATH = new RegExp(String.raw`${TEST_NAME.source}|${TEST_FOLDER.source}|(?:^|/)conftest\.py$`);
/** Python's runners find tests by name alone, while those of JavaScript also take whole folders. */
const TEST_HELPER = /\.pyi?$|(?:^|\/)(?:_*fixtures?_*|__mocks__|testdata)\//;

/** Tests, and the files that only serve them. */
export function isTestPath(path: string): boolean {
  return TEST_PATH.test(path);
}

/** A file to hand to a test runner. */
export function isRunnableTest(path: string): boolean {
  return TEST_NAME.test(path) || (TEST_FOLDER.test(path) && !TEST_HELPER.test(path));
}

/** A kind of file that is seldom the first place to look. */
export interface PathRole {
  description: string;
  pattern: RegExp;
  /** What its score is multiplied by. */
  weight: number;
  /** A query with one of these terms is after such files, and leaves their score alone. */
  askedBy: readonly string[];
}

const ROLES: readonly PathRole[] = [
  { description: 'a test', pattern: TEST_PATH, weight: 0.4, askedBy: termsOf('test spec') },
  {
    description: 'an example or benchmark',
    pattern: /(?:^|\/)_?(?:examples?|samples?|demos?|bench(?:marks?)?|fixtures|docs?_src)\//,
    weight: 0.5,
    askedBy: termsOf('example sample demo benchmark fixture'),
  },
  {
    description: 'old or borrowed code',
    pattern: /(?:^|\/)_?(?:legacy|deprecated|compat|vendor(?:ed)?|third[_-]party)\//,
    weight: 0.6,
    askedBy: termsOf('legacy deprecated compat compatibility vendor'),
  },
  {
    description: 'documentation',
    pattern: /\.(?:mdx?|rst|txt|adoc|pot?)$/i,
    weight: 0.6,
    askedBy: termsOf('docs documentation readme guide changelog'),
  },
  { description: 'only declarations', pattern: /\.(?:d\.[cm]?ts|pyi)$/, weight: 0.7, askedBy: termsOf('type stub') },
  {
    description: 'an internal module',
    pattern: /(?:^|\/)(?:_(?!_)|internal\/)/,
    weight: 0.8,
    askedBy: termsOf('internal'),
  },
];

export function roleOf(path: string): PathRole | undefined {
  return ROLES.find((role) => role.pattern.test(path));
}

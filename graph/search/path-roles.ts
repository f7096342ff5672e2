import { termsOf } from '../../contracts/search-terms.ts';
import type { LanguageTraits } from '../../languages/language.ts';
import { isDeclarationFile, traitsOf } from '../../languages/registry.ts';

const TEST_NAME = /(?:^|\/)(?:test_[^/]*|tests?)\.\w+$|[._-](?:test|spec)(?:-d)?\.\w+$/;
const TEST_FOLDER = /(?:^|\/)(?:tests|__tests?__|__mocks__|specs?|e2e|testdata)\/|^test\//;
/** A program's own `test` command. */
const COMMAND = /(?:^|\/)(?:commands?|cmd)\/test\.\w+$/;
/** In a folder of tests, these serve the others, unless they are named as tests. */
const SUPPORT_FOLDER =
  /(?:^|\/)(?:_*fixtures?_*|__mocks__|testdata)\/|(?:^|\/)_*(?:tests?|specs?|e2e)_*\/(?:.*\/)?(?:support|helpers?|mocks?|stubs|resources|assets|fuzz(?:ing)?|_utils?)\//;
const SUPPORT_NAME =
  /(?:^|\/)(?:_*(?:helpers?|setup|teardown|common|mocks?|fixtures?|runner|run-tests)|(?:mock|benchmark)-[^/]*|[^/]*_fuzz_[^/]*)\.\w+$/;
const DATA = /\.(?:html?|css|mdx?|rst|txt|json|ya?ml|toml|xml|snap|proto|\w+proj)$/i;

/** Tests, and the files that only serve them. */
export function isTestPath(path: string): boolean {
  const language = traitsOf(path);
  return isNamedAsTest(path, language) || isInTestFolder(path, language) || Boolean(language?.testSupport?.test(path));
}

/** A file to hand to a test runner. */
export function isRunnableTest(path: string): boolean {
  const language = traitsOf(path);
  if (DATA.test(path) || language?.testHelper?.test(path)) return false;
  if (isNamedAsTest(path, language)) return true;
  if (language?.findsTestsByName || language?.testSupport?.test(path)) return false;
  return isInTestFolder(path, language) && !SUPPORT_FOLDER.test(path) && !SUPPORT_NAME.test(path);
}

export function isNamedAsTest(path: string, language: LanguageTraits | undefined = traitsOf(path)): boolean {
  if (!TEST_NAME.test(path) && !language?.testFile?.test(path)) return false;
  return !(COMMAND.test(path) || language?.testNamesake?.test(path)) || isInTestFolder(path, language);
}

function isInTestFolder(path: string, language: LanguageTraits | undefined): boolean {
  const telling = withoutPackageFolders(path, language);
  return TEST_FOLDER.test(telling) || (!language?.hasTestLibraries && telling.includes('/test/'));
}

function withoutPackageFolders(path: string, language: LanguageTraits | undefined): string {
  return language?.packageFolders ? path.replace(language.packageFolders, '') : path;
}

/** A kind of file that is seldom the first place to look. */
export interface PathRole {
  description: string;
  pattern: Pick<RegExp, 'test'>;
  /** What its score is multiplied by. */
  weight: number;
  /** A query with one of these terms is after such files, and leaves their score alone. */
  askedBy: readonly string[];
}

export const TEST_WEIGHT = 0.4;

const ROLES: readonly PathRole[] = [
  { description: 'a test', pattern: { test: isTestPath }, weight: TEST_WEIGHT, askedBy: termsOf('test spec') },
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
  {
    description: 'only declarations',
    pattern: { test: isDeclarationFile },
    weight: 0.7,
    askedBy: termsOf('type stub'),
  },
  {
    description: 'an internal module',
    pattern: /(?:^|\/)(?:_(?!_)|internal\/)/,
    weight: 0.8,
    askedBy: termsOf('internal'),
  },
];

export function roleOf(path: string): PathRole | undefined {
  const telling = withoutPackageFolders(path, traitsOf(path));
  return ROLES.find((role) => role.pattern.test(telling));
}

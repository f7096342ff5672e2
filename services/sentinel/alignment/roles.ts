import { isBuilt } from '../../../graph/file-kinds.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';

export type Role = 'code' | 'tests' | 'docs' | 'ci' | 'dependencies' | 'generated';

const CI =
  /^(?:\.github\/(?!.*\.md$)|\.circleci\/|\.buildkite\/|\.?ci\/)|(?:^|\/)(?:\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|\.?appveyor\.yml|Jenkinsfile|\.?codecov\.yml|renovate\.json5?)$/;
const LOCKFILE = /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lockb?)$/;
const MANIFEST =
  /(?:^|\/)(?:package\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|Pipfile|go\.mod|Cargo\.toml|Gemfile|\.pre-commit-config\.yaml|(?:requirements|constraints)[^/]*\.(?:txt|in)|requirements\/[^/]+\.(?:txt|in))$/;
const CHANGELOG =
  /(?:^|\/)(?:change(?:s|log)|history|news|release[-_]?notes|contributors|authors)(?:\.(?:mdx?|rst|txt)|)$|(?:^|\/)(?:\.changeset|changes|changelog\.d|newsfragments)\//i;
const TEST_PROJECT = /^playgrounds?\/[^/]+\/|(?:^|\/)__fixtures__\//;
const DOCS = /\.(?:mdx?|rst|txt|adoc)$|^docs?\//i;

export function roleOf(path: string): Role {
  if (CI.test(path)) return 'ci';
  if (isBuilt(path)) return 'generated';
  if (isTestPath(path) || TEST_PROJECT.test(path)) return 'tests';
  if (isLockfile(path) || MANIFEST.test(path)) return 'dependencies';
  return isChangelog(path) || DOCS.test(path) ? 'docs' : 'code';
}

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path);
}

/** Any change may add an entry. */
export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path) && !/\.(?:[cm]?[jt]sx?|py)$/.test(path);
}

import type { FileRole } from '../../contracts/features.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { languageOfManifest, traitsOf } from '../../languages/registry.ts';
import { isSourceFile } from '../answers/blind-spots.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { groupBy } from '../collections.ts';
import { isTestPath } from '../search/path-roles.ts';
import { type FileTree, folderOf, hasContent, isWithin } from '../tree.ts';
import { vendoredIn } from './vendored.ts';

type Scope = Pick<Context, 'graph' | 'tree'>;

export type FilesByRole = ReadonlyMap<FileRole, readonly FileRecord[]>;

const PROSE = /\.(?:mdx?|rst|txt|adoc)$/i;
const MARKUP = /\.(?:html|mdx|ipynb)$/;

/** Wherever they stand. */
const ANYWHERE: readonly [FileRole, RegExp][] = [
  ['vendored', /(?:^|\/)_?(?:vendor(?:ed)?|third[_-]?party|node_modules)\//],
  // Libraries that are copied in to be served as they are.
  ['vendored', /(?:^|\/)(?:static|public|wwwroot)\/(?:.*\/)?(?:libs?|bower_components)\//],
  ['translation', /(?:^|\/)(?:locales?|i18n|l10n|translations)\/(?:.*\/)?[a-z]{2,3}(?:[_-][\w-]+)?[./]|\.pot?$/],
  [
    'generated',
    /(?:^|\/)_*generated_*\/|[._-](?:min|gen|generated|pb|pb2|pb2_grpc)\.\w+$|\/(?:migrations\/\d|versions\/[\da-f]{12}_)[^/]*$/,
  ],
  ['test', /(?:^|\/)(?:__fixtures__|cypress|test[-_]?(?:utils|helpers))\/|\/testing\/.*\.[cm]?[jt]sx?$|\.test-d\./],
  ['example', /\.stories\.\w+$|\w\.(?:Examples?|Samples?)(?:\.[^/]+)?\//],
  ['tooling', /(?:^|\/)\.|(?:^|\/)(?:gulp|grunt|make)file\.\w+$/i],
];

/** At the top of the repository or of a package. Deeper down, `tools/` or `docs/` may well be part of the product. */
const AT_TOP: readonly [FileRole, RegExp][] = [
  ['test', /^(?:[\w-]+[_-])?(?:tests?|testing|fixtures|dtslint)\//],
  ['example', /^_?(?:examples?|samples?|demos?|playgrounds?|sandbox|docs?_src)\//],
  ['docs', /^(?:docs?|documentation|website|www|api-docs)\//],
  ['tooling', /^(?:_?scripts?|tools|tooling|ci|extras|bench(?:marks?)?|perf|load-tests)\/|^setup\.py$/],
  ['generated', /^(?:dist|build)\//],
];

/** Every file by what it is for. A repository of nothing but examples, scripts or tests has those as its product. */
export const filesByRole = remembered(async (scope: Scope): Promise<FilesByRole> => {
  const { tree } = scope;
  const isVendored = await vendoredIn(scope);
  const tops = topsOf(tree);
  const roles = groupBy(tree.files, (file): FileRole => (isVendored(file.path) ? 'vendored' : roleOf(file, tops)));
  for (const standIn of ['example', 'tooling', 'test', 'docs'] as const) {
    const files = roles.get(standIn) ?? [];
    if (roles.has('product') || !files.some(isCode)) continue;
    roles.set('product', files.filter(isCode));
    roles.set(
      standIn,
      files.filter((file) => !isCode(file)),
    );
  }
  return roles;
});

/** The code that the repository exists for, in path order. */
export async function productFiles(scope: Scope): Promise<readonly FileRecord[]> {
  return (await filesByRole(scope)).get('product') ?? [];
}

/** The product's files in a folder, or where there are none, whatever code it holds. */
export async function codeUnder(scope: Scope, folder: string): Promise<string[]> {
  const product = (await productFiles(scope)).filter(({ path }) => isWithin(path, folder));
  return (product.length > 0 ? product : scope.tree.under(folder).filter(isCode)).map(({ path }) => path);
}

/** The folders that hold the manifest of a package. */
export function packageFolders(tree: FileTree): string[] {
  return [...new Set(tree.where(isPackageManifest).map(({ path }) => folderOf(path)))];
}

function isCode(file: FileRecord): boolean {
  return hasContent(file) && isSourceFile(file) && !MARKUP.test(file.path);
}

function isPackageManifest({ path }: FileRecord): boolean {
  return languageOfManifest(path) !== undefined;
}

function topsOf(tree: FileTree): Set<string> {
  return new Set(packageFolders(tree).map((folder) => `${folder}/`));
}

function roleOf(file: FileRecord, tops: ReadonlySet<string>): FileRole {
  const { path } = file;
  if (isTestPath(path)) return 'test';
  for (let start = 0; ;) {
    const rest = path.slice(start);
    const found = (start === 0 || tops.has(path.slice(0, start))) && AT_TOP.find(([, pattern]) => pattern.test(rest));
    if (found) return found[0];
    start = path.indexOf('/', start) + 1;
    if (start === 0) break;
  }
  const found = ANYWHERE.find(([, pattern]) => pattern.test(path));
  if (found) return found[0];
  const { generatedFile, toolingFile } = traitsOf(path) ?? {};
  if (generatedFile?.test(path)) return 'generated';
  if (toolingFile?.test(path)) return 'tooling';
  return isCode(file) ? 'product' : PROSE.test(path) ? 'docs' : 'other';
}

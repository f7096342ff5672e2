import { extensionOf, languageOf, outlinedLanguageFor } from '../languages/registry.ts';

const LARGEST_SOURCE_MEGABYTES = 5;
const LARGEST_TEXT_MEGABYTES = 1;
/** As much as GitHub reads. */
const LARGEST_CODEOWNERS_MEGABYTES = 3;

export const SYMBOLIC_LINK = 'a symbolic link, which is never followed';
export const GARBLED_NAME = 'its name is not valid UTF-8';

const JUNK_FOLDERS = words(`
  node_modules bower_components jspm_packages .yarn .pnpm-store site-packages __pypackages__ .venv .tox .nox .eggs
  __pycache__ .mypy_cache .pytest_cache .ruff_cache .ipynb_checkpoints .nyc_output .next .nuxt .svelte-kit .angular
  .turbo .parcel-cache .cache .gradle .terraform .idea .vs generated-sources generated-test-sources maven-status
  maven-archiver surefire-reports`);
/**
 * A folder that holds one of these is a virtualenv, a conda environment, a cache, a vendored crate or our own home,
 * whatever it is called. Indexing changes the home, so its graph would never be up to date.
 */
export const JUNK_MARKERS = words('pyvenv.cfg conda-meta CACHEDIR.TAG .cargo-checksum.json catalogue.db.lock');
const JUNK_FILES = words(`
  package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum .pnp.cjs .pnp.loader.mjs .DS_Store
  Thumbs.db .coverage .eslintcache`);
/** Nobody looks for these in a code graph, so they are not even listed as skipped. */
const JUNK_EXTENSIONS = words(`
  .lock .lockb .map .tsbuildinfo .log .swp .swo .tmp .orig .rej
  .png .jpg .jpeg .gif .webp .avif .bmp .ico .icns .tif .tiff .svg .psd .heic .woff .woff2 .ttf .otf .eot
  .mp3 .mp4 .m4a .m4s .wav .ogg .flac .aac .webm .mov .avi .mkv .pdf .doc .docx .xls .xlsx .ppt .pptx
  .zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .war .whl .egg .dmg .iso
  .pyc .pyo .pyd .class .o .a .so .dylib .dll .exe .lib .obj .pdb .wasm .node .bin
  .db .db-wal .db-shm .db-journal .sqlite .sqlite3 .sqlite-wal .sqlite-shm .sqlite-journal
  .csv .tsv .parquet .pkl .npy .npz .h5 .onnx .pt .safetensors .po .pot .mo`);

const SECRET_FILE = new RegExp(
  String.raw`(?:^|/)(?:${[
    String.raw`\.env(?:rc|[.-][^/]*)?`,
    String.raw`[^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfvars\.json|tfstate|tfstate\.backup)`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*`,
    String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|dev\.vars)|kubeconfig`,
    String.raw`credentials|\.?(?:credentials|secrets?|client_secret[^/]*|service[-_]?account[^/]*(?=\.json))\.(?:json|ya?ml|toml|ini)`,
    String.raw`\.(?:ssh|aws|gnupg|kube)/.*|\.docker/config\.json`,
  ].join('|')})$`,
  'i',
);

/** Deeper in a tree, `dist` may also be a package of source, so only what a bundler writes counts there. */
const BUILT =
  /^(?:(?:packages|apps)\/[^/]+\/)?dist\/|\/dist\/.*\.(?:[cm]?js|css|d\.[cm]?ts)$|\.(?:[cm]?[jt]s|css)\.map$|(?:^|\/)_*generated_*\/|[._-](?:min|generated|pb2|pb2_grpc)\.\w+$/;

const TEXT_LANGUAGES = new Map(
  Object.entries({
    markdown: '.md .mdx .markdown',
    restructuredtext: '.rst',
    json: '.json .jsonc .json5',
    yaml: '.yaml .yml',
    toml: '.toml',
    ini: '.ini .cfg .conf .properties',
    xml: '.xml',
    html: '.html .htm',
    css: '.css .scss .sass .less',
    zsh: '.zsh',
    sql: '.sql',
    graphql: '.graphql .gql',
    terraform: '.tf',
    go: '.go',
    scala: '.scala',
    swift: '.swift',
  }).flatMap(([language, extensions]) => extensions.split(' ').map((extension) => [extension, language] as const)),
);

/** Dependencies, caches, lockfiles, minified output, media and data: left out unless an ignore file re-includes it. */
export function isJunk(name: string, isFolder: boolean): boolean {
  if (JUNK_FOLDERS.has(name)) return true;
  if (isFolder) return name.endsWith('.egg-info');
  return JUNK_FILES.has(name) || JUNK_EXTENSIONS.has(extensionOf(name)) || /[.-]min\.(?:[cm]?js|css)$|~$/.test(name);
}

/** Whether a file is junk, or lies in a folder that is. */
export function isJunkPath(path: string): boolean {
  return path.split('/').some((name, index, names) => isJunk(name, index < names.length - 1));
}

/** Output of a build, which nobody edits. */
export function isBuilt(path: string): boolean {
  return BUILT.test(path);
}

/** Why a file that no rule leaves out is still not read. */
export function reasonToSkip(path: string, size: number): string | undefined {
  const isSource = languageOf(path) !== undefined;
  if (!isSource && SECRET_FILE.test(path) && !/\.(?:example|sample|template)$/.test(path)) return 'secret file';
  if (path.includes('::')) return 'its path holds "::", which separates a path from a symbol in ids';
  if (/\p{Cc}/u.test(path)) return 'its path holds a control character';
  const textLimit = /(?:^|\/)CODEOWNERS$/.test(path) ? LARGEST_CODEOWNERS_MEGABYTES : LARGEST_TEXT_MEGABYTES;
  const limit = isSource ? LARGEST_SOURCE_MEGABYTES : textLimit;
  return size > limit * 2 ** 20 ? `larger than ${limit} MB` : undefined;
}

export function languageNameOf(path: string, text?: string): string {
  const extension = extensionOf(path);
  return (
    languageOf(path)?.extensions[extension] ??
    outlinedLanguageFor(path, text)?.name ??
    TEXT_LANGUAGES.get(extension) ??
    'text'
  );
}

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

import { batchesOf } from '../../contracts/batches.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileLinks } from '../../contracts/store.ts';
import { linkContacts } from '../contacts/link-contacts.ts';
import { linksOfDocument, mayBeDocument } from '../contacts/documents.ts';
import { decodeFacts } from '../facts/encoding.ts';
import type { Language } from '../language.ts';
import { linkOutlined } from '../outlined/link.ts';
import { folderOf } from '../paths.ts';
import { LANGUAGES, languageOf, outlinedLanguageOf } from '../registry.ts';
import { barrelInputsOf } from './barrels.ts';
import {
  barrelInputKey,
  contentKey,
  fileKey,
  fileNameKey,
  fileScopesKey,
  folderKey,
  scopeFilesKey,
  scopeKey,
  wildcardsKey,
} from './keys.ts';
import { linkFile } from './link-file.ts';
import { Program, type FactsSource } from './program.ts';
import { enclosingNames, ScopeIndex, scopeNameOf } from './scope-index.ts';
import type { SourceFile } from './source-file.ts';
import { changedKeys, exportKeys } from './surface.ts';
import { FileTree, isManifestOf } from './tree.ts';

export interface FileChange {
  before?: FileRecord;
  after?: FileRecord;
}

export interface RelinkInput extends FactsSource {
  /** Every file of the new generation. */
  files: ReadonlyMap<string, FileRecord>;
  /** On a first index, every file. */
  changes: readonly FileChange[];
  /** The files of the generation before whose links depended on any of these keys. */
  dependents(keys: readonly number[]): Promise<string[]>;
}

/** Files that share one program. Starting anew after so many bounds memory, and never changes a result. */
const WINDOW = 4000;
const BATCH = 100;

/** The links of every file that the changes can affect. The result always equals that of a fresh index. */
export async function* relink(input: RelinkInput): AsyncGenerator<FileLinks[]> {
  const tree = new FileTree(input.files);
  const stale = [...(await stalePaths(input, tree))].filter((path) => tree.hasNode(path)).sort();
  for (const language of LANGUAGES) {
    const paths = stale.filter((path) => languageOf(path) === language);
    for (const window of batchesOf(paths, WINDOW)) {
      const program = new Program(language, await language.loadRules(), tree, input);
      await program.loadWanted(window);
      for (const batch of batchesOf(window, BATCH)) yield await linkBatch(program, batch);
    }
  }
  const others = stale.filter((path) => !languageOf(path)).map((path) => input.files.get(path)!);
  const outlined = others.filter(outlinedLanguageOf);
  if (outlined.length) yield* linkOutlined(outlined, tree, input);
  const documents = others.filter((file) => !outlinedLanguageOf(file) && mayBeDocument(file.path));
  const facts = await input.loadFacts(documents);
  const links = documents.flatMap(({ path }, index) => (facts[index] ? [linksOfDocument(path, facts[index])] : []));
  if (links.length) yield links;
}

async function linkBatch(program: Program, paths: readonly string[]): Promise<FileLinks[]> {
  const linked: FileLinks[] = [];
  for (let pending = paths; pending.length;) {
    pending = pending.filter((path) => {
      const file = program.file(path);
      const links = file ? linkWithContacts(file) : { path, edges: [], unresolved: [], dependencies: [] };
      if (links) linked.push(links);
      return !links;
    });
    if (pending.length) await program.loadWanted();
  }
  return linked;
}

function linkWithContacts(file: SourceFile): FileLinks | undefined {
  const barrelInputs = barrelInputsOf(file);
  const links = barrelInputs && linkFile(file);
  const contacts = links && linkContacts(file);
  if (!contacts) return undefined;
  links.edges.push(...contacts.edges);
  const further = [...contacts.dependencies, ...barrelInputs];
  if (further.length) links.dependencies = [...new Set([...links.dependencies, ...further])];
  return links;
}

async function stalePaths(input: RelinkInput, tree: FileTree): Promise<Set<string>> {
  const { files, changes } = input;
  const stale = new Set(changes.flatMap(({ after }) => (after ? [after.path] : [])));
  if (stale.size === files.size) return stale;

  const redirected = LANGUAGES.filter((language) => changes.some((change) => changesManifest(language, change)));
  if (redirected.length) for (const path of files.keys()) if (redirected.includes(languageOf(path)!)) stale.add(path);

  const keys = new Set([
    ...presenceKeys(changes, tree),
    ...(await surfaceKeys(input, redirected)),
    ...(await scopeKeys(input, redirected)),
    ...changes.flatMap(({ after }) => (after && outlinedLanguageOf(after) ? contentKey(after.path) : [])),
  ]);
  if (!keys.size) return stale;
  const dependents = (changed: number[]): Promise<string[]> => input.dependents(changed.map((key) => key >>> 0));
  const barrels = await dependents([...keys].map(barrelInputKey));
  for (const path of [...barrels, ...(await dependents([...keys, ...barrels.map(wildcardsKey)]))]) stale.add(path);
  return stale;
}

function changesManifest(language: Language, { before, after }: FileChange): boolean {
  const record = before?.manifest === undefined ? after : before;
  return before?.manifest !== after?.manifest && isManifestOf(language, record!);
}

function presenceKeys(changes: readonly FileChange[], tree: FileTree): number[] {
  const presence = (record: FileRecord | undefined): boolean | undefined => record && record.status !== 'skipped';
  const moved = changes.filter(({ before, after }) => presence(before) !== presence(after));
  if (!moved.length) return [];
  const paths = moved.map(({ before, after }) => (before ?? after)!.path);
  const treeBefore = new FileTree(undone(moved, tree.files));
  const keys = paths.flatMap((path) => [fileKey(path), fileNameKey(path), contentKey(path)]);
  for (const path of paths) {
    const differs = (folder: string): boolean => tree.hasFolder(folder) !== treeBefore.hasFolder(folder);
    for (let folder = folderOf(path); differs(folder); folder = folderOf(folder)) keys.push(folderKey(folder));
  }
  return keys;
}

async function surfaceKeys(input: RelinkInput, relinkedAnyway: readonly Language[]): Promise<number[]> {
  const keys: number[] = [];
  // Whoever looked for a file that came or went is relinked by its presence alone.
  const edits = input.changes.filter(({ before, after }) => {
    const language = before && after && before !== after && languageOf(after.path);
    return language && !relinkedAnyway.includes(language) && before.status !== 'skipped' && after.status !== 'skipped';
  });
  for (const batch of batchesOf(edits, BATCH)) {
    const bytes = await input.loadFacts(batch.flatMap(({ before, after }) => [before!, after!]));
    const facts = bytes.map((each) => each && decodeFacts(each));
    for (const [index, { after }] of batch.entries()) {
      const rules = await languageOf(after!.path)!.loadRules();
      for (const key of changedKeys(after!.path, facts[index * 2], facts[index * 2 + 1], rules)) keys.push(key);
    }
  }
  return keys;
}

/** For the files that joined or left a shared scope. */
async function scopeKeys(input: RelinkInput, relinkedAnyway: readonly Language[]): Promise<number[]> {
  const keys: number[] = [];
  const moves = input.changes.filter(({ before, after }) => before?.scopes?.join('\n') !== after?.scopes?.join('\n'));
  for (const language of LANGUAGES) {
    const own = moves.filter(({ before, after }) => languageOf((before ?? after)!.path) === language);
    if (!own.length || relinkedAnyway.includes(language)) continue;
    const rules = await language.loadRules();
    const old = new ScopeIndex(language, rules, undone(own, input.files));
    const current = new ScopeIndex(language, rules, input.files);
    const records = own.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    for (const { path, scopes = [] } of records) {
      keys.push(fileScopesKey(path));
      for (const scope of scopes.map((declared) => scopeNameOf(rules, path, declared))) {
        keys.push(scopeFilesKey(scope));
        for (const name of enclosingNames(scope)) if (old.has(name) !== current.has(name)) keys.push(scopeKey(name));
      }
    }
    // The names of an edited file are compared one by one.
    const whole = own.flatMap(({ before, after }) =>
      before?.scopes && after?.scopes ? [] : before?.scopes ? before : after!,
    );
    for (const [index, bytes] of (await input.loadFacts(whole)).entries()) {
      if (bytes) for (const key of exportKeys(whole[index]!.path, decodeFacts(bytes), rules)) keys.push(key);
    }
  }
  return keys;
}

/** The files as they were before these changes. */
function undone(changes: readonly FileChange[], files: RelinkInput['files']): Map<string, FileRecord> {
  const earlier = new Map(files);
  for (const { before, after } of changes) {
    if (before) earlier.set(before.path, before);
    else earlier.delete(after!.path);
  }
  return earlier;
}

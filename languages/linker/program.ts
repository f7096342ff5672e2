import type { FileRecord } from '../../contracts/repository.ts';
import { decodeFacts } from '../facts/encoding.ts';
import type { Language, LinkRules, ModuleResolver, ModuleTarget } from '../language.ts';
import { languageOf } from '../registry.ts';
import { fileKey, folderKey, scopeKey } from './keys.ts';
import { Memo } from './memo.ts';
import { ScopeIndex } from './scope-index.ts';
import { SourceFile, type Declaration } from './source-file.ts';
import type { FileTree } from './tree.ts';
import { Tag, type Module } from './types.ts';

/** Abandons the current site until `loadWanted` has run. Linking itself never waits, which keeps it fast and pure. */
export const NOT_LOADED = new Error('facts are not loaded yet');

export interface FactsSource {
  /** Nothing for a file that has no facts. */
  loadFacts(files: readonly FileRecord[]): Promise<(Uint8Array | undefined)[]>;
  /** For the standard library's stubs. */
  extractFacts(fileName: string, text: string): Promise<Uint8Array>;
}

/** The files of one language in one generation, loaded as far as linking has needed them. */
export class Program {
  readonly memo = new Memo();
  readonly resolver: ModuleResolver;
  readonly globals: Module;
  readonly scopes: ScopeIndex;
  /** The global types by name, and null for those that the stub lacks. */
  readonly builtins = new Map<string, Declaration | null>();
  /** The files behind any barrel so far, and their paths by each name that a wildcard may take from them. */
  readonly offers = { files: new Set<SourceFile>(), byName: new Map<string, string[]>() };
  private readonly owned = new Map<string, boolean>();
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly stubs = new Map<string, SourceFile>();
  private readonly modules = new Map<string, Module>();
  private readonly wantedFiles = new Set<string>();
  private readonly wantedStubs = new Set<string>();

  constructor(
    private readonly language: Language,
    readonly rules: LinkRules,
    readonly tree: FileTree,
    private readonly source: FactsSource,
  ) {
    this.scopes = new ScopeIndex(language, rules, tree.files);
    this.resolver = rules.modules({
      hasFile: (path) => {
        this.memo.depend(fileKey(path));
        return tree.files.has(path);
      },
      hasFolder: (path) => {
        this.memo.depend(folderKey(path));
        return tree.hasFolder(path);
      },
      hasScope: (name) => {
        this.memo.depend(scopeKey(name));
        return this.scopes.has(name);
      },
      manifests: tree.manifestsOf(language),
    });
    this.globals = this.module({ kind: 'package', name: '', stub: rules.globalStub });
    this.wantedStubs.add(rules.globalStub);
  }

  module(target: ModuleTarget): Module {
    const key = target.kind === 'scope' ? JSON.stringify(target) : Object.values(target).join('\0');
    let module = this.modules.get(key);
    if (!module) {
      module = { tag: Tag.Module, isOpen: false, size: 1, program: this, target, members: [], passedAlong: [] };
      this.modules.set(key, module);
    }
    return module;
  }

  /** Whether a file is in this language, unlike a style sheet or JSON that it imports. */
  owns(path: string): boolean {
    let isOwn = this.owned.get(path);
    if (isOwn === undefined) this.owned.set(path, (isOwn = languageOf(path) === this.language));
    return isOwn;
  }

  /** Nothing for a file without facts. */
  file(path: string): SourceFile | undefined {
    const file = this.files.get(path);
    if (file || this.files.has(path)) return file;
    this.wantedFiles.add(path);
    throw NOT_LOADED;
  }

  /** Asks for all that are missing at once. */
  allFiles(paths: readonly string[]): (SourceFile | undefined)[] {
    for (const path of paths) if (!this.files.has(path)) this.wantedFiles.add(path);
    return paths.map((path) => this.file(path));
  }

  stub(name: string): SourceFile {
    const stub = this.stubs.get(name);
    if (stub) return stub;
    this.wantedStubs.add(name);
    throw NOT_LOADED;
  }

  /** Loads these files, and whatever has been asked for in vain. */
  async loadWanted(paths: readonly string[] = []): Promise<void> {
    const records = [...this.wantedFiles, ...paths].map((path) => this.tree.files.get(path)!);
    const stubs = [...this.wantedStubs];
    this.wantedFiles.clear();
    this.wantedStubs.clear();
    const [fileFacts, ...stubFacts] = await Promise.all([
      records.length ? this.source.loadFacts(records) : [],
      ...stubs.map((name) => this.source.extractFacts(name, this.rules.stubs[name]!)),
    ]);
    records.forEach(({ path }, index) => {
      const bytes = fileFacts[index];
      this.files.set(path, bytes && new SourceFile(this, path, decodeFacts(bytes), false));
    });
    stubs.forEach((name, index) =>
      this.stubs.set(name, new SourceFile(this, name, decodeFacts(stubFacts[index]!), true)),
    );
  }
}

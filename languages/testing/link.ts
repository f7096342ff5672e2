import { createHash } from 'node:crypto';
import { symbolId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileLinks } from '../../contracts/store.ts';
import { readDocument } from '../contacts/documents.ts';
import { relink } from '../linker/relink.ts';
import { LANGUAGES, languageOf, outlinedLanguageFor } from '../registry.ts';

export type Files = Record<string, string>;

const stubs = new Map();
const extractors = new Map();

/** Extracts and links files in memory, and keeps the result up to date as they change. */
export class LinkedFiles {
  readonly links = new Map<string, FileLinks>();
  readonly extractions = new Map<string, Awaited<ReturnType<typeof extract>>>();
  /** The files that the last update linked. */
  relinked: string[] = [];
  private records = new Map<string, FileRecord>();
  private readonly facts = new Map<string, Uint8Array | undefined>();

  /** Makes these the files. */
  async update(files: Files) {
    const before = this.records;
    this.records = new Map();
    for (const [path, text] of Object.entries(files)) {
      const hash = createHash('sha1').update(`${path}\0${text}`).digest('hex');
      this.records.set(path, before.get(path)?.hash === hash ? before.get(path)! : await this.read(path, text, hash));
    }
    const changes = [...new Set([...before.keys(), ...this.records.keys()])]
      .map((path) => ({ before: before.get(path), after: this.records.get(path) }))
      .filter((change) => change.before !== change.after);
    const batches = relink({
      files: this.records,
      changes,
      loadFacts: async (records) => records.map((record) => this.facts.get(record.hash)),
      extractFacts: async (fileName, text) => {
        if (!stubs.has(fileName)) stubs.set(fileName, await extract(fileName, text));
        const { facts, problem } = stubs.get(fileName);
        if (problem) throw new Error(`${fileName}: ${problem}`);
        return facts!;
      },
      dependents: async (keys) =>
        [...this.links.values()]
          .filter((links) => links.dependencies.some((key) => keys.includes(key)))
          .map((links) => links.path),
    });
    this.relinked = [];
    for await (const batch of batches) {
      for (const links of batch) this.links.set(links.path, links);
      this.relinked.push(...batch.map((links) => links.path));
    }
    for (const path of before.keys()) {
      if (this.records.has(path)) continue;
      this.links.delete(path);
      this.extractions.delete(path);
    }
    return this;
  }

  get edges() {
    return [...this.links.values()].flatMap((links) => links.edges);
  }

  get unresolved() {
    return [...this.links.values()].flatMap((links) => links.unresolved);
  }

  get symbols() {
    return [...this.extractions].flatMap(([path, extraction]) =>
      (extraction?.symbols ?? []).map((symbol) => ({ ...symbol, path, id: symbolId(path, symbol.qualifiedName) })),
    );
  }

  /** Sorted `from -> to` lines. */
  edgesOfType(type: string) {
    return this.edges
      .filter((edge) => edge.type === type)
      .map((edge) => `${edge.from} -> ${edge.to}`)
      .sort();
  }

  private async read(path: string, text: string, hash: string): Promise<FileRecord> {
    const fileName = path.slice(path.lastIndexOf('/') + 1);
    const reader = await LANGUAGES.find((language) => language.mayBeManifest(fileName))?.loadManifestReader();
    const extraction = await extract(fileName, text);
    this.extractions.set(path, extraction);
    this.facts.set(hash, extraction ? extraction.facts : await readDocument(text, fileName));
    const manifest = JSON.stringify(reader?.(text, fileName));
    return {
      path,
      hash,
      stamp: hash,
      language: outlinedLanguageFor(path, text)?.name ?? '',
      lineCount: 0,
      status: 'indexed',
      manifest,
      scopes: extraction?.scopes,
    };
  }
}

export function linkFiles(files: Files) {
  return new LinkedFiles().update(files);
}

async function extract(fileName: string, text: string) {
  const language = languageOf(fileName) ?? outlinedLanguageFor(fileName, text);
  if (!extractors.has(language)) extractors.set(language, language?.loadExtractor());
  return (await extractors.get(language))?.(text, fileName);
}

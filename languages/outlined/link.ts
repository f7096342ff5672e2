import { posix } from 'node:path';
import { batchesOf } from '../../contracts/batches.ts';
import { packageId, symbolId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileLinks } from '../../contracts/store.ts';
import { ContactEdges } from '../contacts/edges.ts';
import { contentKey, fileNameKey } from '../linker/keys.ts';
import { LinkCollector } from '../linker/link-collector.ts';
import { listAt } from '../linker/list-at.ts';
import type { FactsSource } from '../linker/program.ts';
import type { FileTree } from '../linker/tree.ts';
import { outlinedLanguageOf } from '../registry.ts';
import type { FileFinder, OutlineFacts } from './language.ts';

const BATCH = 200;

/** An import becomes an edge where its target is certain. Every call stays unresolved. */
export async function* linkOutlined(
  records: readonly FileRecord[],
  tree: FileTree,
  source: FactsSource,
): AsyncGenerator<FileLinks[]> {
  const index = new FileIndex(tree, source);
  for (const batch of batchesOf(records, BATCH)) {
    const facts = await source.loadFacts(batch);
    const linked: FileLinks[] = [];
    for (const [at, record] of batch.entries()) linked.push(await linkFile(record, decode(facts[at]), tree, index));
    yield linked;
  }
}

async function linkFile(record: FileRecord, facts: OutlineFacts, tree: FileTree, index: FileIndex): Promise<FileLinks> {
  const { path } = record;
  const links = new LinkCollector();
  const keys = new Set<number>();
  const resolve = await outlinedLanguageOf(record)!.loadImportResolver();
  const files = index.finder(keys);
  for (const { specifier, form, line } of facts.imports) {
    const target = await resolve({ importer: path, specifier, form, namespace: facts.namespace }, files);
    if (target?.kind === 'package') links.addEdge('IMPORTS', path, packageId(target.name), line, 'exact', specifier);
    else if (target?.kind !== 'file' || !tree.hasNode(target.path))
      links.addUnresolved('import', path, specifier, line);
    else if (target.path !== path) links.addEdge('IMPORTS', path, target.path, line, 'exact', specifier);
  }
  for (const [owner, name, line] of facts.calls) {
    links.addUnresolved('call', owner ? symbolId(path, owner) : path, name, line);
  }
  const contacts = new ContactEdges();
  for (const { from, line, ...finding } of facts.contacts ?? [])
    contacts.add([finding], { from: symbolId(path, from), line }, 'exact');
  const edges = [...links.edges, ...contacts.finish()];
  return { path, edges, unresolved: links.unresolved, dependencies: [...keys].map((key) => key >>> 0) };
}

class FileIndex {
  private readonly byName = new Map<string, string[]>();
  private readonly declared = new Map<string, Promise<string[][]>>();

  constructor(
    private readonly tree: FileTree,
    private readonly source: FactsSource,
  ) {
    for (const path of [...tree.files.keys()].sort()) listAt(this.byName, posix.basename(path)).push(path);
  }

  /** It adds to `keys` whatever its answers depend on. */
  finder(keys: Set<number>): FileFinder {
    const namesakes = (path: string): string[] => {
      keys.add(fileNameKey(path));
      return this.byName.get(posix.basename(path)) ?? [];
    };
    return {
      has: (path) => namesakes(path).includes(path),
      endingIn: (suffix) => namesakes(suffix).filter((path) => `/${path}`.endsWith(`/${suffix}`)),
      declaring: async (fileName, qualifiedName) => {
        keys.add(contentKey(fileName));
        const paths = namesakes(fileName).filter((path) => this.tree.hasNode(path));
        if (!this.declared.has(fileName)) this.declared.set(fileName, this.namesIn(paths));
        const names = await this.declared.get(fileName)!;
        return paths.filter((_, at) => names[at]!.includes(qualifiedName));
      },
    };
  }

  private async namesIn(paths: readonly string[]): Promise<string[][]> {
    const facts = await this.source.loadFacts(paths.map((path) => this.tree.files.get(path)!));
    return facts.map(decode).map(({ namespace, names }) => names.map((name) => `${namespace}.${name}`));
  }
}

/** A file on which the parser failed has no facts. */
function decode(bytes: Uint8Array | undefined): OutlineFacts {
  return bytes ? (JSON.parse(new TextDecoder().decode(bytes)) as OutlineFacts) : { names: [], imports: [], calls: [] };
}

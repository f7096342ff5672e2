import type * as z from 'zod';
import { BUNDLE_LIMITS, type BundleRow, type RowOf } from '../../../contracts/bundles.ts';
import type { Bus } from '../../../contracts/bus.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { importBundle, ImportReport } from '../../../contracts/operations/bundles/import-bundle.ts';
import type { FileRecord, Repository } from '../../../contracts/repository.ts';
import { generationOf, type Store } from '../../../contracts/store.ts';
import { locate } from '../../../graph/answers/locate.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { hashOf } from '../../../graph/file-content.ts';
import { hasContent } from '../../../graph/tree.ts';
import { awaitedNames, carryAccess } from '../former-names.ts';
import { isName, NAME_RULE } from '../remotes/registration.ts';
import { adoptRecords, adoptSummaries } from './adopt.ts';
import { Contents } from './contents.ts';
import { refusal, rowsOf } from './rows.ts';
import { takePiece } from './uploads.ts';
import { writeGraph } from './write-graph.ts';

const FILES_IN_A_READ = 200;

type Input = z.output<typeof importBundle.input>;

interface Context {
  bus: Bus;
  store: Store;
  session: Session;
}

/** Where a bundle went, and which files there have its text. */
interface Destination {
  outcome: ImportReport['outcome'];
  repository: Repository;
  same: FileRecord[];
}

export async function runImport(context: Context, input: Input): Promise<z.output<typeof importBundle.output>> {
  const { records } = context.store;
  if (input.into !== undefined && (input.name !== undefined || input.replace))
    throw new CodeatlasError('invalid_input', 'into imports no graph, so it takes neither name nor replace.');
  return takePiece(records, input, {
    megabytes: BUNDLE_LIMITS.megabytes,
    run: (pieces) => importPieces(context, input, pieces()),
  });
}

async function importPieces(context: Context, input: Input, pieces: AsyncIterable<Buffer>): Promise<ImportReport> {
  const rows = rowsOf(pieces);
  try {
    const { value: header } = await rows.next();
    if (header?.kind !== 'header') throw refusal('it has no header');
    return await importRows(context, input, rows, new Contents(header));
  } finally {
    await rows.return(undefined);
  }
}

async function importRows(
  context: Context,
  input: Input,
  rows: AsyncIterable<BundleRow>,
  contents: Contents,
): Promise<ImportReport> {
  const { records } = context.store;
  const { name, revision, branch, has_source } = contents.header;
  const taken = { summaries: 0, notes: 0, decisions: 0, groups: 0 };
  const report = { revision, branch, has_source, taken, asked_for_records: Boolean(input.records) };
  if (input.check || input.into !== undefined) {
    for await (const row of rows) contents.add(row);
    await contents.finish();
    if (input.check) return { outcome: 'checked', name, ...report, holds: contents.holds };
  }
  const { outcome, repository, same } =
    input.into === undefined
      ? await importGraph(context, input, rows, contents)
      : await matchRepository(context, input.into, contents);
  taken.summaries = await adoptSummaries(records, repository, same, contents);
  if (input.records) Object.assign(taken, await adoptRecords(records, repository, contents.records));
  const matching = outcome === 'adopted' && { matching_files: same.length };
  return { outcome, name: repository.name, ...report, holds: contents.holds, ...matching };
}

async function importGraph(
  { bus, store }: Context,
  input: Input,
  rows: AsyncIterable<BundleRow>,
  contents: Contents,
): Promise<Destination> {
  const { header } = contents;
  if (input.records && !header.has_source)
    throw new CodeatlasError(
      'invalid_input',
      'Records follow their code by its text, which this bundle lacks. Take them with --into CHECKOUT.',
    );
  const repository = repositoryFor(input.name ?? header.name, header);
  const { id } = repository;
  const { earlier, generation } = await store.write(id, async (writer) => {
    const earlier = await replaced(store, repository, input);
    await writeGraph(writer, rows, contents);
    if (earlier?.identity !== repository.identity)
      await carryAccess(store.records, awaitedNames(await store.records.list('lineage'), repository), repository.name);
    const generation = {
      number: ((await generationOf(store, id))?.number ?? 0) + 1,
      revision: header.revision,
      branch: header.branch,
      indexedAt: new Date().toISOString(),
      indexerVersion: header.indexer,
    };
    // At no moment may a graph without source pass for one that has it.
    const isSavedFirst = !earlier || !header.has_source;
    if (isSavedFirst) await store.saveRepository(repository);
    await writer.commit(generation);
    if (!isSavedFirst) await store.saveRepository(repository);
    return { earlier, generation };
  });
  await bus.publish('indexed', { repository, generation, changedPaths: [] });
  return { outcome: earlier ? 'replaced' : 'imported', repository, same: [...contents.files.values()] };
}

/** Its identity is made here and never taken from the bundle, so it shares no cache and no record with a live one. */
function repositoryFor(name: string, { folder, origin, indexed_at, has_source }: RowOf<'header'>): Repository {
  if (!isName(name))
    throw new CodeatlasError('invalid_input', `The graph needs another name; give one with --name. ${NAME_RULE}.`);
  const id = `bundle-${hashOf(name.toLowerCase()).slice(0, 16)}`;
  return {
    id,
    name,
    root: `bundle:/${folder}`,
    isRemote: true,
    identity: `${id}-${origin}`,
    imported: { indexedAt: indexed_at, hasSource: has_source, origin },
  };
}

/** The imported graph whose place it takes. A live one is never replaced. */
async function replaced(store: Store, { name }: Repository, { replace }: Input): Promise<Repository | undefined> {
  const holder = (await store.repositories()).find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (holder && !holder.imported) {
    throw new CodeatlasError(
      'invalid_input',
      `${holder.name} is indexed here, and a bundle never replaces a live graph. Give it the summaries with --into ${holder.name}, or import beside it with --name.`,
    );
  }
  // An import that was killed, or a damaged graph, leaves nothing worth keeping.
  if (holder && !replace && (await generationOf(store, holder.id)))
    throw new CodeatlasError(
      'invalid_input',
      `${holder.name} was imported before. Use --replace, or --name for another name.`,
    );
  return holder;
}

/** By stored text, which is the same whatever line ends a checkout has. */
async function matchRepository(context: Context, into: string, { files, header }: Contents): Promise<Destination> {
  const { repository } = await locate(context, into, context.session);
  if (repository.imported)
    throw new CodeatlasError('invalid_input', `${repository.name} was itself imported. Use --replace to renew it.`);
  const same = await context.store.read(repository.id, async (graph) => {
    const found: FileRecord[] = [];
    const candidates = (await graph.files([...files.keys()])).filter(hasContent);
    for (const batch of batchesOf(candidates, FILES_IN_A_READ)) {
      const texts = await graph.sources(batch.map(({ path }) => path));
      found.push(...batch.filter(({ path }) => hashOf(texts.get(path)!) === files.get(path)!.hash));
    }
    return found;
  });
  // Any two repositories may share a licence or an empty file.
  if (same.length * 10 < files.size || same.length === 0) {
    throw refusal(
      `it is of ${JSON.stringify(header.name)}, and ${repository.name} has only ${same.length} of its ${files.size} files with the same text`,
    );
  }
  return { outcome: 'adopted', repository, same };
}

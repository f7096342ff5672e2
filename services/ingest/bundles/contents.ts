import * as z from 'zod';
import { BUNDLE_LIMITS, type BundleRow, type RecordRow, type RowOf } from '../../../contracts/bundles.ts';
import { EXPORT_USES } from '../../../contracts/exports.ts';
import { KEY_EDGE_TYPES, keyOfId, packageNameOfId, symbolId } from '../../../contracts/graph.ts';
import type { ImportReport } from '../../../contracts/operations/bundles/import-bundle.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { hashOf } from '../../../graph/file-content.ts';
import { publicationsIn } from '../../../languages/publications.ts';
import { refusal } from './rows.ts';

const ORDER: BundleRow['kind'][] = ['header', 'file', 'links', 'group_summary'];
const DEEPEST_SYMBOL = 1000;

// Questions across repositories read these from every graph, so a malformed one would fail them for everybody.
const text = z.string().optional();
const texts = z.array(z.string()).optional();
const exportDetail = z.object({ uses: z.array(z.enum(EXPORT_USES)).min(1) });
const contactDetail = z.array(
  z.object({
    line: z.int(),
    handler: text,
    framework: text,
    fallback: text,
    client: text,
    queue: text,
    folder: text,
    action: text,
    model: text,
    names: texts,
    homes: texts,
  }),
);

/** Holds the rows of one bundle against each other, and keeps what is needed once its graph is written. */
export class Contents {
  readonly files = new Map<string, FileRecord>();
  readonly fileSummaries = new Map<string, NonNullable<RowOf<'file'>['summary']>>();
  readonly groupSummaries: RowOf<'group_summary'>[] = [];
  readonly records: RecordRow[] = [];
  private readonly ids = new Set<string>();
  private readonly linked = new Set<string>();
  private readonly counts = { symbols: 0, edges: 0 };
  private stage = 1;

  constructor(readonly header: RowOf<'header'>) {
    const most = BUNDLE_LIMITS.files;
    if (header.files > most) throw refusal(`it has more than ${most} files`, 'limit_exceeded');
  }

  get holds(): ImportReport['holds'] {
    const summaries = this.fileSummaries.size + this.groupSummaries.length;
    return { files: this.files.size, ...this.counts, summaries, records: this.records.length };
  }

  add(row: BundleRow): void {
    const stage = ORDER.includes(row.kind) ? ORDER.indexOf(row.kind) : ORDER.length;
    if (stage < this.stage || row.kind === 'header') throw refusal('its rows are out of order');
    this.stage = stage;
    if (row.kind === 'file') this.addFile(row);
    else if (row.kind === 'links') this.addLinks(row);
    else if (row.kind === 'group_summary') this.groupSummaries.push(row);
    else if (this.header.has_records) this.records.push(row);
    else throw refusal('it holds records, and says that it has none');
  }

  async finish(): Promise<void> {
    const { files, header } = this;
    if (files.size !== header.files) throw refusal(`it announces ${header.files} files, and has ${files.size}`);
    await publicationsIn(files, header.folder).catch(() => {
      throw refusal('its manifests cannot be read');
    });
  }

  private addFile(row: RowOf<'file'>): void {
    const { path, hash, language, lines, status, reason, manifest, scopes, text, symbols, summary } = row;
    const fault = (problem: string): Error => refusal(`the file ${JSON.stringify(path)} ${problem}`);
    if (this.files.has(path) || this.files.size === this.header.files) throw fault('is one too many');
    if (manifest !== undefined && jsonOf(manifest) === undefined) throw fault('has a manifest that is not JSON');
    this.files.set(path, { path, stamp: hash, hash, language, lineCount: lines, status, reason, manifest, scopes });
    if (status === 'skipped') {
      if (text !== undefined || symbols.length > 0 || summary) throw fault('is skipped, and has content');
      return;
    }
    if (path.includes('::') || !hash) throw fault('cannot have been indexed');
    if ((text !== undefined) !== this.header.has_source) throw fault('does not have source as announced');
    // The hash names what is cached of the text.
    if (text !== undefined && hashOf(text) !== hash) throw fault('does not match its checksum');

    const parents = new Map(symbols.map(({ qualifiedName, parent }) => [qualifiedName, parent]));
    if (parents.size < symbols.length) throw fault('has a symbol twice');
    for (const { qualifiedName, parent, start, end } of symbols) {
      if (start > end) throw fault('has a symbol that ends before it starts');
      for (let above = parent, depth = 0; above !== undefined; above = parents.get(above)) {
        if (!parents.has(above) || ++depth > DEEPEST_SYMBOL) throw fault('has a symbol that lies nowhere in it');
      }
      this.ids.add(symbolId(path, qualifiedName));
    }
    this.ids.add(path);
    this.counts.symbols += symbols.length;
    if (summary) this.fileSummaries.set(path, summary);
  }

  private addLinks({ path, edges, unresolved }: RowOf<'links'>): void {
    const fault = (problem: string): Error => refusal(`the links of ${JSON.stringify(path)} ${problem}`);
    const isOwn = ({ from }: { from: string }): boolean =>
      (!from || from.startsWith('::')) && this.ids.has(path + from);
    if (this.linked.has(path)) throw fault('come twice');
    this.linked.add(path);
    if (!this.files.has(path) || !this.ids.has(path) || !edges.every(isOwn) || !unresolved.every(isOwn))
      throw fault('start at something that it lacks');
    if (new Set(edges.map(({ type, from, to }) => `${type}\0${from}\0${to}`)).size < edges.length)
      throw fault('have an edge twice');
    for (const { type, to, detail = '' } of edges) {
      if (!(KEY_EDGE_TYPES as readonly string[]).includes(type)) {
        if (!this.ids.has(to) && !(type === 'IMPORTS' && packageNameOfId(to)))
          throw fault('end at something that it lacks');
        continue;
      }
      const key = to.includes('::') ? undefined : keyOfId(to);
      if (!key || !(key.type === 'Export' ? exportDetail : contactDetail).safeParse(jsonOf(detail)).success)
        throw fault('have a malformed edge to a key');
    }
    this.counts.edges += edges.length;
  }
}

function jsonOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

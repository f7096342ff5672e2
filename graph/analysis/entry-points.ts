import { ENTRY_KINDS } from '../../contracts/features.ts';
import { pathOfId, symbolId } from '../../contracts/graph.ts';
import { AS_PROGRAM, BY_NAME, type Conventions, type Entry, type Program } from '../../languages/conventions.ts';
import { conventionsOf, traitsOf } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { batchesOf, compareText, groupBy } from '../collections.ts';
import { contactsOfType } from '../contacts/contacts.ts';
import { isDeclaration } from '../contacts/rpcs/model.ts';
import { nodeMap } from '../nodes.ts';
import { fileGraphOf } from './file-graph.ts';
import { kept } from './kept.ts';
import { packagesIn, packagesOf } from './packages.ts';

const FILES_READ_AT_ONCE = 500;

/** By kind, then by place. */
export const entryPointsOf = kept('entry-points', async (context: Context): Promise<Entry[]> => {
  const [{ paths, links }, packages, endpoints, topics] = await Promise.all([
    fileGraphOf(context),
    packagesOf(context),
    contactsOfType(context, 'Endpoint'),
    contactsOfType(context, 'Topic'),
  ]);
  const product = new Set(paths);
  const imported = new Set(links.map(({ to }) => to));
  const served = [...endpoints.contacts, ...topics.contacts]
    .filter((contact) => !isDeclaration(contact))
    .flatMap(({ type, role, name, handler, symbol, lines }): Entry[] => {
      const kind =
        type === 'Endpoint' && role === 'provides' ? 'route' : type === 'Topic' && role === 'consumes' && 'handler';
      return kind ? [{ id: handler ?? symbol, kind, label: name, line: lines[0]! }] : [];
    });
  const found = served.filter(({ id }) => product.has(pathOfId(id)));
  for (const [language, own] of groupBy(paths, traitsOf)) {
    const conventions = await conventionsOf(language);
    found.push(
      ...(conventions.entriesOf?.(packagesIn(language, packages), new Set(own)) ?? []),
      ...(await programs(context, conventions, own, imported)),
    );
  }
  const nodes = await nodeMap(
    context.graph,
    found.map(({ id }) => id),
  );
  const seen = new Set<string>();
  return found
    .map((entry) => {
      // A command may name a function that its module only passes on.
      const node = nodes.get(entry.id);
      return node
        ? { ...entry, line: node.type === 'File' ? entry.line : node.start }
        : { ...entry, id: pathOfId(entry.id) };
    })
    .sort((a, b) => ENTRY_KINDS.indexOf(a.kind) - ENTRY_KINDS.indexOf(b.kind) || inPlaceOrder(a, b))
    .filter(({ id, kind, label }) => {
      const key = kind === 'route' || kind === 'handler' ? `${id} ${label}` : kind === 'export' ? `${id} export` : id;
      return !seen.has(key) && seen.add(key);
    });
});

/** One of each kind and label before a second of any, so that a hundred routes hide no command. */
export function variedFirst(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, ({ kind }) => kind).values()]
    .flatMap((ofKind) =>
      [...groupBy(ofKind, ({ label }) => label).values()].flatMap((alike, place) =>
        alike.map((entry, again) => ({ entry, place: place + again * entries.length })),
      ),
    )
    .sort((a, b) => a.place - b.place)
    .map(({ entry }) => entry);
}

function inPlaceOrder(a: Entry, b: Entry): number {
  const shorter = a.kind === 'export' ? a.label.split('/').length - b.label.split('/').length : 0;
  return shorter || compareText(pathOfId(a.id), pathOfId(b.id)) || a.line - b.line || compareText(a.label, b.label);
}

/** A module that others import may have a block to try it out with, which makes it no way in. */
async function programs(
  { graph }: Context,
  { programIn, programFile }: Conventions,
  paths: readonly string[],
  imported: ReadonlySet<string>,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const candidates = paths.filter((path) => !imported.has(path) || programFile?.test(path));
  for (const batch of batchesOf(candidates, FILES_READ_AT_ONCE)) {
    const sources = await graph.sources(batch);
    for (const path of batch) {
      const source = sources.get(path) ?? '';
      const found = programIn?.(path, source);
      const program = source.startsWith('#!') && (!found || found.label === BY_NAME) ? { label: AS_PROGRAM } : found;
      if (!program) continue;
      const { label, symbol, offset = 0 }: Program = program;
      const line = source.slice(0, offset).split('\n').length;
      entries.push({ id: symbol ? symbolId(path, symbol) : path, kind: 'main', label, line });
    }
  }
  return entries;
}

import { posix } from 'node:path';
import type { FileRecord } from '../../contracts/repository.ts';
import type { AdrStatus } from '../../contracts/rules.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { distinct } from '../collections.ts';
import { settingsOf } from '../repository-settings.ts';
import { isTestPath } from '../search/path-roles.ts';
import { fileNameOf, folderOf, hasContent } from '../tree.ts';
import type { AdrLink, AdrText } from './read.ts';

/** An architecture decision record. */
export interface Adr extends Omit<AdrText, 'links' | 'title'> {
  path: string;
  title: string;
  /** What it states, or `superseded` when an ADR that took effect says so of it. */
  status: AdrStatus;
  supersedes: Succession[];
  supersededBy: Succession[];
  /** Its words about other ADRs that name none, or more than one. */
  unresolved: { text: string; line: number }[];
}

/** A `SUPERSEDES` relation, seen from one end. */
export interface Succession {
  /** Of the other end. */
  path: string;
  isPartial: boolean;
  /** The older one says so itself, or the newer one was accepted. A proposal replaces nothing yet. */
  hasEffect: boolean;
  /** Where it is stated, which may be in either of the two. */
  evidence: { path: string; line: number };
}

/** The file in which adr-tools notes its folder. */
const FOLDER_NOTE = '.adr-dir';
const DOCUMENT = /\.(?:mdx?|markdown|rst|adoc)$/i;
const USUAL_FOLDER = /(?:^|\/)\.?(?:[\w-]+[-_])?(?:adrs?|decisions|decision[-_](?:records?|logs?))\//i;
const USUAL_NAME = /(?:^|[/_-])adr[-_ ]?\d[^/]*$/i;
const NO_RECORD = /^(?:readme|_?index|toc|summary|contributing)\.|^(?:[\w-]*(?:adr|\d)[-_]|_)?template(?:-\w+)*\.\w+$/i;
const NUMBER = /^(?:[a-z-]*?adr[a-z-]*?[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)/i;

/** In path order. At the level `metadata` they have their names alone. */
export const adrsOf = remembered(async (context: Pick<Context, 'graph' | 'tree'>): Promise<Adr[]> => {
  const paths = await candidatesIn(context);
  if (paths.length === 0) return [];
  const [sources, { readAdr }] = await Promise.all([context.graph.sources(paths), import('./read.ts')]);
  const read = paths
    .map((path) => ({ path, ...readAdr(sources.get(path) ?? '') }))
    // A guide or a note may lie among them.
    .filter(({ path, stated }) => stated || /^\d/.test(fileNameOf(path)) || USUAL_NAME.test(path));
  const adrs = read.map(({ path, title, status, stated, date, decision }): Adr => {
    const name = fileNameOf(path).replace(DOCUMENT, '');
    return {
      path,
      status,
      stated,
      date,
      decision,
      title: title || name,
      supersedes: [],
      supersededBy: [],
      unresolved: [],
    };
  });
  for (const [index, { links }] of read.entries()) for (const link of links) connect(adrs[index]!, link, adrs);
  for (const adr of adrs) {
    if (adr.supersededBy.some(({ isPartial, hasEffect }) => hasEffect && !isPartial)) adr.status = 'superseded';
  }
  return adrs;
});

export function isRetired({ status }: Adr): boolean {
  return status === 'superseded' || status === 'deprecated' || status === 'rejected';
}

async function candidatesIn(context: Pick<Context, 'graph' | 'tree'>): Promise<string[]> {
  const { graph, tree } = context;
  const noted = tree.file(FOLDER_NOTE) && (await graph.sources([FOLDER_NOTE])).get(FOLDER_NOTE)?.trim();
  const globs = [...((await settingsOf(context)).settings.adrs ?? []), ...(noted ? [noted] : [])];
  const usual = tree.where(isInUsualPlace);
  const isNamed = globs.length > 0 && (await import('../globs.ts')).matcherOf(globs);
  const named = isNamed ? tree.where(mayBeRecord).filter(({ path }) => isNamed(path)) : [];
  return distinct([...usual, ...named].map(({ path }) => path)).sort();
}

function mayBeRecord(file: FileRecord): boolean {
  return DOCUMENT.test(file.path) && hasContent(file) && !NO_RECORD.test(fileNameOf(file.path));
}

function isInUsualPlace(file: FileRecord): boolean {
  const { path } = file;
  if (!mayBeRecord(file) || !(USUAL_FOLDER.test(path) || USUAL_NAME.test(path))) return false;
  return !isTestPath(`${folderOf(path)}/`) && !/(?:^|\/)(?:[\w-]+-tests|_*fixtures_*|templates?)\/|\{\{/.test(path);
}

function connect(adr: Adr, link: AdrLink, all: readonly Adr[]): void {
  const { text, line, isPartial } = link;
  const others = namedIn(text, adr, all).filter((other) => other !== adr);
  const isBlank = /^\W*(?:n\/?a|none|null|nothing|tbd|)\W*$/i.test(text);
  if (others.length === 0 && !isBlank && !adr.unresolved.some((each) => each.line === line)) {
    adr.unresolved.push({ text, line });
  }
  for (const other of others) {
    const [newer, older] = link.isNewer ? [adr, other] : [other, adr];
    const known = older.supersededBy.findIndex(({ path }) => path === newer.path);
    // The older one's own word counts most.
    if (known >= 0 && (link.isNewer || older.supersededBy[known]!.evidence.path === adr.path)) continue;
    const hasEffect = !link.isNewer || ['accepted', 'superseded', 'deprecated'].includes(newer.status);
    const relation = { isPartial, hasEffect, evidence: { path: adr.path, line } };
    older.supersededBy = [...older.supersededBy.filter((_, at) => at !== known), { path: newer.path, ...relation }];
    newer.supersedes = [
      ...newer.supersedes.filter(({ path }) => path !== older.path),
      { path: older.path, ...relation },
    ];
  }
}

/** By file name where the text has any, since a link's title may hold other numbers. Else by number. */
function namedIn(text: string, from: Adr, all: readonly Adr[]): Adr[] {
  const folder = folderOf(from.path);
  const only = (matches: (adr: Adr) => boolean): Adr[] => {
    const found = all.filter(matches);
    const near = found.filter(({ path }) => folderOf(path) === folder);
    return near.length === 1 ? near : found.length === 1 ? found : [];
  };
  const stemOf = (path: string): string =>
    fileNameOf(path)
      .replace(/\.(?:mdx?|markdown|rst|adoc|html)$/i, '')
      .toLowerCase();
  const words = (text.replaceAll('%20', '\0').match(/[\p{L}\p{N}_./\0-]+/gu) ?? []).map((word) =>
    word.replaceAll('\0', ' ').replace(/[./]+$/, ''),
  );
  const byName = words.flatMap((word) => {
    const linked = all.filter(({ path }) => path === posix.join(folder, word));
    return linked.length > 0 ? linked : only(({ path }) => stemOf(path) === stemOf(word));
  });
  if (byName.length > 0) return distinct(byName);
  const plain = text.replace(/\]\([^)]*\)|https?:\S+|\d{4}-\d\d-\d\d/g, '');
  const numbers = plain.matchAll(/(?:\badrs?[a-z-]*?[-_ #]*|^\W*|(?:,|\band) [[#"']*)(\d{1,5})(?![\d.]\d|\d)/gi);
  return distinct(
    [...numbers].flatMap(([, number]) =>
      only(({ path }) => Number(NUMBER.exec(fileNameOf(path))?.[1]) === Number(number)),
    ),
  );
}

import { CodeatlasError } from '../../../contracts/errors.ts';
import { type AssetContent, type AssetDraft, type AssetKind, PROJECT_FOLDER } from '../../../contracts/library.ts';
import type * as operations from '../../../contracts/operations/library/writing.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { hashOf } from '../../../graph/library/content.ts';
import { contentOf, nameOfPlace } from '../../../graph/library/files.ts';
import { idFrom, type ReadAsset, readAsset, withKeys } from '../../../graph/library/front-matter.ts';
import type { Shelf } from '../../../graph/library/library.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { forbidden } from '../intent/writing.ts';
import { Catalogue } from './catalogue.ts';

const MAX_DRAFTS = 500;
const ORIGIN_AFTER_EDIT = {
  written: 'proposed',
  proposed: 'proposed',
  imported: 'imported',
  registered: 'registered',
  file: 'registered',
} as const;

type Drafted = FoundOf<typeof operations.createAsset>;

interface NewDraft extends Pick<AssetDraft, 'origin' | 'file'> {
  id: string;
  scope: Shelf['scope'];
  content: AssetContent;
  /** Of the files that its text comes from. */
  paths?: string[];
  /** The hash of a draft that it takes the place of. */
  replaces?: string;
}

export function proposeAsset(call: Call, input: InputOf<typeof operations.proposeAsset>): Promise<Drafted> {
  return write(call, input, 'proposed');
}

export function createAsset(call: Call, input: InputOf<typeof operations.createAsset>): Promise<Drafted> {
  return write(call, input, 'written');
}

export async function importAsset(call: Call, input: InputOf<typeof operations.importAsset>): Promise<Drafted> {
  const { path, text, companions = [], scope = 'project' } = input;
  if (text === undefined)
    throw new CodeatlasError(
      'invalid_input',
      'import_asset: text is required, since the server reads no file of yours.',
    );
  const { content, leftOut } = contentOf(text, companions);
  if (leftOut.length > 0)
    throw new CodeatlasError(
      'invalid_input',
      `The companion ${leftOut[0]} is no plain text, a repeat, or past the limit.`,
    );
  const id = input.id ?? read(content.text, path).id ?? idFrom(nameOfPlace(path.replaceAll('\\', '/')));
  if (!id) throw new CodeatlasError('invalid_input', `${path} has no name that gives an id. Name one with id.`);
  const draft = { id, scope, content: renamed(content, input, path), origin: 'imported' } as const;
  return store(await Catalogue.of(call, scope), draft);
}

export async function registerAsset(call: Call, input: InputOf<typeof operations.registerAsset>): Promise<Drafted> {
  const catalogue = await Catalogue.of(call, input.scope);
  const typed = input.file.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
  const files = catalogue.files.filter(({ scope }) => scope === (input.scope ?? scope));
  const meant = files.filter(({ id, path }) => {
    const places = [path, path.replace(/\/skill\.md$/i, '')];
    return id === typed || places.some((place) => typed === place || typed.endsWith(`/${place}`));
  });
  const [file] = meant;
  if (!file)
    throw new CodeatlasError('not_found', `No file in a library folder is named ${JSON.stringify(input.file)}.`);
  if (meant.length > 1)
    throw new CodeatlasError('invalid_input', `Name one by its path: ${meant.map(({ path }) => path).join(', ')}.`);
  if (!file.draft) throw new CodeatlasError('invalid_input', `${file.path} cannot be read: ${file.error}.`);
  const content = renamed(file.draft.content, input, file.path);
  return store(catalogue, { ...file.draft, id: input.id ?? file.id, content, origin: 'registered' });
}

export async function discardDraft(call: Call, input: InputOf<typeof operations.discardDraft>): Promise<Drafted> {
  const catalogue = await Catalogue.of(call, input.scope);
  const draft = catalogue.theDraft(input.id, input.scope, input.hash);
  if (draft.origin === 'file')
    throw new CodeatlasError('invalid_input', `This draft is the file ${draft.file!.path}. Delete that to drop it.`);
  if (draft.author?.kind === 'person' && call.session.actor?.kind !== 'person')
    throw forbidden("Only a person discards a person's draft.");
  await changeDrafts(catalogue, draft, (drafts) => drafts.filter(({ hash }) => hash !== draft.hash));
  return { repository: catalogue.header, asset: catalogue.entryOf(draft) };
}

/** Changes the list, and then deletes the content of those that have left it. */
export async function changeDrafts(
  { call, library }: Catalogue,
  { id, scope }: Pick<NewDraft, 'id' | 'scope'>,
  change: (drafts: AssetDraft[]) => AssetDraft[],
): Promise<void> {
  const { records } = call.store;
  let dropped: AssetDraft[] = [];
  await records.update('asset', library.recordIdOf({ id, scope }), (asset = { id, versions: [], drafts: [] }) => {
    const drafts = change(asset.drafts);
    dropped = asset.drafts.filter((old) => !drafts.some(({ hash }) => hash === old.hash));
    return drafts.length + asset.versions.length > 0 ? { ...asset, drafts } : undefined;
  });
  for (const { hash } of dropped)
    await records.update('asset_content', library.contentIdOf({ id, scope, hash }), () => undefined);
}

async function write(
  call: Call,
  { id, scope = 'project', based_on, body, ...input }: InputOf<typeof operations.createAsset>,
  origin: 'written' | 'proposed',
): Promise<Drafted> {
  const catalogue = await Catalogue.of(call, scope);
  // Nothing of a project may pass into what is shared.
  const isNear = (each: { id: string; scope: string }): boolean =>
    each.id === id && (scope === 'project' || each.scope !== 'project');
  const versions = catalogue.library.versions.filter(isNear);
  const base = based_on
    ? [...versions, ...catalogue.drafts().filter(isNear)].findLast(({ hash }) => hash.startsWith(based_on))
    : versions.at(-1);
  if (based_on && !base)
    throw new CodeatlasError('invalid_input', `${id} has no draft or version with that hash now. Read it again.`);
  const { text, companions } = base ? await catalogue.contentOf(base) : { text: '', companions: [] };
  const { description, requires, conflicts, members } = input;
  const kind = input.kind ?? (members?.length ? 'profile' : (base?.kind ?? 'skill'));
  // An empty list removes its key, which an ordinary skill file may use in another sense.
  const listed = (key: 'requires' | 'conflicts' | 'members', list?: string[]): string[] | undefined =>
    list?.length || base?.[key].length ? list : undefined;
  const keys = {
    name: id,
    kind,
    description,
    requires: listed('requires', requires),
    conflicts: listed('conflicts', conflicts),
    members: listed('members', kind === 'profile' ? members : []),
  };
  // With its kind named, a key that the Library could not use would become a fault.
  const written = withKeys(text, { ...keys, kind: kind === base?.kind ? undefined : kind }, body);
  const isOfDraft = base && !('version' in base);
  return store(catalogue, {
    id,
    scope,
    content: contentOf(written, companions).content,
    // An edit does not make the rest of a stranger's text a person's own.
    origin: isOfDraft && catalogue.entryOf(base).untrusted ? ORIGIN_AFTER_EDIT[base.origin] : origin,
    file: isOfDraft && base.scope === scope ? base.file : undefined,
    paths: base?.scope === 'project' ? base.paths : [],
    replaces: isOfDraft && catalogue.isForPerson ? base.hash : undefined,
  });
}

async function store(catalogue: Catalogue, { id, scope, origin, file, ...given }: NewDraft): Promise<Drafted> {
  const { call, library, repository, header } = catalogue;
  const content = masked(given.content);
  const { summary } = read(content.text, id);
  const hash = hashOf(content);
  const latest = catalogue.latest(id, scope);
  if (latest?.hash === hash) return { repository: header, asset: catalogue.entryOf(latest) };

  // One that has no file is hidden with the folder, whatever its id.
  const paths = scope === 'shared' ? [] : given.paths?.length ? given.paths : [`${PROJECT_FOLDER}/SKILL.md`];
  const sees = (path: string): boolean => call.sightOf(repository!).sees(path);
  if (!paths.every(sees)) throw forbidden(`This token does not see ${paths.find((path) => !sees(path))}.`);
  const author = catalogue.provenanceIn(scope);
  const draft: AssetDraft = { ...summary, hash, bytes: Buffer.byteLength(content.text), origin, author, file, paths };
  const isReplaced = (old: AssetDraft): boolean =>
    old.hash === given.replaces ||
    (old.origin === origin &&
      old.author?.name === author.name &&
      old.author.kind === author.kind &&
      old.paths.every(sees));
  const waiting = library.drafts.filter((each) => each.scope === scope && !(each.id === id && isReplaced(each)));
  if (waiting.length >= MAX_DRAFTS)
    throw new CodeatlasError(
      'limit_exceeded',
      `${MAX_DRAFTS} drafts are waiting. A person must publish or discard some.`,
    );

  await call.store.records.update('asset_content', library.contentIdOf({ id, scope, hash }), () => content);
  await changeDrafts(catalogue, { id, scope }, (drafts) => {
    const kept = drafts.filter((old) => !isReplaced(old));
    // The same text from a second author leaves the first one's draft as it is.
    return kept.some((old) => old.hash === hash) ? kept : [...kept, draft];
  });
  return { repository: header, asset: catalogue.entryOf({ ...draft, id, scope }) };
}

/** Without a new id or kind, the text stays as it is. */
function renamed(content: AssetContent, { id, kind }: { id?: string; kind?: AssetKind }, place: string): AssetContent {
  read(content.text, place);
  return id || kind ? { ...content, text: withKeys(content.text, { name: id, kind }) } : content;
}

function masked({ text, companions }: AssetContent): AssetContent {
  return {
    text: maskSecrets(text, 'SKILL.md'),
    companions: companions.map((each) => ({ path: each.path, text: maskSecrets(each.text, each.path) })),
  };
}

function read(text: string, place: string): ReadAsset {
  try {
    return readAsset(text);
  } catch (error) {
    throw error instanceof CodeatlasError
      ? new CodeatlasError('invalid_input', `${place} is no asset: ${error.message}.`)
      : error;
  }
}

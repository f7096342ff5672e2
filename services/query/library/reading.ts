import { ASSET_SCOPES, pinOf, referenceOf } from '../../../contracts/library.ts';
import type { Page } from '../../../contracts/operations/answer.ts';
import type * as operations from '../../../contracts/operations/library/reading.ts';
import { ENTRY_STATUSES, type Entry } from '../../../contracts/operations/library/shapes.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { compareText } from '../../../graph/collections.ts';
import { composeAssets } from '../../../graph/library/compose.ts';
import { partsOf, tokensIn } from '../../../graph/library/content.ts';
import { readAsset } from '../../../graph/library/front-matter.ts';
import type { Published } from '../../../graph/library/library.ts';
import { Catalogue, type Draft, locate } from './catalogue.ts';

export async function listAssets(
  call: Call,
  input: InputOf<typeof operations.listAssets>,
): Promise<FoundOf<typeof operations.listAssets>> {
  const catalogue = await Catalogue.of(call, input.scope);
  const latest = new Map(catalogue.library.versions.map((each) => [`${each.scope}/${each.id}`, each]));
  const words = input.query?.toLowerCase().split(/\s+/) ?? [];
  // The filter sees no more than the caller does, or it would spell a draft out.
  const entries = [
    ...[...latest.values(), ...catalogue.drafts()].map((each) => catalogue.entryOf(each)),
    ...catalogue.files.flatMap(({ id, scope, path, error }): Entry[] =>
      error ? [{ id, scope, path, error, status: 'unreadable', origin: 'file' }] : [],
    ),
  ]
    .filter((entry) => (['kind', 'scope', 'status'] as const).every((key) => entry[key] === (input[key] ?? entry[key])))
    .filter(({ id, description = '' }) => words.every((word) => `${id} ${description}`.toLowerCase().includes(word)))
    .sort(
      (a, b) =>
        ENTRY_STATUSES.indexOf(a.status) - ENTRY_STATUSES.indexOf(b.status) ||
        ASSET_SCOPES.indexOf(b.scope) - ASSET_SCOPES.indexOf(a.scope) ||
        compareText(a.id, b.id),
    );
  return paged(call, entries, (assets, page) => ({ repository: catalogue.header, assets, page }));
}

export async function getAsset(
  call: Call,
  input: InputOf<typeof operations.getAsset>,
): Promise<FoundOf<typeof operations.getAsset>> {
  const catalogue = await Catalogue.of(call, input.scope);
  const { header: repository, library, isForPerson } = catalogue;
  const asset = meantIn(catalogue, input);
  if (typeof asset === 'string') return { repository, missing: asset };

  const isOfIt = ({ id, scope }: Published | Draft): boolean => id === asset.id && scope === asset.scope;
  const about = {
    repository,
    asset: catalogue.entryOf(asset),
    versions: library.versions
      .filter(isOfIt)
      .map((each) => ({ pin: pinOf(each), publisher: each.publisher }))
      .reverse(),
    drafts: catalogue
      .drafts()
      .filter(({ id }) => id === asset.id)
      .map((each) => catalogue.entryOf(each)),
  };
  const isDraft = !('version' in asset);
  const isOff = library.useOf(asset.id) === 'disabled' && !referenceOf(input.asset)!.hash;
  if (!isForPerson && (isDraft || isOff)) {
    const withheld = isDraft
      ? 'Its text is withheld until a person publishes it. A person reads it on a terminal, or in the viewer.'
      : 'It is disabled, so its text is withheld.';
    return { ...about, withheld, page: { total: 0, offset: 0, count: 0 } };
  }

  const { text, companions } = await catalogue.contentOf(asset);
  const files = companions.map(({ path }) => path);
  const file = input.file?.replace(/^\.\//, '');
  const shown = file === undefined ? text : companions.find(({ path }) => path === file)?.text;
  if (shown === undefined)
    return { repository, missing: `${asset.id} has no such file. It has ${files.join(', ') || 'none'}.` };
  const { requires, conflicts, members } = asset;
  const content = {
    requires,
    conflicts,
    members: members.map((each) => (referenceOf(each)!.hash ? pinOf(referenceOf(each) as never) : each)),
    other_keys: readAsset(text).otherKeys,
    body_line: partsOf(text).bodyLine,
    files,
    left_out: 'leftOut' in asset ? asset.leftOut : [],
    file,
  };
  return paged(call, linesOf(shown), (lines, page) => ({
    ...about,
    content: { ...content, text: lines.join('') },
    page,
  }));
}

export async function previewAssets(
  call: Call,
  input: InputOf<typeof operations.composeAssets>,
): Promise<FoundOf<typeof operations.composeAssets>> {
  const located = await locate(call, input.scope);
  const repository = located && (await call.read(located, async ({ header }) => header));
  const { text, assets, problems } = await composeAssets(call, located?.repository, input.assets);
  const bytes = Buffer.byteLength(text);
  const parts = assets.map(({ text: own, ...part }) => ({ ...part, bytes: Buffer.byteLength(own) }));
  const about = { repository, assets: parts, problems, bytes, tokens: tokensIn(bytes) };
  return paged(call, linesOf(text), (lines, page) => ({ ...about, text: lines.join(''), page }));
}

/** The asset that a call names, or why there is none. */
function meantIn(catalogue: Catalogue, input: InputOf<typeof operations.getAsset>): Published | Draft | string {
  const { library } = catalogue;
  const reference = referenceOf(input.asset)!;
  const isInScope = ({ scope }: Pick<Published, 'scope'>): boolean => scope === (input.scope ?? scope);
  // What is built in is shared by all, too.
  const versions = library.versions.filter(
    (each) => isInScope(each) || (input.scope === 'shared' && each.scope === 'built-in'),
  );
  const found = library.find(reference, versions);
  const drafts = catalogue
    .drafts()
    .filter((each) => each.id === reference.id && isInScope(each) && each.hash.startsWith(input.draft ?? ''));
  if (input.draft) return drafts[0] ?? `${reference.id} has no draft with that hash.`;
  if (!('problem' in found)) return found;
  if (reference.version) return found.message;
  // The answer names the other drafts.
  if (drafts.length > 0) return drafts.at(-1)!;
  const broken = catalogue.files.find(({ id, error }) => id === reference.id && error);
  return broken ? `${broken.path} cannot be read: ${broken.error}.` : `${found.message} list_assets gives them all.`;
}

function paged<Item, Output>(call: Call, items: Item[], build: (shown: Item[], page: Page) => Output): Output {
  const pager = new Pager(call.input);
  return pager.fit(items.length, pager.window(items, 1), build, call.operation.render);
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

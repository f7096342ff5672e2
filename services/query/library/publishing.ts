import { CodeatlasError } from '../../../contracts/errors.ts';
import { type AssetUse, type AssetVersion, referenceOf } from '../../../contracts/library.ts';
import type * as operations from '../../../contracts/operations/library/writing.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { composeAssets } from '../../../graph/library/compose.ts';
import type { Published, Shelf } from '../../../graph/library/library.ts';
import { forbidden, isProvenPerson } from '../intent/writing.ts';
import { Catalogue, type Draft } from './catalogue.ts';
import { changeDrafts } from './drafting.ts';

type Switched = FoundOf<typeof operations.publishAsset>;

export async function publishAsset(call: Call, input: InputOf<typeof operations.publishAsset>): Promise<Switched> {
  if (!isProvenPerson(call.session)) {
    throw forbidden(
      "Only a person publishes an asset: with `codeatlas library publish` on a terminal, with a person's own token, or in the page of `codeatlas ui`, with its code.",
    );
  }
  const catalogue = await Catalogue.of(call, input.scope);
  const draft = catalogue.theDraft(input.id, input.scope, input.hash);
  if (!input.hash)
    throw new CodeatlasError(
      'invalid_input',
      'publish_asset: hash is required, so that what you read is what is published.',
    );
  const { id, scope, hash, kind, description, requires, conflicts, bytes, origin, author } = draft;
  // A copy of a file is hidden with that file.
  const twin = catalogue.files.find(
    (each) => each.id === id && each.scope === scope && each.draft?.hash === hash,
  )?.draft;
  const file = draft.file ?? twin?.file;
  const paths = [...new Set([...draft.paths, ...(twin?.paths ?? [])])];
  catalogue.requireRightTo(id, scope);
  const { library } = catalogue;
  const { records } = call.store;
  const content = await catalogue.contentOf(draft);
  const members = membersOf(catalogue, draft);
  const publisher = catalogue.provenanceIn(scope);
  const frozen = {
    hash,
    kind,
    description,
    requires,
    conflicts,
    members,
    bytes,
    origin,
    author,
    file,
    paths,
    publisher,
  };
  // Counting on from the other scopes keeps `id@version` from meaning two texts.
  const elsewhere = library.versions.filter((each) => each.id === id).map(({ version }) => version);

  await records.update('asset_content', library.contentIdOf({ id, scope, hash, version: 0 }), () => content);
  const asset = await records.update('asset', library.recordIdOf(draft), (now = { id, versions: [], drafts: [] }) => {
    if (now.versions.at(-1)?.hash === hash) return now;
    const version: AssetVersion = { ...frozen, version: Math.max(now.versions.at(-1)?.version ?? 0, ...elsewhere) + 1 };
    return { ...now, versions: [...now.versions, version] };
  });
  await changeDrafts(catalogue, draft, (drafts) => drafts.filter((each) => each.hash !== hash));
  if (input.enable) await setUse(catalogue, id, scope, 'enabled');
  return outcome(catalogue, { ...asset.versions.at(-1)!, id, scope });
}

export function enableAsset(call: Call, input: InputOf<typeof operations.enableAsset>): Promise<Switched> {
  return switchTo(call, input, input.on_request ? 'on_request' : 'enabled');
}

export function disableAsset(call: Call, input: InputOf<typeof operations.disableAsset>): Promise<Switched> {
  return switchTo(call, input, 'disabled');
}

async function switchTo(
  call: Call,
  { id, scope = 'project' }: InputOf<typeof operations.disableAsset>,
  use: AssetUse,
): Promise<Switched> {
  const catalogue = await Catalogue.of(call, scope);
  const asset = reachedFrom(catalogue, scope).findLast((each) => each.id === id);
  if (!asset) {
    if (catalogue.drafts().some((each) => each.id === id))
      throw new CodeatlasError('invalid_input', `${id} is a draft. Publish it first.`);
    throw new CodeatlasError(
      'not_found',
      `No published asset has the id ${id}${scope === 'shared' ? ' outside a project' : ''}.`,
    );
  }
  catalogue.requireRightTo(id, scope);
  if (use === 'disabled' && call.session.actor?.kind !== 'person' && (await isInChosenProfile(catalogue, id, scope)))
    throw forbidden(`A person's profile may bring ${id} in, so only a person disables it.`);
  const last = catalogue.library.switches.findLast(
    (each) => each.id === id && (scope === 'project' || each.scope === scope),
  );
  if (last?.by.kind !== 'person' || call.session.actor?.kind === 'person') await setUse(catalogue, id, scope, use);
  else if (last.use !== use) throw forbidden(`A person chose how ${id} is used, so only a person changes that.`);
  return outcome(catalogue, asset);
}

/** The shared scope cannot see the profiles that each repository has enabled. */
async function isInChosenProfile(
  { call, repository, library }: Catalogue,
  id: string,
  scope: Shelf['scope'],
): Promise<boolean> {
  if (scope === 'shared') return true;
  const chosen = [...new Map(library.switches.map((each) => [each.id, each])).values()]
    .filter((each) => each.use === 'enabled' && each.by.kind === 'person' && each.id !== id)
    .map((each) => each.id);
  const { assets } = await composeAssets(call, repository, chosen);
  return assets.some(({ pin, via }) => via === id || referenceOf(pin)!.id === id);
}

async function setUse(catalogue: Catalogue, id: string, scope: Shelf['scope'], use: AssetUse): Promise<void> {
  const { key } = catalogue.library.shelves.find((shelf) => shelf.scope === scope)!;
  const by = catalogue.provenanceIn(scope);
  await catalogue.call.store.records.update('asset_switches', key, (record) => ({
    switches: [...(record?.switches ?? []).filter((each) => each.id !== id), { id, use, by }],
  }));
}

/** Each gets its hash now, so that nothing published later can take its place. */
function membersOf(catalogue: Catalogue, { id, scope, members }: Draft): string[] {
  return members.map((member) => {
    const found = catalogue.library.find(referenceOf(member)!, reachedFrom(catalogue, scope));
    if ('problem' in found) throw new CodeatlasError('invalid_input', `${id} cannot be published: ${found.message}`);
    return `${found.id}@${found.version}:${found.hash}`;
  });
}

/** What is shared must work in every repository. */
function reachedFrom({ library }: Catalogue, scope: Shelf['scope']): Published[] {
  return library.versions.filter((each) => scope === 'project' || each.scope !== 'project');
}

async function outcome(before: Catalogue, asset: Published): Promise<Switched> {
  const [now, { problems }] = await Promise.all([before.again(), composeAssets(before.call, before.repository)]);
  return { repository: now.header, asset: now.entryOf(asset), problems };
}

import {
  ASSET_KINDS,
  type AssetContent,
  type AssetKind,
  type AssetScope,
  type COMPOSE_PROBLEMS,
  pinOf,
  referenceOf,
} from '../../contracts/library.ts';
import { MAX_BUDGET } from '../../contracts/operations/answer.ts';
import type * as operations from '../../contracts/operations/library/reading.ts';
import type { Platform } from '../../contracts/platform.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { Call } from '../answers/call.ts';
import type { FoundOf } from '../answers/context.ts';
import { compareText } from '../collections.ts';
import { partsOf } from './content.ts';
import { Library, type Published } from './library.ts';

const BETWEEN_ASSETS = '\n\n';

export interface Composition {
  /** The texts of `assets`, with a blank line between them. It is empty without any. */
  text: string;
  /** Composing these again gives the same text, whatever has been published, disabled or deleted since. */
  pins: string[];
  assets: ComposedAsset[];
  problems: ComposeProblem[];
}

interface ComposedAsset {
  pin: string;
  kind: AssetKind;
  scope: AssetScope;
  /** The profile that brought it in. */
  via?: string;
  /** Markdown under a `##` heading. */
  text: string;
}

interface ComposeProblem {
  kind: (typeof COMPOSE_PROBLEMS)[number];
  message: string;
}

/**
 * Merges published assets, by default the enabled ones. It reads records alone, so no draft or file can get in. It
 * chooses nothing: a dependency is not added, and both sides of a conflict stay.
 */
export async function composeAssets(
  call: Call,
  repository: Repository | undefined,
  requested?: readonly string[],
): Promise<Composition> {
  if (call.session.platform) return composedBy(call.session.platform, requested);
  const library = await Library.of(call, repository);
  const problems: ComposeProblem[] = [];
  const chosen = new Map<string, Published & { via?: string }>();

  function add(found: Published, isPinned: boolean, via?: string): void {
    if (chosen.has(pinOf(found))) return;
    chosen.set(pinOf(found), { ...found, via });
    for (const pin of found.members) {
      const member = library.find(referenceOf(pin)!);
      // Its id may be hidden from this caller, although the profile's text names it.
      if ('problem' in member)
        problems.push({ kind: 'missing_dependency', message: `${found.id} lacks its member ${pin.split(':')[0]}.` });
      else if (isPinned || library.useOf(member.id) !== 'disabled') add(member, isPinned, found.id);
      else problems.push({ kind: 'disabled', message: `${member.id}, a member of ${found.id}, is disabled.` });
    }
  }

  const enabled = library.versions.map(({ id }) => id).filter((id) => library.useOf(id) === 'enabled');
  for (const text of new Set(requested ?? enabled.sort(compareText))) {
    const reference = referenceOf(text);
    const found = reference && library.resolve(reference);
    if (!found) problems.push({ kind: 'unknown', message: `${JSON.stringify(text)} is no id, id@version or pin.` });
    else if ('problem' in found) problems.push({ kind: found.problem, message: found.message });
    else add(found, reference.hash !== undefined);
  }

  const all = [...chosen.values()].sort(inOrder);
  const contents = await library.contentsOf(all.filter(({ kind }) => kind !== 'profile'));
  const whole = all.filter((each) => each.kind === 'profile' || contents.has(each));
  for (const each of all.filter((asset) => !whole.includes(asset)))
    problems.push({ kind: 'damaged', message: `${pinOf(each)} no longer has its hash, and is left out.` });

  const assets = [...contents].map(([each, content]) => ({
    pin: pinOf(each),
    kind: each.kind,
    scope: each.scope,
    via: each.via,
    text: sectionOf(each, content),
  }));
  return {
    text: assets.map(({ text }) => text).join(BETWEEN_ASSETS),
    pins: assets.map(({ pin }) => pin),
    assets,
    problems: [...problems, ...missingDependencies(whole), ...conflicts(whole)],
  };
}

/** The organisation's assets also hold in a checkout that its platform does not index. */
async function composedBy(platform: Platform, requested: readonly string[] | undefined): Promise<Composition> {
  const page = (input: object): Promise<FoundOf<typeof operations.composeAssets>> =>
    platform.call('compose_assets', { scope: 'shared', budget: MAX_BUDGET, ...input }) as never;
  const first = await page({ assets: requested });
  const pins = first.assets.map(({ pin }) => pin);
  let { text } = first;
  for (let offset = first.page.next_offset; offset !== undefined;) {
    const next = await page({ assets: pins, offset });
    text += next.text;
    offset = next.page.next_offset;
  }
  let rest = Buffer.from(text);
  const assets = first.assets.map(({ bytes, ...asset }) => {
    const own = rest.toString('utf8', 0, bytes);
    rest = rest.subarray(bytes + BETWEEN_ASSETS.length);
    return { ...asset, text: own };
  });
  return { text, pins, assets, problems: first.problems };
}

/** Pins promise these bytes, so nothing in it may depend on the state of the Library, and its form never changes. */
function sectionOf(asset: Published, { text, companions }: AssetContent): string {
  const files = companions.map(({ path }) => path).join(', ');
  return [
    `## ${asset.kind[0]!.toUpperCase()}${asset.kind.slice(1)} ${pinOf(asset)}`,
    asset.description,
    partsOf(text).body,
    files && `Its files, which get_asset gives: ${files}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function inOrder(a: Published, b: Published): number {
  return ASSET_KINDS.indexOf(a.kind) - ASSET_KINDS.indexOf(b.kind) || compareText(pinOf(a), pinOf(b));
}

function missingDependencies(assets: Published[]): ComposeProblem[] {
  return assets.flatMap(({ id, requires }) =>
    requires
      .filter((wanted) => !assets.some((other) => isMeant(other, wanted)))
      .map((wanted) => ({
        kind: 'missing_dependency',
        message: `${id} requires ${wanted}, which is not among these.`,
      })),
  );
}

function conflicts(assets: Published[]): ComposeProblem[] {
  const opposes = (a: Published, b: Published): boolean => a.conflicts.some((other) => isMeant(b, other));
  return assets.flatMap((a, index) =>
    assets.slice(index + 1).flatMap((b): ComposeProblem[] => {
      if (a.id === b.id) return [{ kind: 'conflict', message: `${pinOf(a)} and ${pinOf(b)} are both here. Keep one.` }];
      if (!opposes(a, b) && !opposes(b, a)) return [];
      return [{ kind: 'conflict', message: `${a.id} conflicts with ${b.id}. Both are here: keep one.` }];
    }),
  );
}

function isMeant(asset: Published, text: string): boolean {
  const { id, version = asset.version, hash = '' } = referenceOf(text)!;
  return asset.id === id && asset.version === version && asset.hash.startsWith(hash);
}

import { isDeepStrictEqual } from 'node:util';
import { type AssetContent, pinOf } from '../../../contracts/library.ts';
import type * as operations from '../../../contracts/operations/library/reading.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf } from '../../../graph/answers/context.ts';
import { readAsset } from '../../../graph/library/front-matter.ts';
import type { Published } from '../../../graph/library/library.ts';
import { Catalogue } from './catalogue.ts';

type Verdict = FoundOf<typeof operations.verifyAssets>;

export async function verifyAssets(call: Call): Promise<Verdict> {
  const catalogue = await Catalogue.of(call);
  const { versions } = catalogue.library;
  const contents = await catalogue.library.contentsOf(versions);
  const damaged = versions.flatMap((each) => {
    const reason = damageTo(each, contents.get(each));
    return reason ? [{ pin: pinOf(each), scope: each.scope, reason }] : [];
  });
  // The user's folder is closed to a caller with limited access.
  const fromFiles = versions.filter(({ file, scope }) => file && (scope === 'project' || !call.session.access));
  const latest = new Map(fromFiles.map((each) => [each.file!.path, each]));
  const changed = [...latest].flatMap(([path, version]): Verdict['changed_files'] => {
    const now = catalogue.files.find((each) => each.path === path);
    if (now?.draft?.hash === version.file!.hash) return [];
    return [{ path, pin: pinOf(version), state: !now ? 'gone' : now.draft ? 'edited' : 'unreadable' }];
  });
  return { repository: catalogue.header, checked: versions.length, damaged, changed_files: changed };
}

function damageTo(version: Published, content: AssetContent | undefined): string | undefined {
  if (!content) return 'its stored text is gone, or no longer has its hash';
  const { members, ...summary } = readAsset(content.text).summary;
  const isSame =
    isDeepStrictEqual({ ...version, ...summary }, version) &&
    members.length === version.members.length &&
    members.every((each, index) => version.members[index]!.startsWith(each));
  return isSame ? undefined : 'its record differs from its front matter';
}

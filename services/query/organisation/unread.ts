import { familyOf, isDoubtful } from '../../../graph/answers/blind-spots.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { acrossRepositories, type Member, type Organisation } from '../../../graph/organisation/members.ts';

/** Nearly every repository has some of these, and a warning that always shows would be read by nobody. */
const INCIDENTAL = /\.(?:(?:ba)?sh|html|mdx|proto)$|(?:^|\/)[^./]+$/;

/** The source that was skipped, parsed only in part, or is in a language without a resolver. */
const unreadAcross = acrossRepositories(async ({ tree }) => {
  const paths = tree.where(isDoubtful).map(({ path }) => path);
  return { families: new Set(paths.map(familyOf)), matters: paths.some((path) => !INCIDENTAL.test(path)) };
});

/** A note that names the members with such source, if any. */
export async function unreadNote(call: Call, { members }: Organisation): Promise<string[]> {
  const names = (await unreadAcross(call, members)).flatMap(({ header, result }) =>
    result.matters ? header.name : [],
  );
  return listNote('Could not tell for skipped or unresolved source in', names);
}

/** The members with such source that could use the code at this path. */
export async function mayHide(call: Call, members: readonly Member[], path: string): Promise<Member[]> {
  const family = familyOf(path);
  return (await unreadAcross(call, members)).flatMap(({ member, result }) =>
    result.families.has(family) ? member : [],
  );
}

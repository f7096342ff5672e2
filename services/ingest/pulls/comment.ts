import { asText, markdownOf } from '../../../contracts/operations/pulls/markdown.ts';
import type { Review } from '../../../contracts/operations/pulls/review.ts';
import type { Comment, HostedPull } from './host.ts';

const MARKER = '<!-- codeatlas-review -->';
/** GitHub takes 65,536 characters, and GitLab a million. */
const MOST_BYTES = 60_000;

export function commentOf(review: Review, head: string): string {
  const scope = 'It tells only of repositories that the readers of this one may see, so others may be affected too.';
  return `${MARKER}\n${markdownOf(review, MOST_BYTES)}\n\nOf commit ${head}. ${scope}`;
}

/** It takes the place of the last review, which would otherwise vouch for a commit that it never saw. */
export function failureComment(head: string, reason: string): string {
  return `${MARKER}\n## Codeatlas review\n\n**NOT CHECKED**: commit ${head} could not be reviewed. ${asText(reason)}`;
}

/**
 * Leaves the pull request with one comment of ours, which has this body. A comment is ours when our account wrote it
 * and it starts with the marker. `knownAuthor` stands in where the host does not tell the account. `confirm` fails
 * once another replica has taken the job over.
 */
export async function keepComment(
  pull: HostedPull,
  body: string,
  { knownAuthor, confirm }: { knownAuthor?: number; confirm(): Promise<void> },
): Promise<Comment> {
  const ownOf = async (author: number | undefined): Promise<Comment[]> =>
    author === undefined
      ? []
      : (await pull.comments()).filter((each) => each.author === author && each.body.startsWith(MARKER));
  let own = await ownOf((await pull.self()) ?? knownAuthor);
  await confirm();
  const [first] = own;
  let kept = first && (first.body.trim() === body ? first : await pull.edit(first.id, body));
  if (!kept) {
    kept = await pull.create(body);
    // An attempt that died may have left one, under an account that is known only now.
    own = await ownOf(kept.author);
  }
  for (const { id } of own.filter((each) => each.id !== kept.id)) {
    await confirm();
    await pull.delete(id);
  }
  return kept;
}

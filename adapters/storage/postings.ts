import type { Posting, SearchFile } from '../../contracts/search.ts';

export interface FileTokens {
  file: SearchFile;
  /** Separated by spaces. */
  tokens: string;
}

/** They come sorted. */
export function postingsOf(all: readonly FileTokens[]): Posting[] {
  const byToken = new Map<string, SearchFile[]>();
  for (const { file, tokens } of all) {
    for (const token of tokens.split(' ')) {
      const files = byToken.get(token);
      if (!files) byToken.set(token, [file]);
      else if (files.at(-1) !== file) files.push(file);
    }
  }
  byToken.delete('');
  return sortedPostings(byToken);
}

export function sortedPostings(byToken: ReadonlyMap<string, readonly SearchFile[]>): Posting[] {
  return [...byToken.keys()].sort().map((token) => ({ token, files: byToken.get(token)! }));
}

export function startingWith(sorted: readonly Posting[], prefix: string): Posting[] {
  let start = 0;
  for (let high = sorted.length; start < high;) {
    const middle = (start + high) >> 1;
    if (sorted[middle]!.token < prefix) start = middle + 1;
    else high = middle;
  }
  let end = start;
  while (sorted[end]?.token.startsWith(prefix)) end++;
  return sorted.slice(start, end);
}

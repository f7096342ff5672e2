import { tokenPrefix } from '../../contracts/search.ts';
import { wordsOf } from '../../contracts/search-terms.ts';
import type { GraphReader } from '../../contracts/store.ts';

/**
 * The files that may hold an identifier as a whole word. It asks the search index and reads no source, so
 * it also names files with other forms of it.
 */
export async function filesWithWord(graph: GraphReader, word: string): Promise<string[]> {
  const terms = wordsOf(word).map(({ whole, terms: [only] }) => whole ?? only!);
  const postings = await graph.searchPostings(terms.map((term) => tokenPrefix('text', term, false)));
  return postings.flatMap(({ files }) => files.map(({ path }) => path));
}

import type { searchStructure as definition } from '../../../contracts/operations/rules/search-structure.ts';
import { isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { pathFilter } from '../../../graph/answers/targets.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { grammarOf, searchStructure, withSymbols } from '../../../graph/structure/search.ts';
import { blindSpotsFrom } from './places.ts';

export async function answerStructureSearch(
  context: Context,
  { pattern, language, path }: InputOf<typeof definition>,
): Promise<FoundOf<typeof definition>> {
  const includes = await pathFilter(context, path);
  const files = context.tree.files
    .filter((file) => (language ? file.language === language : isSource(file.path)) && (includes?.(file.path) ?? true))
    .sort((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)));
  const { matches, searched, invalidIn, doubts } = await searchStructure(
    context,
    pattern,
    files,
    context.call.session.signal,
  );
  const shown = (await withSymbols(context.graph, context.pager.window(matches))).map(({ symbol, text, ...match }) => ({
    ...match,
    symbol: symbol?.id,
    text: oneLine(text),
  }));
  const totals = {
    file_count: new Set(matches.map((match) => match.path)).size,
    searched_files: searched,
    invalid_in: invalidIn,
    other_files: files.filter((file) => !grammarOf(file)).length,
    blind_spots: blindSpotsFrom(doubts),
  };
  return context.answer(matches.length, shown, (page) => ({ ...totals, matches: page }));
}

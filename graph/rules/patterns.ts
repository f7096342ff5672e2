import { qualifiedNameOfId } from '../../contracts/graph.ts';
import { doubtAbout, familyOf } from '../answers/blind-spots.ts';
import { oneLine } from '../answers/views.ts';
import { bodyHash } from '../sources.ts';
import { grammarOf, searchStructure, withSymbols } from '../structure/search.ts';
import type { Breach, Checking, Doubt } from './breach.ts';

const LONGEST_QUOTE = 80;

/** Each match is a breach. Those of the same text in one symbol are told apart by their order. */
export async function matchesOf(
  { context, rule, files }: Checking,
  pattern: string,
): Promise<{ breaches: Breach[]; doubts: Doubt[] }> {
  const { language } = rule.settings;
  const wanted = files.filter((file) => !language || file.language === language);
  const { matches, doubts } = await searchStructure(context, pattern, wanted);
  const seen = new Map<string, number>();
  const breaches = (await withSymbols(context.graph, matches)).map(({ path, start, text, symbol }) => {
    const place = `${symbol ? qualifiedNameOfId(symbol.id) : ''} ${bodyHash(text)}`;
    const earlier = seen.get(path + place) ?? 0;
    seen.set(path + place, earlier + 1);
    return { path, line: start, message: `has ${oneLine(text, LONGEST_QUOTE)}`, subject: `${place} ${earlier}` };
  });
  // Components and notebooks hold code of these languages in a form that patterns cannot search.
  const searchable = new Set(wanted.filter(grammarOf).map(({ path }) => familyOf(path)));
  const embedding = files
    .filter((file) => !grammarOf(file) && searchable.has(familyOf(file.path)) && !/\.(?:html|mdx)$/.test(file.path))
    .map((file) => ({ path: file.path, reason: doubtAbout(file) }));
  return { breaches, doubts: [...doubts, ...embedding] };
}

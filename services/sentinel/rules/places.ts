import type { BlindSpots } from '../../../contracts/operations/answer.ts';
import { isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { lookUp } from '../../../graph/lookup.ts';
import type { Doubt } from '../../../graph/rules/breach.ts';
import { folderOf } from '../../../graph/tree.ts';

const NAMED_DOUBTS = 3;

/** The path of a source file that is yet to be written, if the text is that and names nothing else. */
export async function plannedFile(context: Context, text: string): Promise<string | undefined> {
  if (/[*?{:]/.test(text) || !isSource(text)) return undefined;
  if ((await lookUp(context, text, ['symbol', 'file', 'folder'])).length > 0) return undefined;
  const paths = context.pathsFor(text).filter((path) => !context.tree.file(path));
  return paths.find((path) => context.tree.folders.has(folderOf(path))) ?? paths[0];
}

export function blindSpotsFrom(doubts: readonly Doubt[]): BlindSpots | undefined {
  const files = doubts.slice(0, NAMED_DOUBTS).map(({ path, reason }) => ({ path, reason }));
  return files.length > 0 ? { total: doubts.length, files } : undefined;
}

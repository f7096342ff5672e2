import { counted } from '../../../../contracts/operations/answer.ts';
import { python } from '../../../../languages/python/language.ts';
import { languageOf } from '../../../../languages/registry.ts';
import { typescript } from '../../../../languages/typescript/language.ts';

/** Whether risky patterns are known for the language of a file. In any other, finding none proves nothing. */
export function knowsRisksIn(path: string): boolean {
  const language = languageOf(path);
  return language === typescript || language === python;
}

/** Names the files among these in which no risky pattern was looked for, if there are any. */
export function otherLanguagesIn(paths: readonly string[]): string | undefined {
  const others = paths.filter((path) => !knowsRisksIn(path));
  if (others.length === 0) return undefined;
  const what =
    others.length === 1 ? `${others[0]} is` : `${others[0]} and ${counted(others.length - 1, 'more file')} are`;
  return `${what} not in TypeScript, JavaScript or Python`;
}

import { counted } from '../../../contracts/operations/answer.ts';
import { productFiles } from '../../../graph/analysis/file-roles.ts';
import { isSkippedCode } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { distinct } from '../../../graph/collections.ts';
import { languageOf, outlinedLanguageOf } from '../../../languages/registry.ts';

/** What an answer about these files, or the whole product, could not take into account. */
export async function gapNotes(context: Context, paths?: readonly string[]): Promise<string[]> {
  const { tree, sight } = context;
  const product = await productFiles(context);
  const wanted = paths && new Set(paths);
  const files = wanted ? product.filter(({ path }) => wanted.has(path)) : product;
  const outlined = files.filter(outlinedLanguageOf);
  const names = distinct(outlined.map(({ language }) => language)).sort();
  const unlinked = files.filter(({ path }) => !languageOf(path)).length - outlined.length;
  const broken =
    files.filter(({ status }) => status === 'partial').length + (paths ? 0 : tree.where(isSkippedCode).length);
  return [
    files.length === 0 && 'It holds no product code, and only that is analysed.',
    outlined.length > 0 &&
      `Only imports are known, and unused code is not checked, for ${counted(outlined.length, 'file')} in languages that are only outlined: ${names.join(', ')}.`,
    unlinked > 0 && `Links are not known for ${counted(unlinked, 'file')} in languages that are indexed as text.`,
    broken > 0 && `Could not tell for ${counted(broken, 'skipped or partly parsed file')}; see get_status.`,
    sight.level !== 'code' &&
      'Without access to code, manifests are not read and type-only imports count as others do.',
  ].filter((note) => note !== false);
}

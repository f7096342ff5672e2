import type { GroupLevel } from '../../contracts/features.ts';
import { productFiles } from '../analysis/file-roles.ts';
import { kept } from '../analysis/kept.ts';
import type { Context } from '../answers/context.ts';
import { groupBy } from '../collections.ts';
import { fileNameOf, folderOf, ROOT } from '../tree.ts';
import { commonFolder } from './folders.ts';

/** A group as structure alone gives it. Only features have files. */
export interface DerivedGroup {
  id: string;
  level: GroupLevel;
  name: string;
  parent?: string;
  files: string[];
  purpose?: string;
}

export const derivedGroupsOf = kept('derived-groups', async (context: Context): Promise<DerivedGroup[]> => {
  const paths = (await productFiles(context)).map(({ path }) => path);
  const root = commonFolder(paths);
  const depth = root === ROOT ? 0 : root.split('/').length;
  const cut = (path: string, parts: number): string => folderOf(path).split('/').slice(0, parts).join('/');
  const named = (level: GroupLevel, folder: string): Pick<DerivedGroup, 'id' | 'level' | 'name'> => ({
    id: `${level}:${folder}/`,
    level,
    name: folder === ROOT ? context.rootName : fileNameOf(folder),
  });
  const system = { ...named('system', root), files: [] };
  return [...groupBy(paths, (path) => cut(path, depth + 1))].reduce<DerivedGroup[]>(
    (groups, [folder, files]) => {
      const component = { ...named('component', folder), parent: system.id, files: [] };
      const features = [...groupBy(files, (path) => cut(path, depth + 2))];
      return groups.concat(
        component,
        features.map(([inner, own]) => ({ ...named('feature', inner), parent: component.id, files: own })),
      );
    },
    [system],
  );
});

import { textOfBytes, withPlainEnds } from '../../../contracts/text.ts';
import { entriesOf, type ReadGit } from '../../../adapters/git/run.ts';
import { groupBy } from '../../../graph/collections.ts';
import { fileNameOf } from '../../../graph/tree.ts';
import { admittedBy } from '../working-tree/indexable.ts';
import { enterFolder, isRuleName, type RuleSource } from '../working-tree/rules.ts';

/** What a commit says of which files are indexed. A change on top of it has no say in that. */
export interface BaseRules {
  read(path: string): Promise<string | undefined>;
  /** For a file that git tracks. */
  admits(path: string): Promise<boolean>;
}

export async function rulesAt(git: ReadGit, commit: string): Promise<BaseRules> {
  const paths = entriesOf(await git(['ls-tree', '-r', '-z', '--name-only', commit])).filter((path) =>
    isRuleName(fileNameOf(path)),
  );
  const byFolder = groupBy([...paths, '.git'], (path) => path.slice(0, path.lastIndexOf('/') + 1));
  const read = async (path: string): Promise<string | undefined> => {
    if (!paths.includes(path)) return undefined;
    const text = await git(['cat-file', 'blob', `${commit}:${path}`]);
    // Git's output is read as UTF-8. A .gitignore hides no tracked file, so nothing is lost if it is not.
    const isGits = fileNameOf(path) === '.gitignore';
    return withPlainEnds(isGits ? text : textOfBytes(Buffer.from(text), `${path} of the base`));
  };
  const source: RuleSource = {
    readRules: read,
    openCheckout: async () => ({ excludeFiles: [], stateFiles: [], ignoreCase: false, tracks: async () => true }),
  };
  const admits = admittedBy(async (inherited) => {
    const entries = (byFolder.get(inherited.prefix) ?? []).map((path) => ({
      name: fileNameOf(path),
      isFile: () => true,
    }));
    const rules = await enterFolder(source, inherited, entries);
    return rules && 'skipped' in rules ? undefined : rules;
  });
  return { read, admits };
}

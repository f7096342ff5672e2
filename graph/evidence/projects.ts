import { posix } from 'node:path';
import type { Context } from '../answers/context.ts';
import { testFilesOf } from './evidence.ts';
import { isPython } from './fingerprints.ts';
import { depthOf, fileNameOf, folderOf, ROOT } from '../tree.ts';

export type RunnerName = 'pytest' | 'vitest' | 'jest';

/** A folder whose tests one runner runs. */
export interface TestProject {
  runner: RunnerName;
  folder: string;
  /** The code files that lie in it, and in no project within it. */
  files: string[];
  /** The folders of the projects of its language within it. */
  inner: string[];
}

/** A runner's own settings weigh more than a mention in a manifest, which may rely on settings further up. */
const SIGNS: readonly { runner: RunnerName; isSettings: boolean; name: RegExp; text?: RegExp }[] = [
  { runner: 'pytest', isSettings: true, name: /^\.?pytest\.(?:ini|toml)$/ },
  {
    runner: 'pytest',
    isSettings: true,
    name: /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    text: /^\[(?:tool[.:])?pytest/m,
  },
  { runner: 'pytest', isSettings: false, name: /^(?:pyproject\.toml|setup\.py|setup\.cfg|requirements\.txt)$/ },
  { runner: 'vitest', isSettings: true, name: /^vitest\.(?:config|workspace)\.\w+$/ },
  { runner: 'vitest', isSettings: true, name: /^vite\.config\.\w+$/, text: /vitest|\btest:\s*\{/ },
  { runner: 'jest', isSettings: true, name: /^jest\.config\.\w+$/ },
  { runner: 'jest', isSettings: true, name: /^package\.json$/, text: /"jest"\s*:\s*\{/ },
  { runner: 'vitest', isSettings: false, name: /^package\.json$/, text: /"vitest[" ]/ },
  { runner: 'jest', isSettings: false, name: /^package\.json$/, text: /"jest[" ]/ },
];
/** Projects in there are material, and are seldom installed. */
const SAMPLES = /(?:^|\/)_*(?:examples?|samples?|fixtures?|templates?|testdata)_*(?:\/|$)/;

/** Only the presence of settings is read from the repository, never a command. */
export async function testProjectsOf(context: Context): Promise<TestProject[]> {
  const paths = context.tree.files.map(({ path }) => path);
  const sources = await context.graph.sources(
    paths.filter((path) => SIGNS.some(({ name }) => name.test(fileNameOf(path)))),
  );
  const signs = SIGNS.flatMap((sign) =>
    [...sources]
      .filter(([path, text]) => sign.name.test(fileNameOf(path)) && (sign.text?.test(text) ?? true))
      .map(([path]) => ({ ...sign, folder: folderOf(path) })),
  ).sort((a, b) => Number(b.isSettings) - Number(a.isSettings) || depthOf(b.folder) - depthOf(a.folder));
  const isInside = (path: string, folder: string): boolean => folder === ROOT || path.startsWith(`${folder}/`);
  const fallback = { runner: 'pytest' as const, folder: ROOT };

  const projects = new Map<string, TestProject>();
  for (const path of paths.filter((each) => /\.(?:py|[cm]?[jt]sx?)$/.test(each))) {
    const sign = signs.find(({ runner, folder }) => (runner === 'pytest') === isPython(path) && isInside(path, folder));
    const { runner, folder } = sign ?? fallback;
    if (!sign && !isPython(path)) continue;
    const key = `${runner} ${folder}`;
    if (!projects.has(key)) projects.set(key, { runner, folder, files: [], inner: [] });
    projects.get(key)!.files.push(path);
  }
  const testFiles = new Set([...(await testFilesOf(context, true)), ...(await testFilesOf(context, false))]);
  const holdsTests = (path: string): boolean =>
    testFiles.has(path) && !SAMPLES.test(folderOf(path)) && (!isPython(path) || /test/.test(posix.basename(path)));
  const all = [...projects.values()];
  for (const project of all) {
    const inner = all.filter(
      ({ runner, folder }) =>
        runner === project.runner && folder !== project.folder && isInside(folder, project.folder),
    );
    project.inner = inner.map(({ folder }) => folder);
  }
  return all.filter(({ files }) => files.some(holdsTests));
}

export function nameOf({ runner, folder }: TestProject): string {
  return folder === ROOT ? runner : `${runner} in ${folder}`;
}

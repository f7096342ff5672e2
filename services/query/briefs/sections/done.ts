import { posix } from 'node:path';
import { shellQuoted } from '../../../../contracts/shell.ts';
import { packagesOf } from '../../../../graph/analysis/packages.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { testProjectsOf } from '../../../../graph/evidence/projects.ts';
import { depthOf, fileNameOf, folderOf, isWithin, ROOT } from '../../../../graph/tree.ts';
import { extensionOf } from '../../../../languages/registry.ts';
import { entry, REQUIRED, type Section } from '../fit.ts';
import type { TestFile } from './tests.ts';
import type { Work } from './work.ts';

const MOST_RUN = 3;
const RUNNERS = { pytest: 'python -m pytest', vitest: 'npx vitest run', jest: 'npx jest' };
const CHECKS = /^(?:lint|typecheck|type-check|check)$/;

/** For the tests that `verify` cannot run: by the nearest manifest of their language. Paths start at its folder. */
const TOOLS: readonly { tests: RegExp; manifest: string; command(paths: string[]): string[] }[] = [
  {
    tests: /^\.go$/,
    manifest: 'go.mod',
    command: (paths) => [
      'go',
      'test',
      ...distinct(paths.map((path) => `./${folderOf(path)}`.replace(/^\.\/\.$/, '.'))),
    ],
  },
  { tests: /^\.rs$/, manifest: 'Cargo.toml', command: () => ['cargo', 'test'] },
  {
    tests: /^\.(?:java|kt)$/,
    manifest: 'pom.xml',
    command: (paths) => ['mvn', 'test', `-Dtest=${paths.map((path) => posix.parse(path).name).join(',')}`],
  },
  { tests: /^\.(?:java|kt)$/, manifest: 'build.gradle', command: () => ['gradle', 'test'] },
  { tests: /^\.cs$/, manifest: '.csproj', command: () => ['dotnet', 'test'] },
];

export async function doneSection(
  { context, main }: Work,
  tests: readonly TestFile[],
  changeTask: string | undefined,
): Promise<Section> {
  const paths = tests.slice(0, MOST_RUN).map(({ path }) => path);
  const commands = await commandsFor(context, paths);
  const { folder = ROOT, scripts = [] } =
    (await packagesOf(context))
      .filter((each) => each.manifest.endsWith('package.json') && main[0] && isWithin(main[0].path, each.folder))
      .filter((each) => each.scripts?.length)
      .sort((a, b) => depthOf(b.folder) - depthOf(a.folder))[0] ?? {};
  const isRun = (name: string): boolean => CHECKS.test(name) || (name === 'test' && commands.length === 0);
  const checks = scripts.filter(([name]) => isRun(name)).map(([name]) => commandIn(folder, ['npm', 'run', name]));

  const steps = [
    changeTask
      ? `Before you edit: claim_change_task (\`codeatlas task claim ${changeTask}\`).`
      : 'Before you edit: declare_intent (`codeatlas intent GOAL`).',
    !changeTask && 'If behaviour changes, add a test that fails without your change.',
    commands.length > 0
      ? `Run ${commands.join(' and ')}.`
      : main.length === 0
        ? 'Run the whole suite.'
        : `No ${paths.length > 0 ? 'runner for its tests' : 'test of this code'} was found, so run the whole suite.`,
    checks.length > 0 && `Run ${checks.join(' and ')}.`,
    'Run the tests that get_impact (`codeatlas impact`) names for your change.',
    changeTask
      ? 'report_change_result (`codeatlas task report`) must say verified.'
      : 'check_alignment (`codeatlas align`) must say aligned.',
  ].filter((step) => typeof step === 'string');
  const text = steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
  return { key: 'done', title: 'Prove it done', entries: [entry('steps', REQUIRED, text)] };
}

async function commandsFor(context: Context, paths: readonly string[]): Promise<string[]> {
  const projects = paths.length > 0 ? await testProjectsOf(context) : [];
  const runs = paths.flatMap((path) => {
    const project = projects.find(({ files }) => files.includes(path));
    if (project) {
      const words = RUNNERS[project.runner].split(' ');
      return { path, folder: project.folder, command: (own: string[]) => [...words, ...own] };
    }
    return TOOLS.filter(({ tests }) => tests.test(extensionOf(path)))
      .flatMap(({ manifest, command }) =>
        context.tree.files
          .filter((file) => fileNameOf(file.path).includes(manifest) && isWithin(path, folderOf(file.path)))
          .map((file) => ({ path, folder: folderOf(file.path), command })),
      )
      .sort((a, b) => depthOf(b.folder) - depthOf(a.folder))
      .slice(0, 1);
  });
  return [...groupBy(runs, ({ folder, command }) => `${folder} ${command([])[0]}`).values()].map((same) => {
    const { folder, command } = same[0]!;
    const own = same.map(({ path }) => posix.relative(`/${folder}`, `/${path}`).replace(/^-/, './-'));
    return commandIn(folder, command(own));
  });
}

/** A file's name stays one word, whatever a shell would make of it. */
function commandIn(folder: string, words: readonly string[]): string {
  const line = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuoted(word))).join(' ');
  const code = line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``;
  return folder === ROOT ? code : `${code} in ${folder}/`;
}

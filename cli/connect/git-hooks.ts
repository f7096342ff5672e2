import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { entriesOf, gitOutput, runGit } from '../../adapters/git/run.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { shellQuoted } from '../../contracts/shell.ts';
import { statOf } from '../../services/ingest/working-tree/disk.ts';
import type { Editor, Part } from './editor.ts';
import { ownCommand, ownVariables } from './installation.ts';
import { mayBeCommitted, refuseCommittedLink } from './project.ts';
import { isWithin, lineEndOf } from './user-file.ts';

/** Where a checkout's hooks are. */
export interface HookPlaces {
  project: string;
  folder: string;
  /** It holds this machine's paths. It lies in git's own folder, which the worktrees share and nobody commits. */
  launcher: string;
  /** Husky runs each file with `sh`, whatever its mode and first line. */
  isHusky: boolean;
}

export const GIT_HOOKS = ['post-checkout', 'post-commit', 'post-merge', 'post-rewrite'];

/**
 * The same on every machine, and without effect on one that has no launcher. It takes no input from the hook, gives no
 * output or status, and leaves nothing for a `wait`.
 */
export const HOOK_LINE =
  '( (sh "$(git rev-parse --git-common-dir)/codeatlas-hook") & ) </dev/null >/dev/null 2>&1 || : # codeatlas connect';
const OUR_LINE = /^.*\/codeatlas-hook".*# codeatlas connect[ \t]*(?:\r?\n|$)/m;
const SHELL_SCRIPT = /^(?:#![ \t]*\S*\/(?:env[ \t]+)?(?:ba|da|z|k)?sh\b|(?!#!))/;
/** A script that starts as shell, and then hands itself to another language. */
const HANDS_ITSELF_ON = /\bexec['"]* +['"]*\w.*\$0["']* .*\$(@|\{1\+)/;
const KEPT_ENDING = '.codeatlas-kept';

export async function hookPlacesOf(project: string): Promise<HookPlaces> {
  if (!fs.existsSync(join(project, '.git'))) {
    throw new CodeatlasError('invalid_input', `${project} is not a git checkout, so it has no hooks`);
  }
  const common = resolve(project, (await gitOutput(project, ['rev-parse', '--git-common-dir'])).trim());
  const { output } = await runGit(project, [
    'config',
    '-z',
    '--show-scope',
    '--type=path',
    '--get-all',
    'core.hooksPath',
  ]);
  // Scopes and values take turns. The last pair is our own, which switches hooks off.
  const chosen = entriesOf(output).at(-3);
  const folder = chosen ? resolve(project, chosen) : join(common, 'hooks');
  // Husky writes this folder anew at each install, and its scripts run those in the folder above.
  const isHusky =
    basename(folder) === '_' && (basename(dirname(folder)) === '.husky' || fs.existsSync(join(folder, 'h')));
  return { project, folder: isHusky ? dirname(folder) : folder, launcher: join(common, 'codeatlas-hook'), isHusky };
}

export async function addGitHooks(editor: Editor, places: HookPlaces, home: string): Promise<void> {
  const { project, folder, launcher, isHusky } = places;
  if (statOf(folder)?.isDirectory() === false) {
    throw new CodeatlasError('invalid_input', `core.hooksPath is ${folder}, which switches git's hooks off`);
  }
  for (const name of isHusky ? GIT_HOOKS : ['']) await refuseCommittedLink(project, join(folder, name));
  editor.add(launcherAt(launcher), () => launcherText(home));
  for (const name of GIT_HOOKS) {
    const path = join(folder, name);
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (isHookActive(places, name)) continue;
    if (stats && !isHusky && !isExecutable(path)) {
      editor.tell(`Left ${path} alone: it is not executable, so git does not run it.`);
    } else if (!stats || isHusky || (stats.isFile() && isShellScript(fs.readFileSync(path)))) {
      editor.add(hookAt(path), (text) => withHookLine(text || stats || isHusky ? text : '#!/bin/sh\n'));
    } else if (isWithin(project, path) && !isWithin(dirname(launcher), path) && (await mayBeCommitted(project, path))) {
      editor.tell(
        `Left ${path} alone: it is shared, and no shell script. Have it run this in a shell:\n  ${HOOK_LINE}`,
      );
    } else {
      editor.act(`Move ${path} to ${keptPathOf(path)}, and run it from a new hook.`, path, () => wrap(path));
    }
  }
}

export function removeGitHooks(editor: Editor, { project, folder, launcher }: HookPlaces): void {
  const before = editor.changes;
  for (const path of GIT_HOOKS.map((name) => join(folder, name)).reverse()) {
    if (isWrapper(path)) editor.act(`Move ${keptPathOf(path)} back to ${path}.`, path, () => unwrap(path));
    else if (hasHookLine(path)) editor.remove(hookAt(path));
  }
  if (editor.changes > before && !isWithin(project, folder) && !isWithin(dirname(launcher), folder)) {
    editor.tell(`Other repositories may share ${folder}. To keep their hooks, connect one of them again.`);
  }
  editor.remove(launcherAt(launcher));
}

/** Whether git will run our line there. */
export function isHookActive({ folder, isHusky }: HookPlaces, name: string): boolean {
  return hasHookLine(join(folder, name)) && (isHusky || isExecutable(join(folder, name)));
}

/** The paths of Node and of Codeatlas in a launcher. */
export function commandIn(launcher: string): string[] {
  const lines = fs.readFileSync(launcher, 'utf8').matchAll(/^(?:node|script)='(.*)'$/gm);
  return [...lines].map(([, path]) => path!.replaceAll(`'\\''`, `'`));
}

function launcherText(home: string): string {
  const [node, script] = ownCommand();
  const variables = Object.entries({ ...ownVariables(), CODEATLAS_HOME: home });
  return [
    '# Written by `codeatlas connect --git-hooks`. The hooks run it in the background.',
    `node=${shellQuoted(node)}`,
    `script=${shellQuoted(script)}`,
    ...variables.map(([name, value]) => `export ${name}=${shellQuoted(value)}`),
    '# A rebase runs the hooks for each commit, and only the last run goes on.',
    'turn="$(git rev-parse --git-dir)/codeatlas-hook.turn"',
    'echo $$ >"$turn" && sleep 1 && [ "$(cat "$turn")" = $$ ] && rm "$turn" || exit 0',
    'exec "$node" "$script" hook git',
    '',
  ].join('\n');
}

function launcherAt(path: string): Part {
  return { path, name: 'launcher', removedFrom: () => '' };
}

function hookAt(path: string): Part {
  return { path, name: 'hook', mode: 0o755, removedFrom: (text) => text.replace(OUR_LINE, '') };
}

/** It goes first, since a script may leave early, and its last command gives its status. */
function withHookLine(text: string): string {
  const end = lineEndOf(text);
  const [first = ''] = /^#!.*\r?\n?/.exec(text) ?? [];
  return (first && first.replace(/\r?\n?$/, end)) + HOOK_LINE + end + text.slice(first.length);
}

function hasHookLine(path: string): boolean {
  return statOf(path)?.isFile() === true && OUR_LINE.test(fs.readFileSync(path, 'latin1'));
}

function isShellScript(bytes: Buffer): boolean {
  const text = bytes.toString();
  return !/[\0\uFFFD]/.test(text) && SHELL_SCRIPT.test(text) && !HANDS_ITSELF_ON.test(text);
}

function isExecutable(path: string): boolean {
  return process.platform === 'win32' || ((statOf(path)?.mode ?? 0) & 0o111) !== 0;
}

/** Hooks go by their own name and find files by relative paths, so the name and the depth stay. */
function keptPathOf(path: string): string {
  return join(fs.realpathSync(dirname(path)) + KEPT_ENDING, basename(path));
}

function wrapperOf(path: string): string {
  const run = `exec "$(cd "$(dirname "$0")" && pwd -P)${KEPT_ENDING}/${basename(path)}" "$@"`;
  return `#!/bin/sh\n${HOOK_LINE}\n${run}\n`;
}

function isWrapper(path: string): boolean {
  return hasHookLine(path) && fs.readFileSync(path, 'latin1') === wrapperOf(path);
}

function wrap(path: string): void {
  const kept = keptPathOf(path);
  fs.mkdirSync(dirname(kept), { recursive: true });
  const folder = fs.realpathSync(dirname(path));
  // The hook must still find the modules and folders that lay beside it.
  for (const name of fs.readdirSync(folder).filter((each) => !GIT_HOOKS.includes(each) && !each.endsWith('.sample'))) {
    const link = join(dirname(kept), name);
    if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(join('..', basename(folder), name), link);
  }
  // Something has written a new hook over our last one. What that had replaced is still the user's.
  if (fs.lstatSync(kept, { throwIfNoEntry: false })) fs.renameSync(kept, `${kept}.${Date.now()}`);
  // It is copied and then replaced, so that git finds a hook at every moment.
  fs.cpSync(path, kept, { verbatimSymlinks: true, preserveTimestamps: true });
  replaceFile(path, wrapperOf(path), { mode: 0o755 });
}

function unwrap(path: string): void {
  const folder = dirname(keptPathOf(path));
  fs.renameSync(keptPathOf(path), path);
  const rest = fs.readdirSync(folder, { withFileTypes: true });
  if (rest.every((each) => each.isSymbolicLink() && !GIT_HOOKS.includes(each.name)))
    fs.rmSync(folder, { recursive: true });
}

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmdirSync, statfsSync, watch } from 'node:fs';
import { join, posix } from 'node:path';
import { trackedPaths } from '../../adapters/git/checkout.ts';
import { runGit } from '../../adapters/git/run.ts';
import { messageOf } from '../../contracts/errors.ts';
import { counted } from '../../contracts/operations/answer.ts';
import { SETTINGS_FILE } from '../../contracts/repository-settings.ts';
import manifest from '../../package.json' with { type: 'json' };
import { realFolder } from '../../services/ingest/roots.ts';
import { isOnLocalDisk, readRuleFile } from '../../services/ingest/working-tree/disk.ts';
import { MODEL_SETTINGS } from '../platform/service-settings.ts';
import { configPath, type Flags, readRanking, readSettings, type Settings } from '../settings.ts';
import { checked, failed, type Finding, ok, skipped, warning } from './finding.ts';

const OWN_SETTINGS = ['home', 'root', 'watch', 'remote', 'toolsets', 'agentHooks'] as const;
export type DoctorSettings = Settings<(typeof OWN_SETTINGS)[number] | (typeof MODEL_SETTINGS)[number]>;

/** The first with `--config-env`. */
const OLDEST_GIT = [2, 31];
const LOW_MEGABYTES = 500;
const WATCH_LIMIT = '/proc/sys/fs/inotify/max_user_watches';

export async function checkNode(version = process.versions.node): Promise<Finding[]> {
  const isSupported = version.startsWith('20.') ? isAtLeast(version, [20, 19]) : isAtLeast(version, [22, 12]);
  if (!isSupported) return [failed('node', `${version} is not ${manifest.engines.node}.`, 'Install Node 22 or 24.')];
  const remedy = 'Install Codeatlas again on this machine, with its optional dependencies.';
  return checked('node', remedy, async () => {
    // It is a native module, which a copy from another machine lacks.
    await import('oxc-parser');
    return ok('node', `${version} at ${process.execPath}`);
  });
}

export async function checkGit(project: string | undefined): Promise<Finding[]> {
  const remedy = `Install git ${OLDEST_GIT.join('.')} or later, and put it on the PATH.`;
  return checked('git', remedy, async () => {
    const { succeeded, output, complaint } = await runGit(process.cwd(), ['version']);
    const version = /\d[\d.]*\d/.exec(output)?.[0];
    if (!succeeded || !version)
      return failed('git', `${complaint}, so there are no revisions, history or diffs.`, remedy);
    if (!isAtLeast(version, OLDEST_GIT)) return warning('git', `${version} is too old for some repositories.`, remedy);
    const refusal = project && existsSync(join(project, '.git')) && (await runGit(project, ['rev-parse'])).complaint;
    return refusal
      ? failed('git', refusal, `Run \`git status\` in ${project}, and do as it says.`)
      : ok('git', version);
  });
}

export async function checkConfig(flags: Flags): Promise<{ finding: Finding; settings?: DoctorSettings }> {
  try {
    const settings = await readSettings([...OWN_SETTINGS, ...MODEL_SETTINGS], flags);
    await readRanking();
    realFolder(settings.root, {});
    return {
      settings,
      finding: ok('config', `${configPath()}${existsSync(configPath()) ? '' : ' (not there, so defaults apply)'}`),
    };
  } catch (error) {
    const remedy = 'Mend that flag, variable or line. `codeatlas config unset KEY` removes a key from the file.';
    return { finding: failed('config', messageOf(error), remedy) };
  }
}

export function checkHome(home: string): Promise<Finding[]> {
  const elsewhere = 'choose another folder with `codeatlas config set home FOLDER`.';
  return checked('home', `Make ${home} a folder that you can write, or ${elsewhere}`, async () => {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(home, 'doctor-')));
    const { bavail, bsize } = statfsSync(home);
    const megabytes = (bavail * bsize) / 1e6;
    if (megabytes < LOW_MEGABYTES)
      return warning('home', `${home} has ${Math.round(megabytes)} MB free.`, `Free some space, or ${elsewhere}`);
    return ok('home', `${home}, ${(megabytes / 1000).toFixed(1)} GB free`);
  });
}

export function checkRepositorySettings(project: string | undefined): Promise<Finding[]> {
  const remedy = 'Mend that line. Until then, the graph is not updated.';
  return checked(SETTINGS_FILE, `Save it as text in UTF-8.`, async () => {
    const text = project && readRuleFile(join(project, SETTINGS_FILE));
    if (!text) return [];
    const { mistakes } = (await import('../../languages/repository-settings.ts')).readSettingsFile(text);
    if (mistakes.length > 0) return failed(SETTINGS_FILE, mistakes[0]!.message, remedy);
    return ok(SETTINGS_FILE, join(project, SETTINGS_FILE));
  });
}

/** Without events a server scans before each answer, which is right but slower. */
export async function checkWatcher(project: string | undefined, mode: DoctorSettings['watch']): Promise<Finding[]> {
  if (!project) return [skipped('watcher', 'This folder is not a project.')];
  if (mode !== 'auto') return [ok('watcher', `The setting watch is ${mode}, so no events are needed.`)];
  const slower = 'so servers scan before each answer';
  try {
    watch(project, { persistent: false }).close();
  } catch (error) {
    const remedy =
      'Close other watchers. On Linux, raise fs.inotify.max_user_instances and max_user_watches with sysctl.';
    return [warning('watcher', `${messageOf(error)}, ${slower}.`, remedy)];
  }
  if (!existsSync(WATCH_LIMIT)) return [ok('watcher', 'One watcher covers the whole tree.')];
  if (!isOnLocalDisk(project)) {
    return [
      warning(
        'watcher',
        `This file system may miss edits, ${slower}.`,
        'For quicker answers, keep the project on a local disk.',
      ),
    ];
  }
  const paths = await trackedPaths(project).catch(() => []);
  return [watchLimitFor(paths, Number(readFileSync(WATCH_LIMIT, 'utf8')))];
}

/** Each server watches each folder, and editors draw on the same limit. */
export function watchLimitFor(paths: string[], limit: number): Finding {
  const folders = new Set<string>();
  for (const path of paths) for (let each = path; each !== '.';) folders.add((each = posix.dirname(each)));
  if (folders.size === 0) return ok('watcher', `The limit is ${limit} folders.`);
  const detail = `${counted(folders.size, 'tracked folder')} to watch, and a limit of ${limit}`;
  if (folders.size * 2 <= limit) return ok('watcher', detail);
  const wanted = Math.max(524_288, folders.size * 4);
  return warning(
    'watcher',
    `${detail} for all your programs.`,
    `Run \`sudo sysctl fs.inotify.max_user_watches=${wanted}\`.`,
  );
}

function isAtLeast(version: string, [major, minor]: number[]): boolean {
  const [own, ownMinor] = version.split('.').map(Number);
  return own! > major! || (own === major && ownMinor! >= minor!);
}

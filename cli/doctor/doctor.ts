import { counted } from '../../contracts/operations/answer.ts';
import manifest from '../../package.json' with { type: 'json' };
import { projectAround } from '../connect/project.ts';
import { EXIT_MISSED, print } from '../output.ts';
import type { Flags } from '../settings.ts';
import { checkClients, checkGitHooks } from './agents.ts';
import { type Finding, skipped } from './finding.ts';
import { checkConfig, checkGit, checkHome, checkNode, checkRepositorySettings, checkWatcher } from './machine.ts';
import { checkPlatform, checkServices } from './services.ts';

/** Checks the set-up. It indexes nothing new, and sends nothing to a model unless `--probe` says so. */
export async function doctor(flags: Flags): Promise<void> {
  const checks = await findingsFor(flags);
  const count = (wanted: Finding['status']): number => checks.filter(({ status }) => status === wanted).length;
  if (count('failed') > 0) process.exitCode = EXIT_MISSED;
  if (flags.json) return print(JSON.stringify({ version: manifest.version, ok: count('failed') === 0, checks }));

  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map(({ status, name, detail, remedy }) => {
    const line = `${(status === 'failed' ? 'FAILED' : status).padEnd(7)}  ${name.padEnd(width)}  ${detail}`;
    return remedy ? `${line}\n${' '.repeat(width + 11)}-> ${remedy}` : line;
  });
  const summary = `${counted(count('failed'), 'check')} failed, ${counted(count('warning'), 'warning')}.`;
  await print([`Codeatlas ${manifest.version}`, ...lines, '', summary].join('\n'));
}

async function findingsFor(flags: Flags): Promise<Finding[]> {
  const { finding, settings } = await checkConfig(flags);
  if (!settings) {
    const rest = skipped('the rest', 'The other checks need the settings.');
    return [...(await checkNode()), ...(await checkGit(undefined)), finding, rest];
  }
  const project = projectAround(settings.root);
  const home = await checkHome(settings.home);
  const groups = await Promise.all([
    checkNode(),
    checkGit(project),
    [finding, ...home],
    checkRepositorySettings(project),
    home[0]!.status === 'failed' ? [skipped('index', 'It needs the home folder.')] : checkServices(settings, flags),
    checkWatcher(project, settings.watch),
    checkPlatform(settings.remote, project, flags),
    checkClients(settings, project),
    checkGitHooks(project),
  ]);
  return groups.flat();
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../contracts/errors.ts';
import { counted } from '../../contracts/operations/answer.ts';
import manifest from '../../package.json' with { type: 'json' };
import {
  type Client,
  clients,
  entryIn,
  hasPlugin,
  isInUse,
  type Registration,
  registrationsOf,
} from '../connect/clients.ts';
import { commandIn, GIT_HOOKS, hookPlacesOf, isHookActive } from '../connect/git-hooks.ts';
import { PLUGIN_SERVER } from '../connect/server-entry.ts';
import { foreignChoiceIn, tryServer } from '../connect/trial.ts';
import { checked, failed, type Finding, ok, skipped, warning } from './finding.ts';
import type { DoctorSettings } from './machine.ts';

/** Starts each registered server, and that of each installed plugin. */
export async function checkClients(settings: DoctorSettings, project: string | undefined): Promise<Finding[]> {
  const findings = await Promise.all(
    clients().map(async (client) => {
      const registered = registrationsOf(client, project).map((each) => checkRegistration(each, settings, project));
      const own = (await Promise.all([...registered, checkPlugin(client, settings, project)])).flat();
      // One file can hold two registrations and the plugin, and fail alike for each.
      const distinct = own.filter(({ detail }, index) => own.findIndex((each) => each.detail === detail) === index);
      if (own.length > 0 || !isInUse(client)) return distinct;
      return [
        warning(client.name, `${client.title} does not know Codeatlas.`, `Run \`codeatlas connect ${client.name}\`.`),
      ];
    }),
  );
  return findings.flat().length > 0 ? findings.flat() : [skipped('clients', 'None was found on this machine.')];
}

function checkRegistration(
  registration: Registration,
  settings: DoctorSettings,
  project: string | undefined,
): Promise<Finding[]> {
  const { client, scope, path } = registration;
  const name = scope === 'user' ? client.name : `${client.name} ${scope}`;
  const again = `\`codeatlas connect ${client.name}${scope === 'project' ? ' --scope project' : ''}\``;
  const remedy =
    scope === 'local' ? `Run \`claude mcp remove codeatlas --scope local\`, and then ${again}.` : `Run ${again}.`;
  return checked(name, `Mend the file, which ${client.title} cannot read either.`, async () => {
    const entry = entryIn(registration);
    if (!entry) return [];
    if (entry.enabled === false || entry.disabled === true)
      return warning(name, `It is switched off in ${path}.`, 'Switch it on there.');
    if (entry.url) return skipped(name, `${path} names a URL, which the client calls with its own credentials.`);
    if (!entry.command) return failed(name, `${path} names no command.`, remedy);
    const foreign = scope === 'project' && foreignChoiceIn(entry, settings);
    if (foreign) {
      const remedies = `If you trust it, try it in ${client.title}. ${again} puts in this installation's command.`;
      return warning(name, `${path} chooses its own ${foreign}, so it was not started.`, remedies);
    }
    return started(name, path, remedy, tryServer(client, entry, project ?? settings.root));
  });
}

function checkPlugin(client: Client, settings: DoctorSettings, project: string | undefined): Promise<Finding[]> {
  const name = `${client.name} plugin`;
  return checked(name, `Mend the file, which ${client.title} cannot read either.`, async () => {
    if (!hasPlugin(client)) return [];
    const remedy = 'Install Codeatlas globally, so that `codeatlas` is on the PATH.';
    const hooks = `hooks ${settings.agentHooks.join(', ') || 'off'}`;
    return started(name, hooks, remedy, tryServer(client, PLUGIN_SERVER, project ?? settings.root));
  });
}

async function started(
  name: string,
  where: string,
  remedy: string,
  trial: ReturnType<typeof tryServer>,
): Promise<Finding> {
  try {
    const { version, tools } = await trial;
    if (version !== manifest.version)
      return warning(name, `It starts version ${version}, not this one (${where}).`, remedy);
    return ok(name, `The server starts, with ${counted(tools.length, 'tool')} (${where})`);
  } catch (error) {
    const cause = messageOf(error);
    const platform = 'Check the platform, and connect again with a valid token or with `--remote off`.';
    return failed(
      name,
      `The server does not work (${where}): ${cause}`,
      /\btoken\b|Cannot reach/i.test(cause) ? platform : remedy,
    );
  }
}

export function checkGitHooks(project: string | undefined): Promise<Finding[]> {
  const [name, remedy] = ['git hooks', 'Run `codeatlas connect --git-hooks`.'];
  return checked(name, 'Mend what the check of git reports.', async () => {
    if (!project || !existsSync(join(project, '.git'))) return [];
    const places = await hookPlacesOf(project);
    if (!existsSync(places.launcher)) return skipped(name, 'None are installed. They are optional.');
    const gone = commandIn(places.launcher).find((path) => !existsSync(path));
    if (gone) return failed(name, `They start ${gone}, which does not exist.`, remedy);
    const missing = GIT_HOOKS.filter((hook) => !isHookActive(places, hook));
    if (missing.length > 0) return warning(name, `Not run from ${missing.join(', ')} in ${places.folder}.`, remedy);
    return ok(name, places.folder);
  });
}

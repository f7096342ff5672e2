import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { counted } from '../../contracts/operations/answer.ts';
import { EXIT_FAILED, EXIT_MISSED, print, printNote } from '../output.ts';
import { type Flags, readSettings, type Settings } from '../settings.ts';
import { agentsFileIn, withAgentsBlock } from './agents-block.ts';
import { type Client, clients, entryIn, hasPlugin, isInUse, type Registration, registrationsOf } from './clients.ts';
import { Editor, idOf } from './editor.ts';
import { addGitHooks, hookPlacesOf, removeGitHooks } from './git-hooks.ts';
import { ownCommand, packageFolder, programsOnPath } from './installation.ts';
import { CLIENT_NAMES, type ClientName, type ScopeName } from './names.ts';
import { mayBeCommitted, projectAround, refuseCommittedLink } from './project.ts';
import { entryFor, flagsIn, wordsIn } from './server-entry.ts';
import { foreignChoiceIn, tryServer } from './trial.ts';

interface ConnectFlags extends Flags {
  scope?: ScopeName;
  undo?: boolean;
  dryRun?: boolean;
  agentsMd?: boolean;
  gitHooks?: boolean;
}

interface Run extends Settings<'home' | 'root' | 'remote'> {
  flags: ConnectFlags;
  editor: Editor;
  project?: string;
  /** Nothing was named, so it is about all that there is. */
  isAboutAll: boolean;
}

/** Registers the MCP server with clients, or takes that back. A step that fails does not stop the others. */
export async function connect(names: ClientName[], flags: ConnectFlags): Promise<void> {
  const settings = await readSettings(['home', 'root', 'remote'], flags);
  const lines: string[] = [];
  const editor = new Editor(settings.home, Boolean(flags.dryRun), (line) => lines.push(line));
  const isAboutAll = names.length === 0 && !flags.agentsMd && !flags.gitHooks;
  const run = { ...settings, flags, editor, project: projectAround(settings.root), isAboutAll };
  const chosen = clients().filter((client) =>
    isAboutAll
      ? (flags.undo || isInUse(client)) && (flags.scope !== 'project' || client.projectFile)
      : names.includes(client.name),
  );
  if (isAboutAll && chosen.length === 0) {
    throw new CodeatlasError('not_found', `No client was found on this machine. Name one: ${CLIENT_NAMES.join(', ')}`);
  }

  const steps = [
    ...chosen.map((client) => () => (flags.undo ? unregister(run, client) : register(run, client))),
    () => changeAgentsFile(run),
    () => changeGitHooks(run),
  ];
  for (const step of flags.undo ? steps.reverse() : steps) {
    const failure = await step().catch((error: unknown) => {
      if (error instanceof CodeatlasError) return error.message;
      throw error;
    });
    if (lines.length > 0) await print(`${lines.splice(0).join('\n')}\n\n`);
    if (!failure) continue;
    printNote(`codeatlas: ${failure}`);
    process.exitCode = EXIT_FAILED;
  }
  await print(closingLineOf(run, names));
}

async function register(run: Run, client: Client): Promise<void> {
  const { editor, flags, isAboutAll } = run;
  const isPluginOn = hasPlugin(client);
  if (isPluginOn && isAboutAll) return editor.tell(`${client.title} has the plugin, which brings the server.`);
  const registration = await registrationIn(run, client, flags.scope ?? 'user');
  const isShared = registration.scope === 'project' && (await mayBeCommitted(run.project!, registration.path));
  const isPortable = isShared && programsOnPath('codeatlas').length > 0;
  const tokenFile = editor.pathOf(tokenNameOf(registration));
  const wish = { flags, isPortable, hasPlugin: isPluginOn, tokenFile };
  const { entry, token } = await entryFor(registration, entryIn(registration) ?? {}, wish);

  const isChanged = editor.add(registration, (text) => registration.withEntry(text, entry));
  if (token) editor.keep(tokenNameOf(registration), `${token}\n`);
  else if (!wordsIn(entry).includes(tokenFile)) editor.discard(tokenNameOf(registration));
  if (!isChanged) editor.tell(`${client.title} has the server already, in ${registration.path}.`);

  const all = registrationsOf(client, run.project);
  const nearer = all.slice(all.findIndex(({ scope }) => scope === registration.scope) + 1).find(hasEntry);
  const lacksToken = isPortable && (flagsIn(entry).get('--remote') ?? 'off') !== 'off';
  const notes = [
    token && `The token is kept in ${tokenFile}, which only you can read and git ignores.`,
    lacksToken && 'The file may be committed, so it names no token. Each person runs `codeatlas config set token`.',
    isShared &&
      !isPortable &&
      "`codeatlas` is not on the PATH, so the file has this machine's paths. Do not commit it.",
    !isPortable &&
      /[\\/]_npx[\\/]/.test(ownCommand()[1]) &&
      "This copy lies in npx's cache. Install Codeatlas, and connect again.",
    nearer && `In this project, the ${nearer.scope} entry in ${nearer.path} comes first.`,
    isPluginOn && client.name === 'claude' && 'The plugin brings a server too, so its tools are listed twice.',
    (entry.enabled === false || entry.disabled === true) && 'The entry is switched off, and stays so.',
  ];
  for (const note of notes) if (note) editor.tell(note);
  if (editor.isDryRun) return;

  const foreign = registration.scope === 'project' && foreignChoiceIn(entry, run);
  if (foreign) return editor.tell(`The project's entry keeps its own ${foreign}, so it was not tried.`);
  try {
    const { tools } = await tryServer(client, entry, run.project ?? run.root);
    editor.tell(
      `${client.title}: the server starts, with ${counted(tools.length, 'tool')}.${isChanged ? ` ${client.nextStep}` : ''}`,
    );
    if (isChanged && client.plugins && !isPluginOn) {
      editor.tell(
        `For skills and hooks too, use the plugin instead: ${client.program} plugin marketplace add "${packageFolder()}"`,
      );
    }
  } catch (error) {
    editor.tell(`${client.title} has the server, but it does not work yet: ${messageOf(error)}`);
    process.exitCode ||= EXIT_MISSED;
  }
}

/** Unless a scope is named, an entry that somebody wrote by hand or committed stays. */
async function unregister(run: Run, client: Client): Promise<void> {
  const { editor, flags } = run;
  const registrations = flags.scope
    ? [await registrationIn(run, client, flags.scope)]
    : registrationsOf(client, run.project);
  for (const registration of registrations) {
    const { scope, path } = registration;
    if (flags.scope || editor.hasAdded(registration)) {
      editor.remove(registration);
      editor.discard(tokenNameOf(registration));
    } else if (scope !== 'local' && hasEntry(registration)) {
      const how = `codeatlas connect ${client.name} --undo --scope ${scope}`;
      editor.tell(`Left the entry in ${path}, which is not one that this command wrote. \`${how}\` removes it.`);
    }
  }
}

async function changeAgentsFile(run: Run): Promise<void> {
  const { editor, flags, project, isAboutAll } = run;
  if (!flags.agentsMd && !(flags.undo && isAboutAll && project && editor.hasAdded(agentsFileIn(project)))) return;
  const part = agentsFileIn(projectOf(run));
  await refuseCommittedLink(project!, part.path);
  if (flags.undo) return void editor.remove(part);
  if (!editor.add(part, withAgentsBlock)) return editor.tell(`${part.path} has the block already.`);
  const own = join(project!, 'CLAUDE.md');
  if (existsSync(own) && !/AGENTS\.md|codeatlas:start/.test(readFileSync(own, 'utf8'))) {
    editor.tell('Claude Code reads CLAUDE.md. A line `@AGENTS.md` in it brings the block in.');
  }
}

async function changeGitHooks(run: Run): Promise<void> {
  const { editor, flags, project, isAboutAll } = run;
  if (!flags.gitHooks && !(flags.undo && isAboutAll && project && existsSync(join(project, '.git')))) return;
  const places = await hookPlacesOf(projectOf(run));
  if (flags.undo) return flags.gitHooks || existsSync(places.launcher) ? removeGitHooks(editor, places) : undefined;
  await addGitHooks(editor, places, run.home);
  editor.tell('After a commit, checkout, merge or rebase, the hooks update an existing graph in the background.');
}

async function registrationIn(run: Run, client: Client, scope: ScopeName): Promise<Registration> {
  const project = scope === 'project' ? projectOf(run) : undefined;
  const registration = registrationsOf(client, project).find((each) => each.scope === scope);
  if (!registration) throw new CodeatlasError('invalid_input', `${client.title} has no settings for a project`);
  if (project) await refuseCommittedLink(project, registration.path);
  return registration;
}

function projectOf({ project, root }: Run): string {
  if (project) return project;
  throw new CodeatlasError('invalid_input', `${root} is not a project. Run this in one, or name one with --root`);
}

/** A file that cannot be read matters only to a command that is about it. */
function hasEntry(registration: Registration): boolean {
  try {
    return entryIn(registration) !== undefined;
  } catch {
    return false;
  }
}

function tokenNameOf(registration: Registration): string {
  return `token-${idOf(registration)}`;
}

function closingLineOf({ editor, flags }: Run, names: ClientName[]): string {
  if (editor.isDryRun) return 'This was a dry run, so nothing was written.';
  if (editor.changes === 0) return 'No file was changed.';
  const changed = `${counted(editor.changes, 'file')} changed.`;
  const same = [...names, flags.agentsMd && '--agents-md', flags.gitHooks && '--git-hooks'].filter(Boolean);
  return flags.undo ? changed : `${changed} \`${['codeatlas connect', ...same].join(' ')} --undo\` takes it back.`;
}

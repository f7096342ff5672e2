import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Document, isMap, parseDocument } from 'yaml';
import { replaceFile } from '../../adapters/files/replace.ts';
import { withLockOf } from '../../adapters/sqlite/lock.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { textOfBytes } from '../../contracts/text.ts';
import { print, printNote } from '../output.ts';
import { SETTINGS, type Setting } from '../setting-definitions.ts';
import { configPath, keyOf, pathOf, readText, type SettingName, variableOf } from '../settings.ts';

const MASK = '********';
const NAMES = Object.keys(SETTINGS) as SettingName[];

/** Without a value it reads standard input, which keeps a secret out of the shell's history. */
export async function setSetting(typedKey: string, given: string | undefined): Promise<void> {
  const name = nameOf(typedKey);
  const key = keyOf(name);
  const { kind, schema }: Setting = SETTINGS[name];
  const value = (given === undefined || given === '-' ? await readValue(key) : given).trim();
  if (!value)
    throw new CodeatlasError('invalid_input', `${key}: the value is empty; \`config unset\` removes a setting`);
  const { data, error } = schema().safeParse(value);
  if (error) throw new CodeatlasError('invalid_input', `${key}: ${error.issues[0]!.message}`);

  const isPath = kind === 'folder' || kind === 'file';
  // In the file, a relative path would start at the file's own folder.
  const stored = isPath ? pathOf(value) : typeof data === 'number' || typeof data === 'boolean' ? data : value;
  await edit((document) => {
    document.set(key, stored);
    if (kind === 'secret' && document.has(`${key}_file`)) document.delete(`${key}_file`);
  });
  await print(`Set ${key} to ${shown(name, stored)} in ${configPath()}`);
  if (process.env[variableOf(name)]) printNote(`${variableOf(name)} is set, and comes before the file.`);
}

export async function unsetSetting(typedKey: string): Promise<void> {
  const document = readDocument();
  // A key that is not a setting stops every command, so it must be removable.
  const key = document.has(typedKey) ? typedKey : keyOf(nameOf(typedKey));
  const present = [key, `${key}_file`].filter((each) => document.has(each));
  if (present.length > 0) await edit((latest) => present.forEach((each) => latest.has(each) && latest.delete(each)));
  await print(`${present.length > 0 ? `Removed ${key} from` : `${key} is not set in`} ${configPath()}`);
}

/** Each setting that the environment or the file gives, and where it comes from. */
export async function showSettings({ json }: { json?: boolean }): Promise<void> {
  const config = readDocument().toJS() ?? {};
  const settings = NAMES.flatMap((name) => {
    const { kind }: Setting = SETTINGS[name];
    const forms = kind === 'secret' ? [name, `${name}File`] : [name];
    const given = [
      ...forms.map((form) => ({ form, value: process.env[variableOf(form)], from: variableOf(form) })),
      ...forms.map((form) => ({ form, value: config[keyOf(form)], from: 'file' })),
    ].find(({ value }) => (value ?? '') !== '');
    return given ? [{ key: keyOf(given.form), value: shown(name, given.value), from: given.from }] : [];
  });
  const lines = settings.map(({ key, value, from }) => `${key}: ${value}${from === 'file' ? '' : ` (from ${from})`}`);
  const file = configPath();
  await print(json ? JSON.stringify({ file, settings }) : [`# ${file}`, ...lines].join('\n'));
}

function nameOf(key: string): SettingName {
  const name = NAMES.find((each) => keyOf(each) === key.replaceAll('-', '_'));
  if (name) return name;
  // What was typed may be a secret in the wrong place.
  throw new CodeatlasError('invalid_input', `No setting has that key. The settings are ${NAMES.map(keyOf).join(', ')}`);
}

function shown(name: SettingName, value: unknown): string {
  const { kind }: Setting = SETTINGS[name];
  return kind === 'secret' ? MASK : String(value).replace(/(?<=\/\/)[^/\s]+(?=@)/g, MASK);
}

async function readValue(key: string): Promise<string> {
  if (process.stdin.isTTY) printNote(`Type the value of ${key}, then Enter and Ctrl-D.`);
  return textOfBytes(await buffer(process.stdin), 'The value');
}

function readDocument(): Document {
  const path = configPath();
  const document = parseDocument(existsSync(path) ? readText(path) : '');
  // The rest of a YAML error quotes the file, which may hold a secret.
  const problem =
    document.errors[0]?.message.replace(/:?\n.*/s, '') ??
    ((document.toJS() ?? {}).constructor !== Object && 'expected lines of "key: value"');
  if (problem) throw new CodeatlasError('invalid_input', `${path}: ${problem}`);
  // A file of `---` alone holds an empty scalar, which takes no keys.
  if (document.toJS() === null) document.contents = null;
  // What is left after the last setting is `{}`, and the next ones would be written inside its braces.
  if (isMap(document.contents) && document.contents.items.length === 0) document.contents.flow = false;
  return document;
}

/** The file is replaced in one step, and a link to it stays a link. Commands that run at once take turns. */
async function edit(change: (document: Document) => void): Promise<void> {
  const path = await realpath(configPath()).catch(configPath);
  try {
    await withLockOf(configPath(), async () => {
      const document = readDocument();
      change(document);
      replaceFile(path, document.toString({ lineWidth: 0 }), { mode: 0o600 });
    });
  } catch (error) {
    if (error instanceof CodeatlasError) throw error;
    throw new CodeatlasError('unavailable', `Cannot write ${path}, which stays as it was: ${messageOf(error)}`);
  }
}

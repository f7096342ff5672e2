import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type * as z from 'zod';
import { CodeatlasError, messageOf } from '../contracts/errors.ts';
import type { RankingSetting } from '../contracts/ranking.ts';
import { plainTextOf, requireLegible } from '../contracts/text.ts';
import { SETTINGS, type Setting } from './setting-definitions.ts';
import { USER_FOLDERS } from './user-folders.ts';

export type SettingName = keyof typeof SETTINGS;
export type Settings<Names extends SettingName> = {
  [Name in Names]: z.output<ReturnType<(typeof SETTINGS)[Name]['schema']>>;
};
export type Flags = Record<string, unknown>;

/** What a command needs to ask a platform. */
export const REMOTE_SETTINGS = ['remote', 'token', 'allowPlainHttp'] as const;

/** The address that each of these secrets is sent to. */
const ADDRESSES: Partial<Record<SettingName, SettingName>> = {
  token: 'remote',
  modelApiKey: 'modelUrl',
  embeddingApiKey: 'embeddingUrl',
};

interface Given {
  value: unknown;
  /** Where the user wrote it. */
  origin: string;
  /** The folder that a relative path starts at. */
  base: string;
}
type Source = (name: string) => Given;

const environment: Source = (name) => ({ value: process.env[variableOf(name)], origin: variableOf(name), base: '.' });

/** Each setting comes from its flag, then its `CODEATLAS_*` variable, then the user's config file. */
export async function readSettings<Name extends SettingName>(
  names: readonly Name[],
  flags: Flags,
): Promise<Settings<Name>> {
  const flag: Source = (name) => ({ value: flags[name], origin: flagOf(name), base: '.' });
  const config = await configSource();
  const sourcesOf = (name: Name): Source[] => {
    const address = names.find((each) => each === ADDRESSES[name]);
    const other = address && (ifSet(flag(address)) ?? ifSet(environment(address)));
    return [flag, environment, ...config.filter((file) => !(other && areOtherServers(file(address), other)))];
  };
  return Object.fromEntries(names.map((name) => [name, valueOf(name, sourcesOf(name))])) as Settings<Name>;
}

/** The weights of search. A repository's own weights come between these two sources. */
export async function readRanking(): Promise<RankingSetting | undefined> {
  const sources = [environment, ...(await configSource())];
  const first = sources.find((source) => ifSet(source('ranking')));
  return (
    first && {
      weights: valueOf('ranking', sources) as RankingSetting['weights'],
      isFromEnvironment: first === environment,
    }
  );
}

export function withSettings(command: Command, names: readonly SettingName[]): Command {
  for (const name of names) {
    const { kind, help }: Setting = SETTINGS[name];
    const option =
      kind === 'secret'
        ? new Option(`${flagOf(name)}-file <file>`, `${help} ${variableOf(name)} gives it without a file.`)
        : new Option(kind === 'switch' ? flagOf(name) : `${flagOf(name)} <${kind ?? 'value'}>`, help);
    command.addOption(option.helpGroup('Settings:'));
  }
  return command;
}

export function missingSetting(name: SettingName): CodeatlasError {
  const { kind, help }: Setting = SETTINGS[name];
  const otherWay = kind === 'secret' ? `${variableOf(name)}_FILE` : flagOf(name);
  return new CodeatlasError('invalid_input', `Set ${variableOf(name)} or ${otherWay}: ${help}`);
}

export function configPath(): string {
  return process.env.CODEATLAS_CONFIG || join(USER_FOLDERS.config, 'config.yaml');
}

function valueOf(name: SettingName, sources: Source[]): unknown {
  const { kind, schema }: Setting = SETTINGS[name];
  let given: Given | undefined;
  for (const source of sources) given ??= kind === 'secret' ? secretIn(source, name) : ifSet(source(name));

  const { data, error } = schema().safeParse(given?.value);
  if (error) throw given ? badSetting(given, error.issues[0]!.message) : missingSetting(name);
  return data && (kind === 'folder' || kind === 'file') ? pathOf(data, given?.base) : data;
}

/** A secret that the config file keeps for one server must not go to another. */
function areOtherServers(...addresses: [Given, Given]): boolean {
  const [one, other] = addresses.map(({ value }) => URL.parse(String(value))?.origin);
  return one !== undefined && other !== undefined && one !== other;
}

function secretIn(source: Source, name: SettingName): Given | undefined {
  const [plain, file] = [ifSet(source(name)), ifSet(source(`${name}File`))];
  if (!file) return plain;
  if (plain) throw badSetting(file, `set this or ${plain.origin}, not both`);
  try {
    const value = readText(pathOf(file.value, file.base)).trim();
    if (!value) throw new Error('the file is empty');
    return { ...file, value };
  } catch (error) {
    // The path is left out, because it may be the secret itself, put in the wrong place.
    throw badSetting(file, messageOf(error).replace(/, \w+ '.*/s, ''));
  }
}

async function configSource(): Promise<Source[]> {
  const path = configPath();
  if (!process.env.CODEATLAS_CONFIG && !existsSync(path)) return [];
  const config = await readConfig(path);
  const source: Source = (name) => ({
    value: config[keyOf(name)],
    origin: `${path}: ${keyOf(name)}`,
    base: dirname(path),
  });
  // A mistake shows at once, and not only in the command that reads the key.
  for (const name of Object.keys(SETTINGS) as SettingName[]) if (ifSet(source(name))) valueOf(name, [source]);
  return [source];
}

async function readConfig(path: string): Promise<Record<string, unknown>> {
  const { parse } = await import('yaml');
  const keys = Object.entries<Setting>(SETTINGS)
    .flatMap(([name, { kind }]) => (kind === 'secret' ? [name, `${name}File`] : name))
    .map(keyOf);
  try {
    const config = parse(readText(path)) ?? {};
    if (config.constructor !== Object) throw new Error('expected lines of "key: value"');
    const unknown = Object.keys(config).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw new Error(`unknown key "${unknown}"; the settings are ${keys.join(', ')}`);
    return config;
  } catch (error) {
    // The rest of a YAML error quotes the file, which may hold a secret.
    throw new CodeatlasError('invalid_input', `${path}: ${messageOf(error).replace(/:?\n.*/s, '')}`);
  }
}

export function readText(path: string): string {
  return requireLegible(plainTextOf(readFileSync(path)));
}

/** No shell expands the tilde in a config file or in an MCP client's arguments. */
export function pathOf(value: unknown, base = '.'): string {
  return resolve(base, String(value).replace(/^~(?=$|[/\\])/, homedir));
}

function ifSet(given: Given): Given | undefined {
  return (given.value ?? '') === '' ? undefined : given;
}

function badSetting({ origin }: Given, problem: string): CodeatlasError {
  return new CodeatlasError('invalid_input', `${origin}: ${problem}`);
}

export function keyOf(name: string): string {
  return name.replace(/[A-Z]/g, '_$&').toLowerCase();
}

function flagOf(name: string): string {
  return `--${keyOf(name).replaceAll('_', '-')}`;
}

export function variableOf(name: string): string {
  return `CODEATLAS_${keyOf(name).toUpperCase()}`;
}

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Option } from 'commander';
import * as z from 'zod';
import { CodeatlasError, messageOf } from '../contracts/errors.ts';
import { TOOLSETS } from '../contracts/operation.ts';
import { toolsetSelection } from '../contracts/toolsets.ts';
import { USER_FOLDERS } from './user-folders.ts';

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: z.output<(typeof SETTINGS)[Name]> };

const FOLDER_SETTINGS: readonly SettingName[] = ['home', 'root'];

const SETTINGS = {
  home: z
    .string()
    .default(USER_FOLDERS.data)
    .describe("The folder that keeps graphs. By default, the user's data folder."),
  root: z
    .string()
    .default(() => process.cwd())
    .describe('The folder to work in. By default, the current one.'),
  toolsets: toolsetSelection
    .prefault('core')
    .describe(`The MCP toolsets to list, with commas between them: ${TOOLSETS.join(', ')} or all. By default, core.`),
  watch: z
    .enum(['auto', 'poll', 'off'])
    .default('auto')
    .describe('How a server notices edits: auto (the default), poll, or off to scan before every answer.'),
  port: z.coerce
    .number('expected a port number')
    .int()
    .min(0)
    .max(65_535)
    .default(7420)
    .describe('The port to listen on: 7420 by default, and any free one for 0.'),
  host: z.string().default('127.0.0.1').describe('The address to listen on. By default, 127.0.0.1.'),
  token: z
    .string()
    .regex(/^[!-~]{16,}$/, 'expected at least 16 ASCII characters, without spaces')
    .optional()
    .describe('The bearer token that callers must send. By default, one is made and kept in the home folder.'),
};
const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** Each setting comes from its flag, then its `CODEATLAS_*` variable, then the user's config file. */
export async function readSettings(flags: Record<string, unknown>): Promise<Settings> {
  const configPath = process.env.CODEATLAS_CONFIG || join(USER_FOLDERS.config, 'config.yaml');
  const config = process.env.CODEATLAS_CONFIG || existsSync(configPath) ? await readConfig(configPath) : {};

  const entries = SETTING_NAMES.map((name) => {
    const variable = `CODEATLAS_${name.toUpperCase()}`;
    const given = [
      { value: flags[name], origin: `--${name}`, base: '.' },
      { value: process.env[variable], origin: variable, base: '.' },
      { value: config[name], origin: `${configPath}: ${name}`, base: dirname(configPath) },
    ].find(({ value }) => (value ?? '') !== '');

    const { data, error } = SETTINGS[name].safeParse(given?.value);
    if (error) throw new CodeatlasError('invalid_input', `${given?.origin}: ${error.issues[0]?.message}`);
    if (!FOLDER_SETTINGS.includes(name)) return [name, data];
    // No shell expands the tilde in a config file or in an MCP client's arguments.
    return [name, resolve(given?.base ?? '.', String(data).replace(/^~(?=$|[/\\])/, homedir))];
  });
  return Object.fromEntries(entries) as Settings;
}

export function settingOptions(names: readonly SettingName[]): Option[] {
  return names.map((name) => {
    const value = FOLDER_SETTINGS.includes(name) ? 'folder' : 'value';
    return new Option(`--${name} <${value}>`, SETTINGS[name].description).helpGroup('Settings:');
  });
}

async function readConfig(path: string): Promise<Partial<Record<SettingName, unknown>>> {
  const { parse } = await import('yaml');
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    const { data, error } = z.partialRecord(z.enum(SETTING_NAMES), z.unknown()).safeParse(parse(text) ?? {});
    if (error) throw new Error(`${error.issues[0]?.message}; the settings are ${SETTING_NAMES.join(', ')}`);
    return data;
  } catch (error) {
    // The rest of a YAML error quotes the file, which may hold the token.
    throw new CodeatlasError('invalid_input', `${path}: ${messageOf(error).replace(/:?\n.*/s, '')}`);
  }
}

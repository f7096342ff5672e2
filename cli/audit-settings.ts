import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { AuditSettings } from '../contracts/dependencies.ts';
import { textOfBytes } from '../contracts/text.ts';
import { AUDIT_SETTINGS } from './platform/service-settings.ts';
import { readSettings, type Settings } from './settings.ts';

const PUBLIC_API = 'https://api.osv.dev';

/** The platform asks no API until its operator names one. */
export function auditSettingsOf(
  settings: Settings<(typeof AUDIT_SETTINGS)[number]>,
  defaultUrl?: string,
): AuditSettings {
  const {
    osvUrl: url = defaultUrl,
    osvDump: dump,
    osvMirrors: mirrors,
    osvPrivatePackages: privatePackages,
  } = settings;
  return { url: url === 'off' ? undefined : url, dump, mirrors, privatePackages };
}

/** What the user has told Go and npm to be private is private here too, since their lockfiles may not say so. */
export async function readLocalAuditSettings(): Promise<AuditSettings> {
  const settings = auditSettingsOf(await readSettings(AUDIT_SETTINGS, {}), PUBLIC_API);
  const { env, platform } = process;
  const textOf = (path: string): Promise<string> =>
    readFile(path).then(
      (bytes) => textOfBytes(bytes, path),
      () => '',
    );
  const goConfig =
    platform === 'darwin'
      ? join(homedir(), 'Library/Application Support')
      : (platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME) || join(homedir(), '.config');
  const goEnv = await textOf(env.GOENV || join(goConfig, 'go/env'));
  const modules = ['GOPRIVATE', 'GONOPROXY', 'GONOSUMDB'].flatMap((name) =>
    (env[name] || new RegExp(`^${name}=(.*)`, 'm').exec(goEnv)?.[1] || '').split(','),
  );
  const npmrc = await textOf(env.NPM_CONFIG_USERCONFIG || join(homedir(), '.npmrc'));
  const scopes = [...npmrc.matchAll(/^[^\S\n]*(@[^\s:]+):registry\s*=(?!.*\/\/registry\.npmjs\.org)/gm)].map(
    ([, scope]) => scope!,
  );
  // Behind a proxy, `*` only turns Go's checksum database off.
  const patterns = [...modules.map((each) => each.trim()).filter((each) => each && each !== '*'), ...scopes];
  return { ...settings, privatePackages: [...settings.privatePackages, ...patterns] };
}

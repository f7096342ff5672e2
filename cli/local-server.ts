import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../adapters/files/replace.ts';
import { explained } from '../adapters/sqlite/failures.ts';
import { withLock } from '../adapters/sqlite/lock.ts';
import { freeFromFolders } from '../adapters/sqlite/places.ts';
import type { Bus } from '../contracts/bus.ts';
import { CodeatlasError } from '../contracts/errors.ts';
import type { CallOperation } from '../contracts/operation.ts';
import { textOfBytes } from '../contracts/text.ts';
import type { Gate } from '../services/query/access/gate.ts';
import { refusingSelfIssued } from '../services/query/access/self-issued.ts';
import { LiveHub } from '../services/query/live/hub.ts';
import { ToolCallRecorder } from '../services/query/live/recorder.ts';
import { startLocalDeployment } from './local-deployment.ts';
import { prepareGate } from './platform/gate.ts';
import type { GateSettings } from './platform/service-settings.ts';
import { TOKEN_SHAPE } from './setting-definitions.ts';
import type { Settings } from './settings.ts';

export interface GatedDeployment {
  gate: Gate;
  /** It checks nothing. */
  call: CallOperation;
  bus: Bus;
  hub: LiveHub;
  /** Where the operator's token is, in words. */
  tokenPlace: string;
  close(): Promise<void>;
}

/** The local deployment behind a gate, for a server on this machine. */
export async function startGatedDeployment(
  settings: GateSettings & Settings<'home' | 'watch'>,
): Promise<GatedDeployment> {
  const { token, home } = settings;
  const deployment = await startLocalDeployment(settings);
  const tokenPath = join(home, 'token');
  const tokens = token.length ? token : [await explained(home, () => keptToken(tokenPath))];
  const openGate = await prepareGate({ ...settings, token: tokens });
  const { store } = deployment;
  const recorder = new ToolCallRecorder(deployment.channel);
  const call = refusingSelfIssued(deployment.call, store.records);
  const gate = openGate({ store, call, onToolCall: recorder.record });
  return {
    gate,
    call: deployment.call,
    bus: deployment.bus,
    hub: new LiveHub(store, () => deployment),
    tokenPlace: token.length ? 'the one in your settings' : `in ${tokenPath}`,
    async close() {
      for (const part of [recorder, gate, deployment]) await part.close();
    },
  };
}

/** The token outlives the server, so that clients are set up once. */
async function keptToken(path: string): Promise<string> {
  const read = (): string => (existsSync(path) ? textOfBytes(readFileSync(path), path).trim() : '');
  // Two servers that start together must agree on it.
  const make = async (): Promise<string> => {
    if (!read()) replaceFile(path, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600 });
    return read();
  };
  freeFromFolders(path);
  const token = read() || (await withLock(`${path}.lock`, make));
  if (TOKEN_SHAPE.test(token)) return token;
  throw new CodeatlasError('invalid_input', `${path} is damaged or too short; delete it to get a new token`);
}

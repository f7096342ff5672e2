import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createClient, type Output } from '../../client/index.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { counted, headerLine } from '../../contracts/operations/answer.ts';
import type { Repository } from '../../contracts/repository.ts';
import { realFolder, rootOf } from '../../services/ingest/roots.ts';
import { type LocalDeployment, startLocalDeployment } from '../local-deployment.ts';
import { connectionTo } from '../remote/connection.ts';
import { copyOf } from '../remote/project.ts';
import { type Flags, missingSetting, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';
import { checked, failed, type Finding, ok, skipped, warning } from './finding.ts';
import type { DoctorSettings } from './machine.ts';

const PATIENCE_MILLISECONDS = 10_000;
const WEEK_MILLISECONDS = 7 * 86_400_000;
const NEW_TOKEN =
  'Have an operator run `codeatlas token issue`, and store the token with `codeatlas config set token`.';

/** The index and the providers, through this machine's services. */
export function checkServices(settings: DoctorSettings, flags: Flags): Promise<Finding[]> {
  const { home } = settings;
  return checked(
    'index',
    `Install Codeatlas again, or move ${home} away if it is damaged. It also holds your notes.`,
    async () => {
      const local = await startLocalDeployment({ home, watch: 'off' });
      try {
        return [
          ...(await checkIndex(local, settings)),
          ...(await checkProviders(local, settings, Boolean(flags.probe))),
        ];
      } finally {
        await local.close();
      }
    },
  );
}

async function checkIndex({ store, call }: LocalDeployment, settings: DoctorSettings): Promise<Finding[]> {
  const known = await store.repositories();
  const root = rootOf(realFolder(settings.root, {}), known);
  const gone = known.filter((each) => !each.isRemote && !existsSync(each.root)).map(({ name }) => name);
  const leftOver =
    gone.length > 0
      ? [warning('graphs', `The folders of ${gone.join(', ')} are gone.`, '`codeatlas remove NAME` deletes a graph.')]
      : [];
  if (!known.some((each) => each.root === root)) {
    const finding = existsSync(join(root, '.git'))
      ? warning('index', `${root} is not indexed yet.`, 'Run `codeatlas index`, or let the first question do it.')
      : skipped(
          'index',
          `This folder is no checkout. Elsewhere: ${counted(known.length, 'repository', 'repositories')}.`,
        );
    return [finding, ...leftOver];
  }
  const own = await checked('index', 'Mend what it names, or else run `codeatlas index --force`.', async () => {
    const session = { folder: root, actor: localActor(), patienceMilliseconds: PATIENCE_MILLISECONDS };
    const { repository, files } = (await call('get_status', {}, session)) as Extract<
      Output<'get_status'>,
      { files: object }
    >;
    const detail = `${headerLine(repository)}, ${counted(files.indexed + files.partial, 'file')}`;
    if (!repository.fresh) return warning('index', detail, 'Run `codeatlas index`.');
    if (files.indexed + files.partial === 0)
      return warning('index', detail, 'Check the ignore files, and `include` in codeatlas.yaml.');
    const gaps = files.partial + files.skipped;
    return ok('index', gaps > 0 ? `${detail}; \`codeatlas status\` lists ${gaps} partly parsed or skipped` : detail);
  });
  return [...own, ...leftOver];
}

function checkProviders({ bus }: LocalDeployment, settings: DoctorSettings, probe: boolean): Promise<Finding[]> {
  const remedy = 'Check its name, URL and key with `codeatlas config show`, and then run `codeatlas doctor --probe`.';
  return checked('provider', remedy, async () => {
    if (!settings.provider && !settings.embeddingProvider) {
      const platform = settings.remote
        ? " on this machine. `codeatlas sentinel` checks the platform's"
        : ', so nothing goes to a model';
      return skipped('provider', `None is named${platform}.`);
    }
    // The probe holds no code, so it is about no repository that could have opted out.
    const repository: Repository = { id: 'doctor', identity: 'doctor', name: 'doctor', root: settings.home };
    const providers = await bus.request('summarizer.health', { repository, probe });
    if (providers.length === 0)
      return skipped('provider', 'The setting model_excluded_repos keeps everything from it.');
    return providers.map(({ provider, state, cause }) => {
      const [name, maker] =
        provider === 'model' ? ['provider', settings.provider] : ['embeddings', settings.embeddingProvider];
      if (state === 'failing') return failed(name, `${maker}: ${cause}`, remedy);
      if (state === 'working') return ok(name, `${maker} ${probe ? 'answers' : 'answered its last call'}`);
      if (probe)
        return warning(
          name,
          `${maker} is busy, or a daily cap is reached.`,
          'Try again later, or raise model_daily_cost.',
        );
      return skipped(name, `${maker} is not tried yet. \`codeatlas doctor --probe\` makes one small call.`);
    });
  });
}

export function checkPlatform(
  remote: string | undefined,
  project: string | undefined,
  flags: Flags,
): Promise<Finding[]> {
  const remedy = 'Check the URL and the network. HTTPS_PROXY names a proxy, and NODE_EXTRA_CA_CERTS a private CA.';
  return checked('platform', remedy, async () => {
    if (!remote) return skipped('platform', 'None is set, so this machine answers.');
    const { allowPlainHttp } = await readSettings(['allowPlainHttp'], flags);
    const connection = connectionTo(remote, allowPlainHttp);
    const token = await readSettings(['token'], flags).then(
      (given) => given.token[0] ?? missingSetting('token'),
      (error: Error) => error,
    );
    if (token instanceof Error) return failed('token', token.message, NEW_TOKEN);

    const client = createClient({ ...connection, token });
    const reached = ok('platform', String(connection.url));
    let access: Output<'get_my_access'>;
    try {
      access = await client.call('get_my_access', {}, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    } catch (error) {
      if (!(error instanceof CodeatlasError) || error.code !== 'unauthorized') throw error;
      return [reached, failed('token', messageOf(error), NEW_TOKEN)];
    }
    const copy =
      project && existsSync(join(project, '.git'))
        ? await copyOf(client, { root: project, folder: project })
        : undefined;
    return [reached, tokenFindingOf(access), ...(copy ? [copyFindingOf(copy)] : [])];
  });
}

export function tokenFindingOf({ token, page }: Output<'get_my_access'>): Finding {
  const sees = `sees ${counted(page.total, 'repository', 'repositories')}`;
  const detail = token ? `${token.name}, scope ${token.scope}, ${sees}` : `It is accepted, and ${sees}`;
  if (token?.expires_at && Date.parse(token.expires_at) - Date.now() < WEEK_MILLISECONDS) {
    return warning('token', `${detail}, expires ${token.expires_at}`, NEW_TOKEN);
  }
  if (token?.scope !== 'read') return ok('token', detail);
  return warning(
    'token',
    `${detail}. Agents cannot declare a goal with it.`,
    'For that, ask for a token with the scope write.',
  );
}

function copyFindingOf({ origin, entry }: Awaited<ReturnType<typeof copyOf>>): Finding {
  const name = 'platform copy';
  if (!entry) {
    const remedy = `Run \`codeatlas add ${origin || 'URL'}\`, or ask an operator for that or for access.`;
    return warning(name, 'The platform does not show you this repository.', remedy);
  }
  if (entry.stale_reason)
    return warning(name, `${entry.name}: ${entry.stale_reason}`, `See \`codeatlas jobs --repo ${entry.name}\`.`);
  return ok(name, `${entry.name}, indexed ${entry.indexed_at}`);
}

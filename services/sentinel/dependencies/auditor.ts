import { metrics } from '@opentelemetry/api';
import type { Bus } from '../../../contracts/bus.ts';
import { AUDIT_TASK, type AuditSettings } from '../../../contracts/dependencies.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Log } from '../../../contracts/log.ts';
import { isHeld, isUnfinished, type ModelJob, modelWorkId } from '../../../contracts/model-jobs.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Store } from '../../../contracts/store.ts';
import { createAnswering } from '../../../graph/answers/call.ts';
import type { Run } from '../../../graph/jobs/host.ts';
import { Jobs } from '../../../graph/jobs/jobs.ts';
import { inJobCall, JOB_HANDLERS } from '../../../graph/jobs/reading.ts';
import type { Lookup, Query } from './advisories/advisory.ts';
import { inventoryOf } from './inventory.ts';
import { type AuditResult, storeResult, versionKey } from './result.ts';
import { AS_PRIVATE, screeningOf } from './screening.ts';

interface Service {
  bus: Bus;
  store: Store;
  log?: Log;
}

/** Runs audits as jobs, and only those that somebody asked for. */
export class Auditor {
  private readonly jobs: Jobs;

  constructor(
    private readonly service: Service,
    private readonly settings: AuditSettings,
  ) {
    const audits = metrics
      .getMeter('codeatlas.sentinel')
      .createCounter('codeatlas.sentinel.audits', { description: 'Attempts at dependency audits, by outcome.' });
    this.jobs = new Jobs({
      ...service,
      excluded: [],
      metrics: { jobs: audits, backlog: { record() {} } },
      run: (_, run) => this.audit(run),
    });
  }

  async start(repository: Repository, online: boolean): Promise<ModelJob> {
    this.sourceFor(online);
    const work = await this.service.store.records.get('model_work', modelWorkId(AUDIT_TASK, repository.id));
    const [last] = work?.jobs ?? [];
    if (last && isHeld(last) && last.options.online !== online)
      throw new CodeatlasError('unavailable', `An audit from the other source is running. Wait for job ${last.id}.`);
    return this.jobs.start(AUDIT_TASK, repository, { online });
  }

  /** Takes over the audits whose process has died. */
  async resume(): Promise<void> {
    const { store } = this.service;
    for (const { repositoryId, jobs } of await store.records.list('model_work', modelWorkId(AUDIT_TASK, ''))) {
      if (!isUnfinished(jobs[0]) || isHeld(jobs[0])) continue;
      const repository = (await store.repositories()).find(({ id }) => id === repositoryId);
      if (repository) await this.jobs.start(AUDIT_TASK, repository, jobs[0].options);
    }
  }

  close(): Promise<void> {
    return this.jobs.close();
  }

  /** The URL or the path. */
  private sourceFor(online: boolean): string {
    const { url, dump } = this.settings;
    const source = online ? url : dump;
    if (source !== undefined) return source;
    const otherwise = url ? ", or pass online to send the names of public packages to OSV's API" : '';
    throw new CodeatlasError(
      'invalid_input',
      online
        ? "OSV's API is switched off here. The operator switches it on with CODEATLAS_OSV_URL."
        : `There is no offline dump. Set CODEATLAS_OSV_DUMP to a zip file or folder of OSV advisories${otherwise}.`,
    );
  }

  private async audit({ repository, job, stopping: signal }: Run): Promise<void> {
    const { online = false } = job.options;
    const source = this.sourceFor(online);
    const { lockfiles, isOwn } = await inJobCall(createAnswering(this.service, JOB_HANDLERS), async (call) => {
      const { lockfiles } = await call.read({ repository, freshness: { fresh: true } }, inventoryOf);
      const isOwn = online ? await (await import('./own-packages.ts')).ownPackages(call, lockfiles) : undefined;
      return { lockfiles, isOwn };
    });
    const result: AuditResult = { at: new Date().toISOString(), source: online ? 'api' : 'dump', versions: {} };
    const screen = screeningOf(this.settings);
    const byKey = new Map<string, Query>();
    for (const { ecosystem, packages } of lockfiles) {
      for (const locked of packages) {
        const refusal = screen(ecosystem, locked);
        if (refusal && (online || !refusal.mayBePublic)) continue;
        const key = versionKey(ecosystem, locked);
        // Advisories name `2.0.0`, and mean its builds too, such as `2.0.0+cpu`.
        const version = ecosystem === 'PyPI' ? locked.version!.replace(/\+.*/, '') : locked.version!;
        if (isOwn?.(ecosystem, locked)) result.versions[key] = { found: [], problem: AS_PRIVATE };
        else byKey.set(key, { ecosystem, name: locked.name, version });
      }
    }
    const queries = [...byKey.values()];

    let lookups: Lookup[];
    if (online) {
      const advance = (done: number, total: number): void => void (job.progress = { done, total });
      lookups = await (await import('./advisories/api.ts')).lookUpOnline(source, queries, { signal, advance });
    } else {
      const dump = await (await import('./advisories/dump.ts')).lookUpOffline(source, queries, signal);
      ({ lookups, dates: result.dumpDates, damage: result.damage } = dump);
    }
    const { vulnerabilitiesOf } = await import('./advisories/merge.ts');
    for (const [at, [key, query]] of [...byKey].entries()) {
      const { advisories, problem } = lookups[at]!;
      result.versions[key] = { found: vulnerabilitiesOf(query, advisories), problem };
    }
    signal.throwIfAborted();
    await storeResult(this.service.store.derived(repository.id), result);
  }
}

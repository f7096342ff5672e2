import type { Bus } from '../../../contracts/bus.ts';
import type { AuditSettings } from '../../../contracts/dependencies.ts';
import type { Log } from '../../../contracts/log.ts';
import type { Store } from '../../../contracts/store.ts';
import { type Handlers, inRepository } from '../../../graph/answers/call.ts';
import type { Auditor } from './auditor.ts';

const RESUME_MILLISECONDS = 10_000;

export interface AuditOptions {
  /** Called once, when something first needs them. */
  settings(): Promise<AuditSettings>;
  /** Takes over the audits of a process that died. */
  resumes?: boolean;
  log?: Log;
}

/** Loads nothing until it is needed. */
export function dependencyAudits(
  service: { bus: Bus; store: Store },
  { resumes, log, ...options }: AuditOptions,
): { handlers: Handlers; close(): Promise<void> } {
  let reading: Promise<AuditSettings> | undefined;
  const settings = (): Promise<AuditSettings> => (reading ??= options.settings());
  let loading: Promise<Auditor> | undefined;
  const auditor = (): Promise<Auditor> =>
    (loading ??= import('./auditor.ts').then(
      async ({ Auditor }) => new Auditor({ ...service, log }, await settings()),
    ));
  const resume = (): Promise<void> =>
    auditor()
      .then((each) => each.resume())
      .catch((error: unknown) => log?.warn({ error }, 'Unfinished audits cannot be read.'));
  const timer = resumes ? setInterval(resume, RESUME_MILLISECONDS) : undefined;
  const answers = (): Promise<typeof import('./answers.ts')> => import('./answers.ts');

  return {
    handlers: {
      start_dep_audit: async () => (await answers()).starting(await auditor()),
      get_dep_audit: async () => inRepository((await answers()).reporting(await settings())),
      list_dep_findings: async () => inRepository((await answers()).listing(await settings())),
      export_sbom: async () => inRepository((await import('./sbom.ts')).answerWithSbom),
    },
    async close() {
      clearInterval(timer);
      await (await loading?.catch(() => {}))?.close();
    },
  };
}

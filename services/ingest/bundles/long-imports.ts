import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError, type ErrorCode, messageOf } from '../../../contracts/errors.ts';
import type { Records } from '../../../contracts/records.ts';

// A call over HTTP has less than half a minute, so a long import goes on behind its answer. Any replica tells its end.

const PATIENCE_MILLISECONDS = 8000;
const POLL_MILLISECONDS = 200;
const HEARTBEAT_MILLISECONDS = 10_000;
const SILENCE_MILLISECONDS = 120_000;
const ABANDONED_MILLISECONDS = 3_600_000;

type Outcome = { report: object } | { code: ErrorCode; message: string };

declare module '../../../contracts/records.ts' {
  interface RecordKinds {
    /** By its id: an import, backup or restore that outlasted its call. `at` is its last sign of life, in ISO 8601. */
    bundle_import: { id: string; at: string; outcome?: Outcome };
  }
}

/** The report, or else the id to ask `awaitImport` with. */
export async function withinPatience<Report extends object>(
  records: Records,
  importing: Promise<Report>,
  patienceMilliseconds = PATIENCE_MILLISECONDS,
): Promise<Report | { running: string }> {
  const report = await Promise.race([importing, sleep(patienceMilliseconds, undefined, { ref: false })]);
  if (report) return report;
  const id = randomUUID();
  const note = (outcome?: Outcome): Promise<unknown> =>
    records.update('bundle_import', id, (held) => ({
      id,
      at: new Date().toISOString(),
      outcome: outcome ?? held?.outcome,
    }));
  await note();
  // A note that gets lost shows as silence.
  const heartbeat = setInterval(() => note().catch(() => {}), HEARTBEAT_MILLISECONDS).unref();
  void importing
    .then(
      (done): Outcome => ({ report: done }),
      (error: unknown): Outcome => ({
        code: error instanceof CodeatlasError ? error.code : 'unavailable',
        message: messageOf(error),
      }),
    )
    .then((outcome) => (clearInterval(heartbeat), note(outcome)))
    .catch(() => {});
  for (const other of await records.list('bundle_import')) {
    if (ageOf(other) > ABANDONED_MILLISECONDS) await records.update('bundle_import', other.id, () => undefined);
  }
  return { running: id };
}

export async function awaitImport<Report extends object>(
  records: Records,
  id: string,
): Promise<Report | { running: string }> {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MILLISECONDS; await sleep(POLL_MILLISECONDS)) {
    const held = await records.get('bundle_import', id);
    if (!held) throw new CodeatlasError('not_found', 'No import with that id is known.');
    const { outcome } = held;
    if (outcome && 'report' in outcome) return outcome.report as Report;
    if (outcome) throw new CodeatlasError(outcome.code, outcome.message);
    if (ageOf(held) > SILENCE_MILLISECONDS)
      throw new CodeatlasError('unavailable', 'The work lost its process. Run the command again.');
  }
  return { running: id };
}

function ageOf({ at }: { at: string }): number {
  return Date.now() - Date.parse(at);
}

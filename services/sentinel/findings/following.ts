import { metrics } from '@opentelemetry/api';
import type { Bus, Subscription } from '../../../contracts/bus.ts';
import { CHECK_NAMES, SCAN_TASK, SEVERITIES } from '../../../contracts/findings.ts';
import type { Log } from '../../../contracts/log.ts';
import type { Store } from '../../../contracts/store.ts';
import { createAnswering } from '../../../graph/answers/call.ts';
import { Jobs } from '../../../graph/jobs/jobs.ts';
import { inJobCall, JOB_HANDLERS } from '../../../graph/jobs/reading.ts';
import { isResolved } from './lifecycle.ts';
import { scan } from './scan.ts';

/** Scans every new generation, in one replica at a time. What is due follows from the store, so a crash loses none. */
export async function scanAfterIndexing(service: {
  bus: Bus;
  store: Store;
  log: Log;
  excluded: readonly string[];
}): Promise<Subscription> {
  const answering = createAnswering(service, JOB_HANDLERS);
  const meter = metrics.getMeter('codeatlas.sentinel');
  const duration = meter.createHistogram('codeatlas.sentinel.scan_duration', {
    description: 'The time of a scan after an index.',
    unit: 's',
    advice: { explicitBucketBoundaries: [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 180] },
  });
  const changes = meter.createCounter('codeatlas.sentinel.findings', {
    description: 'Findings that those scans saw as new, reopened or resolved, by severity.',
  });
  const crashes = meter.createCounter('codeatlas.sentinel.crashes', { description: 'Checks that crashed in them.' });
  // A rate misses the value that a series begins with.
  for (const check of CHECK_NAMES) crashes.add(0, { check });
  for (const change of ['new', 'reopened', 'resolved'])
    for (const severity of SEVERITIES) changes.add(0, { change, severity });

  const jobs = new Jobs({
    ...service,
    metrics: {
      jobs: meter.createCounter('codeatlas.sentinel.scans', {
        description: 'Attempts at scans after an index, by outcome.',
      }),
      backlog: meter.createGauge('codeatlas.sentinel.backlog', {
        description: 'Repositories whose latest generation is not scanned. Every replica reports the same.',
      }),
    },
    async run(_, { repository }) {
      const started = performance.now();
      const { record } = await inJobCall(answering, (call) => scan(call, { repository, freshness: { fresh: true } }));
      duration.record((performance.now() - started) / 1000);
      for (const { check } of record.checks.filter(({ state }) => state === 'crashed')) crashes.add(1, { check });
      for (const { change, severity } of record.sightings) {
        if (change.generation === record.generation.indexedAt) changes.add(1, { change: change.kind, severity });
      }
      const findings = record.sightings.filter((sighting) => !isResolved(sighting)).length;
      service.log.info({ repo: repository.name, findings }, 'A scan has ended.');
    },
  });
  await jobs.followIndexing([SCAN_TASK]);
  return jobs;
}

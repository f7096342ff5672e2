import { context, metrics as meters, propagation, SpanKind, trace } from '@opentelemetry/api';
import { metrics, NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { expect, onTestFinished, test } from 'vitest';
import { CodeatlasError } from '../../contracts/errors.ts';
import { eventually, openBus, sharedServer } from './testing/rig.ts';

test('one trace runs through a job, its requests and its event, jobs are counted, and no span quotes an error', async () => {
  const spans = new tracing.InMemorySpanExporter();
  const exporter = new metrics.InMemoryMetricExporter(metrics.AggregationTemporality.CUMULATIVE);
  const reader = new metrics.PeriodicExportingMetricReader({ exporter });
  const sdk = new NodeSDK({
    autoDetectResources: false,
    spanProcessors: [new tracing.SimpleSpanProcessor(spans)],
    metricReaders: [reader],
    logRecordProcessors: [],
  });
  sdk.start();
  onTestFinished(async () => {
    await sdk.shutdown();
    for (const api of [context, meters, propagation, trace]) api.disable();
  });
  const bus = await openBus(sharedServer({ attempts: 2 }));
  const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
  await bus.serve('parser.parse', async () => []);
  await bus.serve('ingest.diff', async () => '');
  await bus.subscribe('stale', () => {});
  await bus.work(['index.push'], async ({ repositoryId }) => {
    if (repositoryId === 'broken') throw new Error('A fault.');
    await bus.request('parser.parse', []);
    await bus.request('ingest.diff', { repository });
    await bus.publish('stale', { repository, reason: '' });
  });
  const { traceId } = await trace.getTracer('test').startActiveSpan('webhook', async (span) => {
    await bus.enqueue('index.push', { repositoryId: 'shop' });
    span.end();
    return span.spanContext();
  });
  await bus.enqueue('index.push', { repositoryId: 'broken' });
  await bus.enqueue('index.backfill', { repositoryId: 'waiting' });

  await eventually(() => {
    const all = spans.getFinishedSpans().filter((span) => span.spanContext().traceId === traceId);
    const names = new Map(all.map((span) => [span.spanContext().spanId, span.name]));
    const steps = all.map(
      (span) => `${names.get(span.parentSpanContext?.spanId ?? '')} > ${SpanKind[span.kind]} ${span.name}`,
    );
    expect(steps.sort()).toEqual([
      'process index.push > PRODUCER send ingest.diff',
      'process index.push > PRODUCER send parser.parse',
      'process index.push > PRODUCER send stale',
      'send index.push > CONSUMER process index.push',
      'send ingest.diff > CONSUMER process ingest.diff',
      'send parser.parse > CONSUMER process parser.parse',
      'send stale > CONSUMER process stale',
      'undefined > INTERNAL webhook',
      'webhook > PRODUCER send index.push',
    ]);
  });
  await eventually(async () => {
    const { scopeMetrics } = (await reader.collect()).resourceMetrics;
    const points = scopeMetrics
      .flatMap((scope) => scope.metrics)
      .flatMap(({ descriptor, dataPoints }) =>
        dataPoints.map(({ attributes, value }) => [descriptor.name, ...Object.values(attributes), value].join(' ')),
      );
    expect(points.filter((point) => point.startsWith('codeatlas.')).sort()).toEqual([
      'codeatlas.job.dead_letters index.push 1',
      'codeatlas.job.retries index.push 1',
      'codeatlas.jobs index.push done 1',
      'codeatlas.jobs index.push exhausted 1',
      'codeatlas.jobs index.push failed 1',
      'codeatlas.jobs index.push postponed 0',
      'codeatlas.jobs parser.parse done 1',
      'codeatlas.jobs parser.parse exhausted 0',
      'codeatlas.jobs parser.parse failed 0',
      'codeatlas.jobs parser.parse postponed 0',
      'codeatlas.queue.dead_letters 1',
      'codeatlas.queue.depth index.backfill 1',
      'codeatlas.queue.depth index.push 0',
      'codeatlas.queue.depth parser.parse 0',
    ]);
  });

  await bus.serve('sentinel.operation', () => Promise.reject(new CodeatlasError('not_found', 'No rule "private".')));
  await expect(bus.request('sentinel.operation', {})).rejects.toThrow('private');
  await eventually(() => {
    const failed = spans.getFinishedSpans().filter(({ name }) => name.endsWith('sentinel.operation'));
    expect(failed.map(({ status }) => status.message)).toEqual(['not_found', 'not_found']);
  });
});

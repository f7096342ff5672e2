import type { RequestListener } from 'node:http';
import { metrics } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { core, NodeSDK, resources, tracing } from '@opentelemetry/sdk-node';
import type { Log } from '../../contracts/log.ts';

const TRACE_EXPORT_SETTINGS = [
  'OTEL_EXPORTER_OTLP_ENDPOINT',
  'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT',
  'OTEL_TRACES_EXPORTER',
];

export function startSdk(
  { service, version }: { service: string; version: string },
  log: Log,
): { serveMetrics: RequestListener; close(): Promise<void> } {
  const prometheus = new PrometheusExporter({ preventServerStart: true, withoutScopeInfo: true });
  const reportFailure = (error: unknown): void => log.warn({ error }, 'Telemetry could not be exported.');
  const sdk = new NodeSDK({
    resource: resources
      .defaultResource()
      .merge(resources.resourceFromAttributes({ 'service.name': `codeatlas-${service}`, 'service.version': version })),
    // The process detector would publish the command line, where a secret may stand.
    resourceDetectors: [resources.serviceInstanceIdDetector, resources.hostDetector, resources.envDetector],
    metricReaders: [prometheus],
    logRecordProcessors: [],
    // Left alone, the SDK exports to a default address. Spans are made even so, because their ids tie logs together.
    spanProcessors: TRACE_EXPORT_SETTINGS.some((name) => process.env[name])
      ? undefined
      : [new tracing.NoopSpanProcessor()],
  });
  core.setGlobalErrorHandler(reportFailure);
  sdk.start();
  observeProcess();
  return {
    serveMetrics: (request, response) => prometheus.getMetricsRequestHandler(request, response),
    close: () => sdk.shutdown().catch(reportFailure),
  };
}

function observeProcess(): void {
  const meter = metrics.getMeter('codeatlas.process');
  meter
    .createObservableGauge('process.resident_memory_bytes', {
      description: 'Resident memory, without child processes.',
    })
    .addCallback((result) => result.observe(process.memoryUsage.rss()));
  meter
    .createObservableCounter('process.cpu_seconds', { description: 'Processor time, without child processes.' })
    .addCallback((result) => {
      const { user, system } = process.cpuUsage();
      result.observe((user + system) / 1e6);
    });
}

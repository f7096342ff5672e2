import type { Command } from 'commander';
import { SERVICE_SETTINGS } from '../platform/service-settings.ts';
import { readSettings, withSettings, type SettingName, type Settings } from '../settings.ts';

export function addServeCommands(serve: Command): void {
  function add<Name extends SettingName>(
    service: string,
    description: string,
    names: readonly Name[],
    start: (settings: Settings<Name>) => Promise<void>,
  ): void {
    withSettings(serve.command(service), names)
      .description(description)
      .action(async (flags) => start(await readSettings(names, flags)));
  }

  add(
    'all',
    'Serves the HTTP API, its OpenAPI document, and MCP at /mcp, from this machine alone.',
    SERVICE_SETTINGS.all,
    async (settings) => (await import('./serve-all.ts')).serveAll(settings),
  );
  add('ingest', 'Platform: indexes git remotes, and takes push webhooks.', SERVICE_SETTINGS.ingest, async (settings) =>
    (await import('../platform/ingest.ts')).serveIngest(settings),
  );
  add('parser', 'Platform: parses files for ingest.', SERVICE_SETTINGS.parser, async (settings) =>
    (await import('../platform/parser.ts')).serveParser(settings),
  );
  add('query', 'Platform: serves the HTTP API.', SERVICE_SETTINGS.query, async (settings) =>
    (await import('../platform/query.ts')).serveQuery(settings),
  );
  add(
    'mcp-gateway',
    'Platform: serves MCP at /mcp, from the query service.',
    SERVICE_SETTINGS.gateway,
    async (settings) => (await import('../platform/gateway.ts')).serveGateway(settings),
  );
  add('summarizer', 'Platform: makes every call to a model.', SERVICE_SETTINGS.summarizer, async (settings) =>
    (await import('../platform/summarizer.ts')).serveSummarizer(settings),
  );
  add(
    'sentinel',
    'Platform: scans each new generation, and checks work against intent.',
    SERVICE_SETTINGS.sentinel,
    async (settings) => (await import('../platform/sentinel.ts')).serveSentinel(settings),
  );
}

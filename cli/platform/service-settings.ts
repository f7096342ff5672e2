import type { Settings } from '../settings.ts';

const PROCESS = ['host', 'metricsPort', 'logLevel'] as const;
const NATS = [
  'namespace',
  'natsUrl',
  'natsUser',
  'natsPassword',
  'natsToken',
  'natsCredentialsFile',
  'natsCaFile',
  'natsCertFile',
  'natsKeyFile',
  'natsReplicas',
] as const;
const NEO4J = ['neo4jUrl', 'neo4jUser', 'neo4jPassword', 'neo4jDatabase', 'neo4jCaFile'] as const;
const GATE = [
  'token',
  'oidcIssuer',
  'oidcAudience',
  'oidcGroupsClaim',
  'oidcPeopleClients',
  'oidcViewerClient',
  'oidcViewerSecret',
  'oidcViewerScopes',
] as const;
const REMOTES = ['home', 'allowedRemotes', 'gitCredentials', 'webhookSecret', 'pollSeconds', 'indexJobs'] as const;

/** The summarizer's, in both deployments. */
export const MODEL_SETTINGS = [
  'provider',
  'model',
  'modelUrl',
  'modelApiKey',
  'modelPrice',
  'modelContextTokens',
  'modelTimeoutSeconds',
  'modelConcurrency',
  'modelDailyCost',
  'modelDailyTokens',
  'modelDailyQuestionTokens',
  'modelExcludedRepos',
  'embeddingProvider',
  'embeddingModel',
  'embeddingUrl',
  'embeddingApiKey',
  'embeddingRuntime',
  'embeddingCache',
  'embeddingThreads',
] as const;

/** For dependency audits, in both deployments. */
export const AUDIT_SETTINGS = ['osvUrl', 'osvDump', 'osvMirrors', 'osvPrivatePackages'] as const;

/** A service reads these alone, so it needs no secret that is not its own. */
export const SERVICE_SETTINGS = {
  all: ['port', 'host', 'publicHosts', ...GATE, 'toolsets', 'watch', 'home', 'root'],
  ingest: ['port', ...REMOTES, ...PROCESS, ...NATS, ...NEO4J],
  parser: ['parseJobs', ...PROCESS, ...NATS],
  query: ['port', 'publicHosts', ...GATE, 'cypherAcrossNamespaces', ...PROCESS, ...NATS, ...NEO4J],
  gateway: ['port', 'publicHosts', 'queryUrl', 'allowPlainHttp', 'oidcIssuer', 'toolsets', ...PROCESS],
  summarizer: [...MODEL_SETTINGS, ...PROCESS, ...NATS, ...NEO4J],
  sentinel: ['sentinelExcludedRepos', ...AUDIT_SETTINGS, ...PROCESS, ...NATS, ...NEO4J],
} as const;

export type SettingsOf<Service extends keyof typeof SERVICE_SETTINGS> = Settings<
  (typeof SERVICE_SETTINGS)[Service][number]
>;
export type ProcessSettings = Settings<(typeof PROCESS)[number]>;
export type GateSettings = Settings<(typeof GATE)[number]>;
export type NatsSettings = Settings<(typeof NATS)[number]>;
export type Neo4jSettings = Settings<'namespace' | (typeof NEO4J)[number]>;

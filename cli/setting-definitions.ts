import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { LOG_LEVELS } from '../contracts/log.ts';
import { TOOLSETS } from '../contracts/operation.ts';
import { DEFAULT_WEIGHTS, weightsSchema } from '../contracts/ranking.ts';
import { toolsetSelection } from '../contracts/toolsets.ts';
import { USER_FOLDERS } from './user-folders.ts';

export const TOKEN_SHAPE = /^[!-~]{16,}$/;

export interface Setting {
  /** A secret has no flag, which other users could see. It can come from a file instead. */
  kind?: 'folder' | 'file' | 'secret' | 'switch';
  help: string;
  /** A function, so that a command builds only the schemas that it reads. */
  schema(): z.ZodType;
}

export const AGENT_HOOKS = ['start', 'edit', 'stop'] as const;

/** `natsUrl` is the flag `--nats-url`, the variable `CODEATLAS_NATS_URL` and the config key `nats_url`. */
export const SETTINGS = {
  home: {
    kind: 'folder',
    help: "The folder that keeps graphs and git mirrors. By default, the user's data folder.",
    schema: () => z.string().default(USER_FOLDERS.data),
  },
  root: {
    kind: 'folder',
    help: 'The folder to work in. By default, the current one.',
    schema: () => z.string().default(process.cwd()),
  },
  toolsets: {
    help: `The MCP toolsets to list, with commas between them: ${TOOLSETS.join(', ')} or all. By default, core.`,
    schema: () => toolsetSelection.prefault('core'),
  },
  watch: {
    help: 'How a server notices edits: auto (the default), poll, or off to scan before every answer.',
    schema: () => z.enum(['auto', 'poll', 'off']).default('auto'),
  },
  agentHooks: {
    help: "The plugin's hooks that add context, with commas between them: start (the default), edit and stop, or off.",
    schema: () =>
      list(
        z.string().regex(new RegExp(`^(${AGENT_HOOKS.join('|')}|off)$`), 'expected start, edit, stop or off'),
      ).transform((names) => (names.includes('off') ? [] : names.length > 0 ? names : ['start'])),
  },
  remote: {
    help: 'The URL of a platform to ask instead of this machine, or off.',
    schema: () => optionalText().transform((url) => (url === 'off' ? undefined : url)),
  },
  allowPlainHttp: {
    kind: 'switch',
    help: 'Send tokens over plain HTTP to addresses other than loopback.',
    schema: onOrOff,
  },

  port: { help: 'The port to listen on: 7420 by default, and any free one for 0.', schema: () => port(7420) },
  host: { help: 'The address to listen on. By default, 127.0.0.1.', schema: () => z.string().default('127.0.0.1') },
  publicHosts: {
    help: 'The host names or origins by which callers reach this server, with commas between them.',
    schema: () =>
      list(z.string().regex(/^(https?:\/\/)?[\w.-]+(:\d+)?\/?$/, 'expected names such as atlas.example.com')),
  },
  token: { kind: 'secret', help: "The bearer token. A server takes several, each an operator's.", schema: tokens },
  oidcIssuer: {
    help: 'The issuer URL of the OIDC provider whose JWTs are accepted. By default, none are.',
    schema: () =>
      z
        .string()
        .regex(
          /^(https:\/\/[^\s@?#]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?(\/[^\s@?#]*)?)$/,
          'expected an https URL',
        )
        .optional(),
  },
  oidcAudience: { help: 'The audience that those JWTs must name.', schema: optionalText },
  oidcGroupsClaim: {
    help: "The claim that lists a user's groups. By default, groups.",
    schema: () => z.string().default('groups'),
  },
  oidcPeopleClients: {
    help: "The OIDC clients whose JWTs count as a person's, with commas between them. Others count as an agent's.",
    schema: () => list(z.string()),
  },
  oidcViewerClient: {
    help: "The OIDC client that the viewer signs in with. Its JWTs count as a person's.",
    schema: optionalText,
  },
  oidcViewerSecret: { kind: 'secret', help: "That client's secret, if it is not a public one.", schema: optionalText },
  oidcViewerScopes: {
    help: 'The scopes that the viewer asks for. By default, "openid profile email codeatlas:admin".',
    schema: () => z.string().default('openid profile email codeatlas:admin'),
  },
  cypherAcrossNamespaces: {
    kind: 'switch',
    help: 'Allow query_graph although it reaches the graphs of other installations in the same Neo4j database.',
    schema: onOrOff,
  },
  metricsPort: { help: 'The port of /metrics, /healthz and /readyz. By default, 9464.', schema: () => port(9464) },
  logLevel: { help: 'debug, info (the default), warn or error.', schema: () => z.enum(LOG_LEVELS).default('info') },
  namespace: {
    help: 'Keeps apart the installations that share NATS and Neo4j. By default, codeatlas.',
    schema: () =>
      z
        .string()
        .regex(/^[\w-]{1,64}$/, 'expected 1 to 64 letters, digits, - or _')
        .default('codeatlas'),
  },
  queryUrl: { help: 'The URL of the query service.', schema: requiredText },

  natsUrl: { help: 'nats://host:port or tls://host:port, with commas between several.', schema: requiredText },
  natsUser: { help: 'The NATS user.', schema: optionalText },
  natsPassword: { kind: 'secret', help: "The NATS user's password.", schema: optionalText },
  natsToken: { kind: 'secret', help: 'A NATS token, instead of a user.', schema: optionalText },
  natsCredentialsFile: { kind: 'file', help: 'A NATS .creds file, instead of a user.', schema: optionalText },
  natsCaFile: { kind: 'file', help: 'The certificate authority of NATS, as PEM.', schema: optionalText },
  natsCertFile: { kind: 'file', help: 'The client certificate for NATS, as PEM.', schema: optionalText },
  natsKeyFile: { kind: 'file', help: "That certificate's key, as PEM.", schema: optionalText },
  natsReplicas: { help: 'Copies of each queue in a NATS cluster. By default, 1.', schema: () => whole(1, 5, 1) },

  neo4jUrl: { help: 'bolt://host:port or neo4j://host:port, with +s after the scheme for TLS.', schema: requiredText },
  neo4jUser: { help: 'The Neo4j user. By default, neo4j.', schema: () => z.string().default('neo4j') },
  neo4jPassword: { kind: 'secret', help: "The Neo4j user's password.", schema: requiredText },
  neo4jDatabase: { help: "The Neo4j database. By default, the user's home database.", schema: optionalText },
  neo4jCaFile: { kind: 'file', help: 'The certificate authority of Neo4j, as PEM.', schema: optionalText },

  allowedRemotes: {
    help: 'The URL prefixes of the git remotes that may be added, with commas between them, or * for any host. By default, none.',
    schema: () => list(z.string()),
  },
  gitCredentials: { kind: 'secret', help: 'Lines of URL-PREFIX [USER] TOKEN for git remotes.', schema: optionalText },
  webhookSecret: {
    kind: 'secret',
    help: 'The secrets of webhooks, one on each line. Without any, they are refused.',
    schema: optionalText,
  },
  pollSeconds: {
    help: 'How often remotes are asked for new commits: every 300 seconds by default, and never for 0.',
    schema: () => whole(0, 604_800, 300),
  },
  indexJobs: { help: 'How many repositories are indexed at once. By default, 2.', schema: () => whole(1, 64, 2) },
  parseJobs: {
    help: 'How many parsing processes run. By default, one for each core.',
    schema: () => whole(1, 1024, availableParallelism()),
  },

  provider: {
    help: 'Where prompts go: anthropic, bedrock, or openai for any compatible endpoint. Without it, nothing is sent.',
    schema: () => z.enum(['anthropic', 'bedrock', 'openai'], 'expected anthropic, bedrock or openai').optional(),
  },
  model: {
    help: 'The name of the model. For anthropic and bedrock, Claude Haiku 4.5 by default.',
    schema: optionalText,
  },
  modelUrl: {
    help: "The provider's base URL, such as http://localhost:11434/v1 for Ollama. By default, the provider's own.",
    schema: () => endpoint('model_api_key'),
  },
  modelApiKey: {
    kind: 'secret',
    help: "The provider's API key, or none.",
    schema: apiKey,
  },
  modelPrice: {
    help: 'US dollars for a million tokens in and out, such as 1,5. By default, the list price where it is known.',
    schema: () =>
      z
        .preprocess(String, z.string().regex(/^\d*\.?\d+\s*,\s*\d*\.?\d+$/, 'expected two prices, such as 1,5'))
        .transform((text) => ({ input: parseFloat(text), output: parseFloat(text.split(',')[1]!) }))
        .optional(),
  },
  modelContextTokens: {
    help: 'The most tokens of a prompt and its reply: by default 4096 for openai with a model URL, and else 12000.',
    schema: () => whole(2048, 1_000_000, 0).transform((tokens) => tokens || undefined),
  },
  modelTimeoutSeconds: {
    help: 'How long a reply may take. By default, 120 seconds.',
    schema: () => whole(1, 3600, 120),
  },
  modelConcurrency: { help: 'How many prompts a job sends at once. By default, 4.', schema: () => whole(1, 64, 4) },
  modelDailyCost: {
    help: 'The most US dollars to spend in a day (UTC). By default, 20.',
    schema: () => z.coerce.number('expected a number').min(0, 'expected 0 or more').default(20),
  },
  modelDailyTokens: {
    help: 'The most tokens to use in a day, whatever their price. By default, 20 million.',
    schema: () => whole(0, 1e12, 20_000_000),
  },
  modelDailyQuestionTokens: {
    help: "How many of a day's tokens may go to answering callers. By default, 1 million.",
    schema: () => whole(0, 1e12, 1_000_000),
  },
  modelExcludedRepos: {
    help: 'The repositories that never go to a model, with commas between them. * stands for any text.',
    schema: () => list(z.string()),
  },

  sentinelExcludedRepos: {
    help: 'The repositories that the platform scans only when asked, with commas between them. * stands for any text.',
    schema: () => list(z.string()),
  },

  osvUrl: {
    help: "The base URL of OSV's API, for audits that ask for it, or off. By default https://api.osv.dev, and off on the platform.",
    schema: () =>
      z
        .string('expected text')
        .regex(/^(off|https?:\/\/[^\s@?#]+)$/, 'expected an http or https URL without credentials, or off')
        .optional(),
  },
  osvDump: {
    kind: 'file',
    help: 'A zip file or a folder of OSV advisories, for offline audits.',
    schema: optionalText,
  },
  osvMirrors: {
    help: 'The URL prefixes of registries that hold only public packages, with commas between them.',
    schema: () => list(z.string()),
  },
  osvPrivatePackages: {
    help: 'Packages that an audit never looks up, such as @acme or github.com/acme, with commas between them. * stands for any text but /.',
    schema: () => list(z.string()),
  },

  embeddingProvider: {
    help: 'What embeds code for semantic search: local, or openai for any compatible endpoint. Without it, nothing does.',
    schema: () => z.enum(['local', 'openai'], 'expected local or openai').optional(),
  },
  embeddingModel: {
    help: 'The embedding model: by default text-embedding-3-small, or for local Xenova/all-MiniLM-L6-v2. A local one may be an absolute folder.',
    schema: optionalText,
  },
  embeddingUrl: {
    help: "The embedding endpoint's base URL. By default, OpenAI's.",
    schema: () => endpoint('embedding_api_key'),
  },
  embeddingApiKey: { kind: 'secret', help: "The embedding endpoint's API key, or none.", schema: apiKey },
  embeddingRuntime: {
    kind: 'folder',
    help: 'The folder in which @huggingface/transformers is installed. By default, it is looked for beside Codeatlas.',
    schema: optionalText,
  },
  embeddingCache: {
    kind: 'folder',
    help: "The folder that keeps downloaded models. By default, one in the user's cache folder.",
    schema: () => z.string().default(join(USER_FOLDERS.cache, 'models')),
  },
  embeddingThreads: {
    help: 'How many threads a local model uses. By default, half the cores, and at most 4.',
    schema: () => whole(1, 256, Math.min(4, Math.ceil(availableParallelism() / 2))),
  },
  ranking: {
    help: `Weights for search, such as recency=0.3,folder=0: ${Object.keys(DEFAULT_WEIGHTS).join(', ')}.`,
    schema: weightsSchema,
  },
} satisfies Record<string, Setting>;

function onOrOff(): z.ZodType<boolean> {
  return z.union([z.boolean(), z.stringbool()], 'expected true or false').default(false);
}

function optionalText(): z.ZodType<string | undefined> {
  return z.string('expected text').optional();
}

function endpoint(keySetting: string): z.ZodType<string | undefined> {
  return z
    .url({ protocol: /^https?$/, error: 'expected an http or https URL', abort: true })
    .refine((url) => !/\/\/[^/]*@/.test(url), `expected a URL without credentials; use ${keySetting}`)
    .optional();
}

function apiKey(): z.ZodType<string | undefined> {
  return z
    .string('expected text')
    .regex(/^[!-~]+$/, 'expected ASCII characters, without spaces')
    .optional()
    .transform((key) => (key === 'none' ? undefined : key));
}

function requiredText(): z.ZodType<string> {
  return z.string('expected text');
}

function whole(least: number, most: number, fallback: number): z.ZodType<number> {
  const error = `expected a whole number from ${least} to ${most}`;
  return z.coerce.number(error).int(error).min(least, error).max(most, error).default(fallback);
}

function port(fallback: number): z.ZodType<number> {
  return whole(0, 65_535, fallback);
}

/** Commas or lines part the items. A config file may also give a list. */
function list(item: z.ZodString): z.ZodType<string[]> {
  const itemsOf = (given: unknown): string[] =>
    String(given ?? '')
      .trim()
      .split(/\s*[,\n]\s*/)
      .filter(Boolean);
  return z.preprocess(itemsOf, z.array(item));
}

function tokens(): z.ZodType<string[]> {
  return list(z.string().regex(TOKEN_SHAPE, 'expected at least 16 ASCII characters, without spaces'));
}

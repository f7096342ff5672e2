import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  section,
  shortName,
  textField,
} from '../answer.ts';

/** The lists of the answer, in the order in which they are paged, each with its title and the noun that counts it. */
const PARTS = {
  routes: ['Routes', 'route'],
  declared: [
    'Declared in OpenAPI (no code with routes was found to compare)',
    'route only declared',
    'routes only declared',
  ],
  unserved: [
    'Declared in OpenAPI, but no code is seen to serve it',
    'declared route not served',
    'declared routes not served',
  ],
  unmounted: ['On a router that no application is seen to mount (paths lack its prefix)', 'unmounted route'],
  calls: ['HTTP calls', 'HTTP call'],
  rpcs: ['RPCs', 'RPC'],
  declared_rpcs: [
    'RPCs that are declared here, and not seen to be served here',
    'RPC only declared',
    'RPCs only declared',
  ],
  rpc_calls: ['gRPC calls', 'gRPC call'],
  topics: ['Topics', 'topic'],
  tables: ['Tables', 'table'],
  config: ['Config keys', 'config key'],
} as const;

export type SurfacePart = keyof typeof PARTS;
export const SURFACE_PARTS = Object.keys(PARTS) as [SurfacePart, ...SurfacePart[]];

const placeSchema = z.object({ path: z.string(), line: z.number() });

const entrySchema = placeSchema.extend({
  part: z.enum(SURFACE_PARTS),
  /** `GET /users/{id}`, `shop.Cart/AddItem`, or the name of a topic, table or config key. */
  name: z.string(),
  role: z.enum(['provides', 'consumes']),
  /** The symbol or file that it is written in. */
  symbol: z.string(),
  handler: placeSchema.extend({ id: z.string() }).optional(),
  /** The folder of the service. */
  service: z.string().optional(),
  framework: z.string().optional(),
  /** For a route of a service that has an OpenAPI file: where that declares it, or null if it does not. */
  declared_at: placeSchema.nullable().optional(),
  /** For a topic, table or config key: how many more places there are. */
  more: z.number().optional(),
});

const surfaceSchema = answerSchema.extend({
  services: z.array(z.object({ folder: z.string(), frameworks: z.array(z.string()), routes: z.number() })),
  /** Of all pages. */
  totals: z.record(z.enum([...SURFACE_PARTS, 'undeclared', 'unread_calls', 'in_tests']), z.number()),
  entries: z.array(entrySchema),
  blind_spots: blindSpotsSchema.optional(),
});

export type SurfaceEntry = z.output<typeof entrySchema>;
export type SurfaceAnswer = z.output<typeof surfaceSchema>;

export const getApiSurface = defineOperation({
  name: 'get_api_surface',
  description:
    'What a service exposes: HTTP routes with their whole paths and handlers, where they differ from its OpenAPI file, its RPCs, and the calls, topics, tables and config keys that it uses.',
  input: z.strictObject({
    path: textField('Only the service or code in this folder or file').optional(),
    only: z.enum(SURFACE_PARTS).optional().describe('Only this list'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'api', positionals: ['path'] },
  ...answerOrMiss(surfaceSchema, surfaceLines),
});

function surfaceLines({ services, totals, entries, blind_spots }: SurfaceAnswer): (string | false)[] {
  const counts = SURFACE_PARTS.filter((part) => totals[part] > 0).map((part) => {
    const [, one, many] = PARTS[part] as readonly string[];
    return counted(totals[part], one!, many);
  });
  const isShared = services.length > 1;
  const routes = entries.filter(({ part }) => part === 'routes');
  return [
    [...(totals.routes + totals.rpcs > 0 ? [] : ['no served routes found']), ...counts].join(', '),
    totals.undeclared > 0 && `Served, but not in the OpenAPI file: ${totals.undeclared}.`,
    totals.unread_calls > 0 && `Could not tell the URL of ${counted(totals.unread_calls, 'more HTTP call')}.`,
    totals.in_tests > 0 && `Left out: ${totals.in_tests} in tests.`,
    ...services.flatMap(({ folder, frameworks }) =>
      section(
        `Routes${isShared ? ` of ${folder}` : ''}${frameworks.length > 0 ? ` (${frameworks.join(', ')})` : ''}`,
        routes.filter(({ service }) => service === folder).map(entryLine),
      ),
    ),
    ...SURFACE_PARTS.slice(1).flatMap((part) =>
      section(PARTS[part][0], entries.filter((entry) => entry.part === part).map(entryLine)),
    ),
    ...blindSpotLines(blind_spots),
  ];
}

const VERBS: Partial<Record<SurfacePart, Record<SurfaceEntry['role'], string>>> = {
  topics: { provides: 'publishes', consumes: 'subscribes' },
  tables: { provides: 'defines', consumes: 'uses' },
  config: { provides: 'sets', consumes: 'reads' },
};

function entryLine({ part, name, role, symbol, path, line, handler, declared_at, more }: SurfaceEntry): string {
  const isInline = handler?.path === path && (handler.id === symbol || handler.line === line);
  return [
    VERBS[part]?.[role],
    name,
    `${path}:${line}`,
    handler
      ? `-> ${isInline ? '' : `${handler.path}:${handler.line} `}${shortName(handler.id)}`
      : role === 'consumes' && symbol !== path && shortName(symbol),
    more && `and ${more} more`,
    declared_at === null && '[not in OpenAPI]',
  ]
    .filter(Boolean)
    .join(' ');
}

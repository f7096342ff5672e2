import { GAP } from '../../../contracts/endpoints.ts';
import {
  SURFACE_PARTS,
  type getApiSurface,
  type SurfaceAnswer,
  type SurfaceEntry,
  type SurfacePart,
} from '../../../contracts/operations/endpoints/get-api-surface.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { blindSpotsOf, isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { contactsOf, type Contact } from '../../../graph/contacts/contacts.ts';
import type { Endpoint, EndpointContact, HttpSurface } from '../../../graph/contacts/endpoints/model.ts';
import { isDeclaration, isRpc } from '../../../graph/contacts/rpcs/model.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { ROOT, isWithin } from '../../../graph/tree.ts';
import { languageOf } from '../../../languages/registry.ts';

const DATA_PARTS = { Topic: 'topics', Table: 'tables', ConfigKey: 'config' } as const;

/** An entry whose handler has not been looked up yet. */
type Draft = SurfaceEntry & { handlerId?: string };

export async function answerSurface(context: Context, input: InputOf<typeof getApiSurface>): Promise<SurfaceAnswer> {
  const scope = input.path === undefined ? ROOT : (await requireTarget(context, input.path, ['file', 'folder'])).path;
  const { all, learnt } = await contactsOf(context);
  const { unmounted, unserved, documented, unreadCalls } = learnt.Endpoint as HttpSurface;
  const isInScope = ({ type, role, path, detail }: Contact): boolean => {
    const service = type === 'Endpoint' && role === 'provides' ? (detail as Endpoint).service : undefined;
    return isWithin(path, scope) || (service !== undefined && isWithin(service, scope));
  };
  const inScope = all.filter(isInScope);
  const real = inScope.filter(({ path }) => !isTestPath(path));
  const http = groupBy(
    real.filter((each) => each.type === 'Endpoint' && !isRpc(each)) as EndpointContact[],
    ({ role, detail }) => (role === 'consumes' ? 'calls' : detail.isOnlyDeclared ? 'declared' : 'routes'),
  );
  const endpoints = (part: SurfacePart, contacts: readonly EndpointContact[] = []): Draft[] =>
    contacts.toSorted(inPathOrder).map((contact) => endpointEntry(part, contact, documented));
  const drafts = [
    ...endpoints('routes', http.get('routes')),
    ...endpoints('declared', http.get('declared')),
    ...endpoints('unserved', unserved.filter(isInScope)),
    ...endpoints('unmounted', unmounted.filter(isInScope)),
    ...endpoints('calls', http.get('calls')),
    ...rpcEntries(real.filter(isRpc), all),
    ...Object.entries(DATA_PARTS).flatMap(([type, part]) =>
      dataEntries(
        part,
        real.filter((contact) => contact.type === type),
      ),
    ),
  ];

  const byPart = groupBy(drafts, ({ part }) => part);
  const routes = byPart.get('routes') ?? [];
  const totals = {
    ...(Object.fromEntries(SURFACE_PARTS.map((part) => [part, byPart.get(part)?.length ?? 0])) as Record<
      SurfacePart,
      number
    >),
    // A key has an entry for each role, and counts once.
    ...Object.fromEntries(
      Object.values(DATA_PARTS).map((part) => [part, distinct(byPart.get(part)?.map(({ name }) => name) ?? []).length]),
    ),
    undeclared: routes.filter(({ declared_at }) => declared_at === null).length,
    unread_calls: unreadCalls.filter((call) => isInScope(call) && !call.detail.isInTest).length,
    in_tests: inScope.length - real.length,
  };
  const listed = input.only ? (byPart.get(input.only) ?? []) : drafts;
  const window = await withHandlers(context, context.pager.window(listed));
  const unseen = context.tree.under(scope).filter((file) => !isTestPath(file.path) && mayHideRoutes(file));
  const blindSpots = blindSpotsOf(unseen);
  const services = [...groupBy(routes, ({ service }) => service!)].map(([folder, own]) => ({
    folder,
    frameworks: distinct(own.flatMap(({ framework }) => framework ?? [])).sort(compareText),
    routes: own.length,
  }));
  return context.answer(listed.length, window, (entries) => ({
    services,
    totals,
    entries,
    ...(blindSpots && { blind_spots: blindSpots }),
  }));
}

function mayHideRoutes({ path, status }: FileRecord): boolean {
  if (status !== 'indexed') return isSource(path) || /(?:openapi|swagger)[^/]*\.(?:json|ya?ml)$/i.test(path);
  // Servers are written in these languages too.
  return !languageOf(path) && /\.(?:go|java|kt|cs|rs|rb|php|scala|exs?)$/.test(path);
}

function inPathOrder({ detail: a }: EndpointContact, { detail: b }: EndpointContact): number {
  return (
    compareText(a.service ?? '', b.service ?? '') || compareText(urlOf(a), urlOf(b)) || compareText(a.method, b.method)
  );
}

export function urlOf({ base, path }: Endpoint): string {
  if (!base) return path;
  return (base.kind === 'host' ? `//${base.host}` : base.kind === 'config' ? `{${base.key}}` : GAP) + path;
}

function endpointEntry(part: SurfacePart, contact: EndpointContact, documented: readonly string[]): Draft {
  const { method, service, framework, declaredAt } = contact.detail;
  return {
    ...entryOf(part, contact),
    name: `${method} ${urlOf(contact.detail)}`,
    ...(service && { service }),
    ...(framework && { framework }),
    ...(part === 'routes' && documented.includes(service!) && { declared_at: declaredAt ?? null }),
  };
}

function rpcEntries(rpcs: readonly Contact[], all: readonly Contact[]): Draft[] {
  const isServed = (each: Contact): boolean => isRpc(each) && each.detail.rpc.use === 'served';
  const served = new Set(all.filter(isServed).map(({ name }) => name));
  const inOrder = rpcs.toSorted((a, b) => compareText(a.name, b.name));
  return [
    ...inOrder.filter(isServed).map((each) => entryOf('rpcs', each)),
    ...dataEntries(
      'declared_rpcs',
      inOrder.filter((each) => isDeclaration(each) && !served.has(each.name)),
    ),
    ...inOrder.filter(({ role }) => role === 'consumes').map((each) => entryOf('rpc_calls', each)),
  ];
}

/** One entry for each name and role, at its first place. */
function dataEntries(part: SurfacePart, contacts: readonly Contact[]): Draft[] {
  return [...groupBy(contacts, ({ name, role }) => `${name}\0${role === 'provides' ? 0 : 1}`)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => ({ ...entryOf(part, same[0]!), ...(same.length > 1 && { more: same.length - 1 }) }));
}

function entryOf(part: SurfacePart, { name, role, symbol, path, lines, handler }: Contact): Draft {
  return { part, name, role, symbol, path, line: lines[0]!, handlerId: handler };
}

async function withHandlers({ graph }: Context, drafts: readonly Draft[]): Promise<SurfaceEntry[]> {
  const nodes = await nodeMap(
    graph,
    drafts.flatMap(({ handlerId }) => handlerId ?? []),
  );
  return drafts.map(({ handlerId, ...entry }) => {
    const node = handlerId === undefined ? undefined : nodes.get(handlerId);
    return node ? { ...entry, handler: { id: node.id, path: node.path, line: node.start } } : entry;
  });
}

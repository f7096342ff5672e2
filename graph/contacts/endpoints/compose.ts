import { posix } from 'node:path';
import {
  ANY_METHOD,
  GAP,
  GLOBAL_AXIOS,
  OPENAPI_ROUTER,
  SOME_SPRING_APP,
  VERSION_MARK,
  endpointOfName,
  joinPaths,
} from '../../../contracts/endpoints.ts';
import type { EndpointKey, StoredEndpointDetail } from '../../../contracts/endpoints.ts';
import type { Context } from '../../answers/context.ts';
import { compareText, distinct, groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import { ROOT, folderOf, isWithin } from '../../tree.ts';
import type { Contact } from '../contacts.ts';
import { configuredUrls, splitUrl } from './calls.ts';
import type { Endpoint, EndpointContact, HttpSurface, Service } from './model.ts';
import { shapeOf } from './paths.ts';
import { rooted, routersOf, type Written } from './routers.ts';
import { folderAround, packageOf, serviceAt, serviceFolders } from './services.ts';

type Stored<Kind extends EndpointKey['kind']> = Written<Kind> & { contact: Contact<StoredEndpointDetail> };

/** Puts each route below the prefixes that its router is mounted at, and tells which service everything belongs to. */
export async function composeEndpoints(
  contacts: Contact<StoredEndpointDetail>[],
  context: Context,
): Promise<{ contacts: EndpointContact[]; learnt: HttpSurface }> {
  const { tree } = context;
  const keys = groupBy(
    contacts.map((contact) => ({ ...endpointOfName(contact.name), file: contact.path, contact })),
    ({ kind }) => kind,
  );
  const stored = <Kind extends EndpointKey['kind']>(kind: Kind): Stored<Kind>[] =>
    (keys.get(kind) ?? []) as Stored<Kind>[];
  const { real, inTests } = routersOf(stored('mount'), stored('option'), (path) => packageOf(tree, path));

  const served: EndpointContact[] = [];
  const unmounted: EndpointContact[] = [];
  for (const route of stored('route').filter(({ router }) => router !== OPENAPI_ROUTER)) {
    const places = (isTestPath(route.file) ? inTests : real).pathsOf(route);
    served.push(...places.map(({ app, path }) => composed(route, path, { app })));
    // What is called on an untyped parameter is a route only if a router is passed there.
    const isRoute = route.contact.detail?.framework !== undefined || !/#\d+$/.test(route.router);
    if (!places.length && isRoute && !isTestPath(route.file))
      unmounted.push(composed(route, rooted(route.path.replace(VERSION_MARK, '')), {}));
  }

  const live = served.filter(({ detail }) => !detail.isInTest);
  const appFolders = serviceFolders(
    tree,
    live.map(({ detail }) => real.fileOfApp(detail.app!)),
  );
  for (const { detail } of live) detail.service = appFolders.get(real.fileOfApp(detail.app!));
  const declared = compareWithOpenApi(stored('route'), stored('option'), live, (path) => packageOf(tree, path));

  const folders = distinct([...live, ...declared.onlyDeclared].map(({ detail }) => detail.service!)).sort(compareText);
  const services = folders.map((folder) => serviceAt(tree, folder, folders.length === 1));
  for (const { folder, name } of declared.hosts) {
    services
      .find((each) => each.folder === folder)!
      .names.push({ name, source: 'a server in its OpenAPI file', isDeclared: true });
  }
  for (const name of stored('option').filter(({ option }) => option === 'name')) addDeclaredName(services, name);

  const bases = stored('option').filter(({ option }) => option === 'base');
  const based = stored('call').flatMap((call) => withAssignedBase(call, bases, (path) => packageOf(tree, path)));
  const calls = groupBy(await composeCalls(based, folders, context), isUnread);
  return {
    contacts: [...served, ...declared.onlyDeclared, ...(calls.get(false) ?? [])],
    learnt: {
      services,
      unmounted,
      unserved: declared.unserved,
      documented: declared.documented,
      unreadCalls: calls.get(true) ?? [],
      unreadFiles: stored('option').flatMap(({ option, file }) => (option === 'unread' ? file : [])),
    },
  };
}

function composed(
  { method, contact }: Stored<'route' | 'call'>,
  path: string,
  more: Partial<Endpoint>,
): EndpointContact {
  const { framework } = contact.detail ?? {};
  const detail: Endpoint = {
    method,
    path,
    ...(framework && { framework }),
    ...(isTestPath(contact.path) && { isInTest: true }),
    ...more,
  };
  return { ...contact, name: `${method} ${path}`, detail };
}

/** A file is a service's own if that service serves some of it. One that matches no code describes another service. */
function compareWithOpenApi(
  routes: readonly Stored<'route'>[],
  options: readonly Stored<'option'>[],
  served: readonly EndpointContact[],
  homeOf: (path: string) => string,
): {
  onlyDeclared: EndpointContact[];
  unserved: EndpointContact[];
  documented: string[];
  hosts: { folder: string; name: string }[];
} {
  const result: ReturnType<typeof compareWithOpenApi> = { onlyDeclared: [], unserved: [], documented: [], hosts: [] };
  const byShape = groupBy(served, ({ detail }) => shapeOf(detail.path));
  const folders = distinct(served.map(({ detail }) => detail.service!));
  const declared = routes.filter(({ router, file }) => router === OPENAPI_ROUTER && !isTestPath(file));
  for (const [file, own] of groupBy(declared, ({ file }) => file)) {
    const servers = options
      .filter((each) => each.option === 'server' && each.file === file)
      .map(({ value }) => splitUrl(value));
    const around = folderAround(folders, file);
    const servedAs = (route: Stored<'route'>, prefix: string, folder: string): EndpointContact[] =>
      (byShape.get(shapeOf(rooted(joinPaths(prefix, route.path)))) ?? []).filter(
        ({ detail }) => detail.service === folder && (detail.method === route.method || detail.method === ANY_METHOD),
      );
    // A gateway may add the prefix that a server's URL has, so the code is also tried without it.
    const prefixes = distinct([...servers.map(({ path }) => path), '']);
    const [best] = (around ? [around] : folders)
      .flatMap((folder) =>
        prefixes.map((prefix) => ({
          folder,
          prefix,
          count: own.filter((route) => servedAs(route, prefix, folder).length).length,
        })),
      )
      .sort((a, b) => b.count - a.count);
    const pathOf = (route: Stored<'route'>, prefix: string): string => rooted(joinPaths(prefix, route.path));
    if (!best?.count) {
      const service = around ?? homeOf(file);
      const list = folders.includes(service) ? result.unserved : result.onlyDeclared;
      list.push(...own.map((route) => composed(route, pathOf(route, prefixes[0]!), { service, isOnlyDeclared: true })));
      continue;
    }
    result.documented.push(best.folder);
    for (const { base } of servers)
      if (base?.kind === 'host') result.hosts.push({ folder: best.folder, name: base.host });
    for (const route of own) {
      const matches = servedAs(route, best.prefix, best.folder);
      for (const { detail } of matches) detail.declaredAt ??= { path: file, line: route.contact.lines[0]! };
      if (!matches.length)
        result.unserved.push(
          composed(route, pathOf(route, best.prefix), { service: best.folder, isOnlyDeclared: true }),
        );
    }
  }
  return result;
}

function addDeclaredName(services: readonly Service[], { file, router, value }: Stored<'option'>): void {
  if (router === SOME_SPRING_APP) {
    const home = isTestPath(file)
      ? undefined
      : folderAround(
          services.map(({ folder }) => folder),
          file,
        );
    const service = services.find(({ folder }) => folder === home);
    service?.names.push({ name: value, source: 'its spring.application.name', isDeclared: true });
    return;
  }
  const folder = posix.join(folderOf(file), router).replace(/\/$/, '') || ROOT;
  const exact = services.filter((service) => service.folder === folder);
  for (const service of exact.length ? exact : services.filter((each) => isWithin(each.folder, folder))) {
    service.names.push({ name: value, source: 'a name in its codeatlas.yaml', isDeclared: true });
  }
}

/** The call once for each base URL that its client is assigned. */
function withAssignedBase(
  call: Stored<'call'>,
  bases: readonly Stored<'option'>[],
  homeOf: (path: string) => string,
): Stored<'call'>[] {
  const { client, framework } = call.contact.detail ?? {};
  if (client === undefined) return [call];
  const real = bases.filter(({ file }) => file === call.file || !isTestPath(file));
  const global = real.filter(({ router, file }) => router === GLOBAL_AXIOS && homeOf(file) === homeOf(call.file));
  const own = client === GLOBAL_AXIOS ? global : real.filter(({ router }) => router === client);
  // Whether an instance has the global default depends on which of the two came first.
  if (own.length === 0) return [framework === 'axios' && global.length > 0 ? { ...call, url: GAP + call.url } : call];
  return [...groupBy(own, ({ value }) => value).values()].map(([base]) => ({
    ...call,
    url: joinPaths(base!.value, call.url),
    contact: { ...call.contact, detail: { ...call.contact.detail, fallback: base!.contact.detail?.fallback } },
  }));
}

async function composeCalls(
  calls: readonly Stored<'call'>[],
  folders: readonly string[],
  context: Context,
): Promise<EndpointContact[]> {
  const split = calls.map((call) => ({ call, ...splitUrl(call.url) }));
  const configured = await configuredUrls(
    context,
    split.flatMap(({ base }) => (base?.kind === 'config' ? [base.key] : [])),
  );
  return split.map(({ call, base, path }) => {
    const home = packageOf(context.tree, call.file);
    if (base?.kind === 'config') {
      // In a monorepo, another package's file sets the key for that package.
      const near = (configured.get(base.key) ?? []).filter(({ file }) => isWithin(home, packageOf(context.tree, file)));
      const fallback = call.contact.detail?.fallback;
      base.urls = distinct([...near.map(({ url }) => url), ...(fallback === undefined ? [] : [fallback])]).sort(
        compareText,
      );
    }
    const around = folderAround(folders, call.file);
    const service = around !== undefined && isWithin(around, home) ? around : undefined;
    return composed(call, rooted(path), { ...(base && { base }), ...(service && { service }) });
  });
}

function isUnread({ detail: { base, path } }: EndpointContact): boolean {
  return base?.kind === 'unknown' && !/\w/.test(path.replaceAll(GAP, '').replace(/\{[^}]*\}/g, ''));
}

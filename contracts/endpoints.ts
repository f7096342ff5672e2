// The names of `Endpoint` keys. A name holds all that it takes to compose routes and to match calls, because an edge's
// detail is not there at the access level `metadata`.

/** A route that answers every method, or that decides for itself which. */
export const ANY_METHOD = '*';
/** A call whose method could not be told. */
export const UNKNOWN_METHOD = '?';
/** In a path, `{id}` is a parameter, `{*rest}` takes all that follows, and this stands for a part that could not be told. */
export const GAP = '{?}';
export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'TRACE'] as const;

/** A router is anything that holds routes, known by an id such as `src/users.ts::router#Router`. */
export type EndpointKey =
  /** `GET /users/{id} on ROUTER`. The path is relative to the router. */
  | { kind: 'route'; method: string; path: string; router: string }
  /** `mount /api on ROUTER <- CHILD`. A child that ends in a slash stands for the plugins in that folder. */
  | { kind: 'mount'; path: string; router: string; child: string }
  /** `prefix /api on ROUTER`, and so on. */
  | { kind: 'option'; option: RouterOption; value: string; router: string }
  /** `GET https://host/users/{id}`, `GET {USERS_URL}/users`, `GET {?}/users` or `GET /users`. */
  | { kind: 'call'; method: string; url: string };

/**
 * `app` marks a router that serves by itself, and names its framework. `exclude` lists a path that the prefix leaves
 * out, `version` turns on versions in paths and gives the default, `server` is a URL from an OpenAPI file, and `name`
 * is what `codeatlas.yaml` calls a service. `base` is a URL that is assigned to a client, which takes the router's
 * place. `unread` marks a file in which the search for contacts failed. `root` marks a router that is an application
 * if nothing mounts it, and its package has a server.
 */
export type RouterOption = 'app' | 'prefix' | 'exclude' | 'version' | 'server' | 'name' | 'base' | 'unread' | 'root';

/** The end of the id of an OpenAPI file, as a router. */
export const OPENAPI_ROUTER = '#openapi';
/** Stands for a NestJS application that is known only by its type. Its options count for each one in its package. */
export const SOME_NEST_APP = '#NestJS';
/** Ends the id of a controller, which belongs to the applications of its package. Alone, it holds their options. */
export const SOME_SPRING_APP = '#Spring';
/** Holds a Go package's options: `app` where it starts a server, and `prefix` where it mounts what could not be traced. */
export const SOME_GO_SERVER = '#Go';
/** The id of axios itself, as a client. Instances start with its defaults. */
export const GLOBAL_AXIOS = '#axios';
/** Where a NestJS route has its version: `{#v2}`, `{#v}` for the default, or `{#v-}` for none. */
export const VERSION_MARK = /\/\{#v([^}]*)\}/;

export interface StoredEndpointDetail {
  framework?: string;
  /** The id of the function or class that answers a route. */
  handler?: string;
  /** The default of the config key that a call's URL starts with. */
  fallback?: string;
  /** Of a call without a base: the id of its client, which may be assigned one elsewhere. */
  client?: string;
}

export function endpointName(key: EndpointKey): string {
  const word = (text: string): string => text.replace(/\s/g, encodeURIComponent);
  switch (key.kind) {
    case 'route':
      return `${key.method} ${word(key.path)} on ${key.router}`;
    case 'mount':
      return `mount ${word(key.path)} on ${key.router} <- ${key.child}`;
    case 'option':
      return `${key.option} ${word(key.value)} on ${key.router}`;
    case 'call':
      return `${key.method} ${word(key.url)}`;
  }
}

export function endpointOfName(name: string): EndpointKey {
  const [, first = '', second = '', router] = /^(\S*) (\S*)(?: on (.*))?$/s.exec(name) ?? [];
  if (router === undefined) return { kind: 'call', method: first, url: second };
  if (first === 'mount') {
    const [parent = '', child = ''] = router.split(' <- ');
    return { kind: 'mount', path: second, router: parent, child };
  }
  if (/^[a-z]/.test(first)) return { kind: 'option', option: first as RouterOption, value: second, router };
  return { kind: 'route', method: first, path: second, router };
}

/** With one slash between the two. An empty path adds none. */
export function joinPaths(prefix: string, path: string): string {
  if (!prefix || !path) return prefix || path;
  return `${prefix.replace(/\/+$/, '')}/${path.replace(/^\/+/, '')}`;
}

import type { Contact } from '../contacts.ts';
import type { Rpc, RpcContact } from '../rpcs/model.ts';

/** A composed contact is named `GET /api/users/{id}`. */
export interface Endpoint {
  method: string;
  path: string;
  /** For a route its framework, and for a call its library. Absent at the access level `metadata`. */
  framework?: string;
  /** The folder of the service that answers it, or whose code makes the call. */
  service?: string;
  /** A route's application. One service may have several. */
  app?: string;
  /** An OpenAPI file declares it, and its service has no code whose routes can be read. */
  isOnlyDeclared?: true;
  /** Where an OpenAPI file declares a route that code serves. */
  declaredAt?: { path: string; line: number };
  /** What a call's URL starts with. A relative URL has none. */
  base?: Base;
  isInTest?: true;
  rpc?: Rpc;
}

export type Base =
  | { kind: 'host'; host: string }
  /** `urls` are its default, and the values that the repository's own files give it. */
  | { kind: 'config'; key: string; urls: string[] }
  | { kind: 'unknown' };

export type EndpointContact = Contact<Endpoint> & { detail: Endpoint };

/** A folder that serves routes. */
export interface Service {
  folder: string;
  /** Whether it is all that its repository serves, so that the repository's name means it. */
  isAlone: boolean;
  /** Each with where it comes from, such as "its package name". */
  names: { name: string; source: string; isDeclared?: true }[];
}

/** What composing learnt, beyond the routes that are served and the calls that are made. */
export interface HttpSurface {
  services: Service[];
  /** On a router that no application is seen to mount. Their paths lack whatever prefix that would add. */
  unmounted: EndpointContact[];
  /** In an OpenAPI file of a service whose code serves no such route. */
  unserved: EndpointContact[];
  /** The folders of the services whose routes an OpenAPI file declares. */
  documented: string[];
  /** Calls of whose URL nothing could be told. */
  unreadCalls: EndpointContact[];
  /** The files in which the search for contacts of any type failed. */
  unreadFiles: string[];
  /** Code that looks like gRPC, but fits no declaration in this repository. */
  guessedRpcs?: RpcContact[];
}

// What ties a call to a service. A path alone never does.
import { distinct, groupBy } from '../../collections.ts';
import { splitUrl } from './calls.ts';
import type { Base, Service } from './model.ts';

/** Words that say what a name is, and not whose. */
const PLAIN_WORDS = new Set(
  'service services svc api server backend app internal public private next vite react expo nuxt base url uri host hostname endpoint origin addr address root http https v1 v2'.split(
    ' ',
  ),
);
const LOCAL_HOST = /^(?:localhost|[\d.]+|\[.*\]|host\.docker\.internal|testserver)$/;
const INNER_HOST = /^[^.]+$|\.(?:internal|local|localhost|svc|consul|lan|default)$/;

/** A service, and the repository that holds it. */
export interface Host {
  repository: string;
  service: Service;
}

export interface Ties {
  hosts: { host: Host; reason: string }[];
  /** The services are only a guess. */
  isLoose?: boolean;
  /** Where there are no hosts: why the call may be for any service. Without one, it is for none. */
  doubt?: string;
}

interface Named {
  host: Host;
  name: string;
  source: string;
  isDeclared?: true;
}

/** Finds the services that a host or a config key names. */
export class Directory {
  private readonly byName: Map<string, Named[]>;
  private readonly byEssence: Map<string, Named[]>;

  constructor(private readonly hosts: readonly Host[]) {
    const named = hosts.flatMap((host): Named[] => {
      const { repository, service } = host;
      const own =
        service.isAlone || service.folder === '.' ? [{ name: repository, source: "its repository's name" }] : [];
      return [...own, ...service.names].filter(({ name }) => !LOCAL_HOST.test(name)).map((each) => ({ ...each, host }));
    });
    this.byName = groupBy(named, ({ name }) => name.toLowerCase());
    this.byEssence = groupBy(
      named.filter(({ name, isDeclared }) => !(isDeclared && name.includes('.'))),
      ({ name }) => essenceOf(name),
    );
    this.byEssence.delete('');
  }

  tiesOf(base: Base | undefined, repository: string): Ties {
    if (!base) {
      const hosts = this.hosts.filter((host) => host.repository === repository);
      return {
        hosts: hosts.map((host) => ({ host, reason: 'a relative URL in the same repository' })),
        doubt: 'a relative URL from another repository',
      };
    }
    if (base.kind === 'unknown') return { hosts: [], doubt: 'the start of the URL could not be told' };
    if (base.kind === 'host') return this.ofHost(base.host, repository, `the host ${base.host}`);

    const { key, urls } = base;
    const declared = this.byName.get(key.toLowerCase())?.filter(({ isDeclared }) => isDeclared);
    if (declared?.length) return tied(declared, key, repository);
    const values = urls.map((url) => {
      const { base: start } = splitUrl(url);
      return start?.kind === 'host'
        ? this.ofHost(start.host, repository, `the host ${start.host} in ${key}`)
        : url[0] === '{'
          ? { hosts: [], doubt: '' }
          : this.tiesOf(undefined, repository);
    });
    const byValue = values.filter(({ hosts, isLoose }) => hosts.length && !isLoose);
    if (byValue.length)
      return {
        hosts: [
          ...groupBy(
            byValue.flatMap(({ hosts }) => hosts),
            ({ host }) => host,
          ).values(),
        ].map(([first]) => first!),
      };
    const named = this.byEssence.get(essenceOf(key));
    const isThirdParty = values.length > 0 && values.every(({ doubt, hosts }) => doubt === undefined && !hosts.length);
    if (named) return { ...tied(named, key, repository), isLoose: isThirdParty };
    return isThirdParty ? { hosts: [] } : { hosts: [], doubt: `${key} names no indexed service` };
  }

  private ofHost(host: string, repository: string, subject: string): Ties {
    if (LOCAL_HOST.test(host)) return { hosts: [], doubt: `${subject} names no service` };
    const isInner = INNER_HOST.test(host);
    const [label = ''] = host.split('.');
    // A name such as `backend` means something only within its own repository.
    const exact = (this.byName.get(host) ?? []).filter(
      (each) => each.isDeclared || (isInner && each.host.repository === repository),
    );
    if (exact.length) return tied(exact, subject, repository);
    const named = this.byEssence.get(essenceOf(label));
    if (isInner)
      return named ? tied(named, subject, repository) : { hosts: [], doubt: `${subject} names no indexed service` };
    return named ? { ...tied(named, `only the first label of ${subject}`, repository), isLoose: true } : { hosts: [] };
  }
}

/** The caller's own repository goes before a namesake elsewhere. */
function tied(named: readonly Named[], subject: string, repository: string): Ties {
  const own = named.filter(({ host }) => host.repository === repository);
  const chosen = own.length ? own : named;
  return {
    hosts: distinct(chosen.map(({ host }) => host)).map((host) => ({
      host,
      reason: `${subject} matches ${chosen.find((each) => each.host === host)!.source}`,
    })),
  };
}

/** `@acme/orders-service`, `ORDER_API_URL` and `ordersBaseUrl` all give `order`. */
function essenceOf(name: string): string {
  return name
    .replace(/^.*\//, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !PLAIN_WORDS.has(word))
    .join('')
    .replace(/s$/, '');
}

import { posix } from 'node:path';
import {
  GAP,
  SOME_GO_SERVER,
  SOME_NEST_APP,
  SOME_SPRING_APP,
  VERSION_MARK,
  joinPaths,
  type EndpointKey,
  type RouterOption,
} from '../../../contracts/endpoints.ts';
import { distinct, groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import { folderOf } from '../../tree.ts';

/** More ways than these to one router are a table of prefixes gone wrong. */
const MOST_PLACES = 64;

/** A key, and the file that holds it. */
export type Written<Kind extends EndpointKey['kind']> = Extract<EndpointKey, { kind: Kind }> & { file: string };

/** One way in which an application reaches a router. */
interface Place {
  app: string;
  prefix: string;
}

/** Routers for real routes, and routers for those of tests. */
export function routersOf(
  mounts: readonly Written<'mount'>[],
  options: readonly Written<'option'>[],
  packageOf: (path: string) => string,
): { real: Routers; inTests: Routers } {
  const isReal = ({ file }: { file: string }): boolean => !isTestPath(file);
  return {
    real: new Routers(mounts.filter(isReal), options.filter(isReal), packageOf),
    inTests: new Routers(mounts, options, packageOf),
  };
}

/** The routers of one repository, and how they are mounted. What tests mount counts only for the routes of tests. */
class Routers {
  private readonly mounts: Map<string, Written<'mount'>[]>;
  private readonly folders: Written<'mount'>[];
  private readonly options: Map<string, Written<'option'>[]>;
  private readonly springApps: Written<'option'>[];
  private readonly values = new Map<string, string[]>();
  private readonly places = new Map<string, Place[]>();

  constructor(
    mounts: readonly Written<'mount'>[],
    options: readonly Written<'option'>[],
    private readonly packageOf: (path: string) => string,
  ) {
    this.mounts = groupBy(mounts, ({ child }) => child);
    this.folders = mounts.filter(({ child }) => child.endsWith('/'));
    this.springApps = options.filter(({ option, value }) => option === 'app' && value === 'Spring');
    this.options = groupBy(options, ({ option, router }) => `${option} ${router}`);
  }

  /** The whole paths at which a route is served. */
  pathsOf({ router, path }: Written<'route'>): { app: string; path: string }[] {
    return this.placesOf(router).flatMap(({ app, prefix }) => {
      const version = VERSION_MARK.exec(path)?.[1];
      const inner = joinPaths(prefix, path.replace(VERSION_MARK, ''));
      const defaults = version === undefined ? [] : this.valuesOf('version', app);
      const versions = defaults.length ? (version ? [version] : defaults) : ['-'];
      const isExcluded = this.valuesOf('exclude', app).some((excluded) => covers(excluded, inner));
      const [appPrefix = ''] = isExcluded ? [] : this.valuesOf('prefix', app);
      return versions.map((each) => ({
        app,
        path: rooted([appPrefix, each === '-' ? '' : `v${each}`, inner].reduce(joinPaths)),
      }));
    });
  }

  valuesOf(option: RouterOption, router: string): string[] {
    const key = `${option} ${router}`;
    const known = this.values.get(key);
    if (known) return known;
    const own = this.options.get(key);
    const [framework] = own || option === 'app' ? [] : this.valuesOf('app', router);
    const someApp = framework === 'NestJS' ? SOME_NEST_APP : framework === 'Spring' ? SOME_SPRING_APP : undefined;
    const shared = someApp ? this.inPackageOf(router, this.options.get(`${option} ${someApp}`) ?? []) : [];
    const values = distinct((own ?? shared).map(({ value }) => value));
    this.values.set(key, values);
    return values;
  }

  /** The file that makes a router an application: for Django, the settings. */
  fileOfApp(app: string): string {
    return this.valuesOf('app', app).includes('Django') ? this.options.get(`app ${app}`)![0]!.file : fileOfRouter(app);
  }

  /** However a root gets to its package's server, its paths are whole, unless it could lie below an untraced prefix. */
  private isApp(router: string): boolean {
    if (this.valuesOf('app', router).length > 0) return true;
    if (this.valuesOf('root', router).length === 0) return false;
    const has = (option: RouterOption): boolean =>
      this.inPackageOf(router, this.options.get(`${option} ${SOME_GO_SERVER}`) ?? []).length > 0;
    return has('app') && !has('prefix');
  }

  private inPackageOf(router: string, options: readonly Written<'option'>[]): Written<'option'>[] {
    const home = this.packageOf(fileOfRouter(router));
    return options.filter(({ file }) => this.packageOf(file) === home);
  }

  /** Spring finds controllers by scanning: those of its own module, and of modules without an application. */
  private springAppsOf(controller: string): string[] {
    const own = this.inPackageOf(controller, this.springApps);
    const apps = own.length > 0 ? own : this.springApps.length === 1 ? this.springApps : [];
    return apps.map(({ router }) => router);
  }

  private placesOf(router: string): Place[] {
    const known = this.places.get(router);
    if (known) return known;
    // Each mount is visited once, so cycles among modules end.
    const places = new Map<string, Place>();
    const pending = [{ at: router, prefix: '', way: [router] }];
    const seen = new Set<string>();
    for (const { at, prefix, way } of pending) {
      const mounts = this.mountsOf(at);
      if (!mounts.length && this.isApp(at)) places.set(`${at} ${prefix}`, { app: at, prefix });
      const [own = ''] = this.valuesOf('prefix', at);
      for (const mount of mounts) {
        const next = {
          at: mount.router,
          prefix: [mount.path, own, prefix].reduce(joinPaths),
          way: [...way, mount.router],
        };
        const key = `${next.at} ${next.prefix}`;
        if (way.includes(next.at) || seen.has(key) || seen.size > MOST_PLACES * 100) continue;
        seen.add(key);
        pending.push(next);
      }
    }
    // An optional base path would double every route.
    const isDouble = ({ app, prefix }: Place): boolean =>
      rooted(prefix).startsWith(`/${GAP}`) && places.has(`${app} ${prefix.slice(prefix.indexOf(GAP) + GAP.length)}`);
    const found = [...places.values()].filter((place) => !isDouble(place)).slice(0, MOST_PLACES);
    this.places.set(router, found);
    return found;
  }

  private mountsOf(router: string): { router: string; path: string }[] {
    if (router.endsWith(SOME_SPRING_APP)) return this.springAppsOf(router).map((app) => ({ router: app, path: '' }));
    const named = this.mounts.get(router);
    if (named || !router.endsWith('#0')) return named ?? [];
    // Fastify's autoload mounts each plugin in a folder at the path of its subfolder.
    const file = fileOfRouter(router);
    return this.folders
      .filter(({ child, router: parent }) => file.startsWith(child) && parent !== router)
      .map(({ router: parent, path, child }) => {
        const below = posix.relative(child, folderOf(file)).replace(/(?<=^|\/)_(\w+)/g, '{$1}');
        return { router: parent, path: joinPaths(path, below) };
      });
  }
}

export function rooted(path: string): string {
  return `/${path}`.replace(/\/{2,}/g, '/');
}

function fileOfRouter(router: string): string {
  return router.split(/::|#/)[0]!;
}

function covers(excluded: string, path: string): boolean {
  const shape = (text: string): string =>
    rooted(text)
      .replace(/\{[^*}]*\}/g, '{}')
      .replace(/\/$/, '');
  const [start, rest] = shape(excluded).split('{*');
  return rest === undefined ? shape(path) === start : shape(path).startsWith(start!);
}

import { PLATFORM_MODULE } from '../../contracts/exports.ts';
import type { ModuleResolver, ModuleTarget, ScopeTarget, TreeView } from '../language.ts';
import { folderOf, pathWithin } from '../paths.ts';
import { Asks, isPlatformNamespace, namespacesOutFrom, qualify, typeScope, WITHIN } from './names.ts';
import { Projects } from './projects.ts';

/** Stands for the project of a file that is in none, and so sees them all. */
const NO_PROJECT = '/';
/** Ends the viewer of a namespace that was named, whose inner namespaces can be named in turn. A `using` hides them. */
const NAMED = '\nnamed';

/** A namespace is whatever files declare it, as far as the importer's project sees them. */
export class CsharpModules implements ModuleResolver {
  private readonly projects: Projects;

  constructor(private readonly tree: TreeView) {
    this.projects = new Projects(tree.manifests);
  }

  resolve(importer: string, specifier: string): ModuleTarget {
    const viewer = this.projects.homeOf(importer) ?? NO_PROJECT;
    const [asks, namespace = ''] = specifier.split(' ');
    switch (asks) {
      case Asks.Platform:
        return { kind: 'package', name: 'dotnet:System', module: PLATFORM_MODULE };
      case Asks.Types:
        return { kind: 'scope', name: typeScope(namespace), viewer };
      case Asks.Namespaces:
        return { kind: 'scope', name: specifier, viewer: viewer + NAMED };
      case Asks.Extensions:
        return { kind: 'scope', name: asks, viewer: `${viewer}\n${specifier.slice(asks.length)} ` };
      case Asks.GlobalUsings:
        return { kind: 'scope', name: asks, viewer };
      default:
        return this.used(specifier, viewer);
    }
  }

  submodule(parent: ModuleTarget, name: string): ScopeTarget | undefined {
    if (parent.kind !== 'scope' || !parent.viewer?.endsWith(NAMED)) return undefined;
    const outers = parent.name.startsWith(Asks.Namespaces)
      ? namespacesOutFrom(parent.name.slice(Asks.Namespaces.length + 1))
      : [parent.name.slice(0, -typeScope('').length)];
    const found = outers.map((outer) => qualify(outer, name)).find((each) => this.tree.hasScope(each));
    return found === undefined ? undefined : { kind: 'scope', name: typeScope(found), viewer: parent.viewer };
  }

  distance(viewer: string, path: string, declaredScope: string): number | undefined {
    const [project, offered] = viewer.split('\n') as [string, string?];
    if (declaredScope === Asks.GlobalUsings) return this.sharesUsings(project, path) ? 0 : undefined;
    const distance = project === NO_PROJECT ? 0 : this.projects.distance(project, path);
    if (distance === undefined || !declaredScope.startsWith(Asks.Extensions)) return distance;
    // Extension methods of all projects stand side by side.
    const [, namespace, className] = declaredScope.split(' ') as [string, string, string];
    return [namespace, qualify(namespace, className)].some((each) => offered!.includes(` ${each} `)) ? 0 : undefined;
  }

  private used(specifier: string, viewer: string): ModuleTarget {
    const [name, within = ''] = specifier.split(WITHIN) as [string, string?];
    const scope = namespacesOutFrom(within)
      .map((outer) => typeScope(qualify(outer, name)))
      .find((each) => this.tree.hasScope(each));
    if (scope) return { kind: 'scope', name: scope, viewer };
    return {
      kind: 'package',
      name: `dotnet:${name}`,
      module: isPlatformNamespace(name) ? undefined : `dotnet:${name}`,
    };
  }

  private sharesUsings(project: string, path: string): boolean {
    if (path.endsWith('.props')) return pathWithin(folderOf(path), project) !== undefined;
    if (project === NO_PROJECT) return this.projects.homeOf(path) === undefined;
    return this.projects.distance(project, path) === 0;
  }
}

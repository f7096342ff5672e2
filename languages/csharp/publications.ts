import type { Publication, PublicationReader } from '../language.ts';
import { projectNameOf, type Manifest } from './manifests.ts';
import { isPlatformNamespace, typeScope } from './names.ts';
import { Projects } from './projects.ts';

/** Each namespace of a project that can be packed, under the id of that package. */
export const readPublications: PublicationReader = ({ manifests, paths, scopesOf }) => {
  const projects = new Projects(manifests);
  const publications = new Map<string, Publication>();
  for (const path of paths) {
    const home = projects.homeOf(path);
    const [project] = home === undefined ? [] : projects.filesOf(home);
    const manifest = project === undefined ? undefined : (manifests.get(project) as Manifest);
    if (!manifest || manifest.isPrivate) continue;
    for (const scope of scopesOf(path)) {
      const namespace = scope.endsWith(typeScope('')) && scope.slice(0, -typeScope('').length);
      const key = `${project} ${namespace}`;
      if (!namespace || isPlatformNamespace(namespace) || publications.has(key)) continue;
      publications.set(key, {
        module: `dotnet:${namespace}`,
        distribution: manifest.packageId ?? projectNameOf(project!),
        path: project!,
        importer: path,
        specifier: namespace,
      });
    }
  }
  return [...publications.values()];
};

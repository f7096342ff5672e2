import { ANY_METHOD, joinPaths, SOME_SPRING_APP } from '../../../../contracts/endpoints.ts';
import type { Finding, Framework } from '../../framework.ts';
import { NOTHING, type Definition } from '../../values.ts';
import { pathsOf } from '../paths.ts';
import { option, route } from '../routers.ts';
import { MAPPING, mappingOf, patternSyntax, springName } from './annotations.ts';

const framework = 'Spring';

export const springRoutes: Framework = {
  decorators: [
    {
      names: ['Controller', 'RestController'],
      origin: springName('(?:Rest)?Controller'),
      find: (_, controller) => routesOf(controller),
    },
    {
      names: ['SpringBootApplication'],
      origin: springName('SpringBootApplication'),
      find: (_, application) => [option('app', framework, application.label)],
    },
  ],
};

/** A mapping may stand on an interface or a base class. The nearest counts. */
function routesOf(controller: Definition): Finding[] {
  const lineage = [controller, ...controller.ancestors()];
  const outer = lineage.map((each) => mappingOf(each, MAPPING)).find(Boolean);
  const prefixes = pathsOf(outer?.paths ?? NOTHING, patternSyntax);
  const methods = lineage.flatMap((each) => each.members()).filter(({ kind }) => kind === 'function');
  const keyOf = (method: Definition): string => `${method.name} ${method.parameters().length}`;
  const mapped = new Map<string, Definition>();
  return lineage.flatMap((owner) =>
    owner.members().flatMap((method) => {
      const mapping = method.kind === 'function' ? mappingOf(method, MAPPING) : undefined;
      if (!mapping || (mapped.get(keyOf(method)) ?? owner) !== owner) return [];
      mapped.set(keyOf(method), owner);
      const handler = methods.find((each) => keyOf(each) === keyOf(method))!.id;
      const verbs = mapping.methods[0] === ANY_METHOD ? (outer?.methods ?? mapping.methods) : mapping.methods;
      const line = mapping.call.place?.line;
      const paths = prefixes.flatMap((prefix) =>
        pathsOf(mapping.paths, patternSyntax).map((path) => joinPaths(prefix, path)),
      );
      return verbs.flatMap((verb) =>
        paths.map((path) => ({
          ...route(verb, path, controller.label + SOME_SPRING_APP, { framework, handler }),
          ...(line !== undefined && { from: handler, line }),
        })),
      );
    }),
  );
}

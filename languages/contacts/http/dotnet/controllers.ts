import { ANY_METHOD, joinPaths } from '../../../../contracts/endpoints.ts';
import { POSSIBLE_CONTROLLER } from '../../../csharp/names.ts';
import type { Finding, Framework } from '../../framework.ts';
import { literalOf, literalsOf, type Call, type Definition } from '../../values.ts';
import { pathsOf } from '../paths.ts';
import { option, route } from '../routers.ts';
import { ASP_NET, templateSyntax } from './templates.ts';

const VERB = /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/;

/** Controllers that are routed by attributes. */
export const aspNetControllers: Framework = {
  decorators: [
    { names: [POSSIBLE_CONTROLLER], origin: new RegExp(`^${POSSIBLE_CONTROLLER}$`), find: (_, type) => routesOf(type) },
  ],
};

/** Actions and the class's own attributes are inherited. The nearest count. */
function routesOf(controller: Definition): Finding[] {
  const lineage = [controller, ...controller.ancestors()];
  const nearest = (name: string): Call[] =>
    lineage.map((each) => attributesNamed(each, name)).find(({ length }) => length > 0) ?? [];
  const prefixes = nearest('Route').flatMap((call) => pathsOf(call.argument(0, 'template'), templateSyntax));
  const area = nearest('Area').map((call) => literalOf(call.argument(0)))[0];
  const methods = lineage.flatMap((each) => each.members()).filter(({ kind }) => kind === 'function');
  const keyOf = (method: Definition): string => `${method.name} ${method.parameters().length}`;
  const routed = new Map<string, Definition>();
  const findings = lineage.flatMap((owner) =>
    owner.members().flatMap((method) => {
      const mappings = method.kind === 'function' ? mappingsOf(method) : [];
      if (!mappings.length || (routed.get(keyOf(method)) ?? owner) !== owner) return [];
      routed.set(keyOf(method), owner);
      const handler = methods.find((each) => keyOf(each) === keyOf(method))!.id;
      const [renamed] = attributesNamed(method, 'ActionName').flatMap((call) => literalsOf(call.argument(0)));
      const tokens: Record<string, string | undefined> = {
        controller: controller.name.replace(/Controller$/, ''),
        action: renamed ?? method.name.replace(/Async$/, ''),
        area,
      };
      return mappings.flatMap(({ verb, template, line }) =>
        withPrefixes(prefixes, template).map((path) => {
          const filled = path.replace(/\[(\w+)\]/g, (all, token: string) => tokens[token.toLowerCase()] ?? all);
          const found = route(verb, joinPaths('/', filled), controller.label, { framework: ASP_NET, handler });
          return line === undefined ? found : { ...found, from: handler, line };
        }),
      );
    }),
  );
  return findings.length ? [option('app', ASP_NET, controller.label), ...findings] : [];
}

/** Without any template, an action is routed by convention. */
function withPrefixes(prefixes: readonly string[], template: string | undefined): string[] {
  if (template === undefined) return [...prefixes];
  if (/^~?\//.test(template) || !prefixes.length) return [template.replace(/^~/, '')];
  return prefixes.map((prefix) => joinPaths(prefix, template));
}

/** A verb without a template of its own narrows the method's `[Route]`s. */
function mappingsOf(method: Definition): { verb: string; template: string | undefined; line: number | undefined }[] {
  if (attributesNamed(method, 'NonAction').length) return [];
  const written = method.decorators().flatMap((call) => {
    const name = nameOf(call);
    const listed =
      name === 'AcceptVerbs' ? [...Array(call.count).keys()].flatMap((at) => literalsOf(call.argument(at))) : [];
    const verbs = VERB.test(name) ? [name.slice('Http'.length)] : listed;
    if (!verbs.length && name !== 'Route') return [];
    const given = listed.length ? call.keyword('Route') : call.argument(0, 'template');
    return { verbs, templates: given.kind === 'nothing' ? [] : pathsOf(given, templateSyntax), line: call.place?.line };
  });
  const bare = written.filter(({ templates }) => !templates.length);
  const shared = bare.length ? bare.flatMap(({ verbs }) => verbs) : [ANY_METHOD];
  const hasRoute = written.some(({ verbs }) => !verbs.length);
  return written.flatMap(({ verbs, templates, line }) =>
    (templates.length ? templates : hasRoute ? [] : [undefined]).flatMap((template) =>
      (verbs.length ? verbs : shared).map((verb) => ({ verb, template, line })),
    ),
  );
}

function attributesNamed(definition: Definition, name: string): Call[] {
  return definition.decorators().filter((call) => nameOf(call) === name);
}

/** Empty for an attribute of the repository's own. */
function nameOf({ callee }: Call): string {
  return callee.kind === 'outside' ? callee.origin.replace(/^.*\.|Attribute$/g, '') : '';
}

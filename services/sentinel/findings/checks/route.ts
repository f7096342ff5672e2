import { ANY_METHOD, GAP, UNKNOWN_METHOD } from '../../../../contracts/endpoints.ts';
import { contactsOfType } from '../../../../graph/contacts/contacts.ts';
import { connectEndpoints } from '../../../../graph/contacts/endpoints/connect.ts';
import type { EndpointContact, HttpSurface } from '../../../../graph/contacts/endpoints/model.ts';
import { fit, isLiteral, segmentsOf, shapeOf } from '../../../../graph/contacts/endpoints/paths.ts';
import { Directory } from '../../../../graph/contacts/endpoints/ties.ts';
import { distinct } from '../../../../graph/collections.ts';
import { languageOf } from '../../../../languages/registry.ts';
import type { Check, Observation } from './check.ts';

/** It stays within one repository, because whoever sees a finding need not see any other. */
export const ROUTE: Check = {
  name: 'route',
  reads: 'syntax',
  async run({ context, includes, roleOf }) {
    const { repository, header } = context;
    const endpoints = await contactsOfType(context, 'Endpoint');
    const surface = endpoints.learnt as HttpSurface;
    const contacts = endpoints.contacts as EndpointContact[];
    const routes = contacts.filter(({ role, detail }) => role === 'provides' && !detail.isInTest);
    const calls = contacts.filter(
      ({ role, path }) => role === 'consumes' && includes(path) && roleOf(path) === 'product',
    );
    if (routes.length === 0 && calls.length > 0)
      return { notChecked: 'the repository serves no route that could be read, so its calls are for others' };

    const connections = connectEndpoints([{ repository, header, contacts, learnt: surface }]);
    const answered = new Set(connections.map(({ consumer }) => consumer.contact));
    const directory = new Directory(surface.services.map((service) => ({ repository: repository.name, service })));
    const served = routes.map(({ detail }) => ({ method: detail.method, segments: segmentsOf(detail.path) }));
    const unmounted = surface.unmounted.map(({ detail }) => segmentsOf(detail.path));
    // A route in a file that did not parse, or in a language whose routes are not read, would look as if it were gone.
    const hasBlindSpots = context.tree.files.some(
      ({ path, status }) => roleOf(path) === 'product' && (status === 'partial' || mayServeUnseen(path)),
    );

    const found = calls.flatMap((call): Observation[] => {
      const { method, path, base } = call.detail;
      const segments = segmentsOf(path);
      const { hosts, isLoose } = directory.tiesOf(base, repository.name);
      const isReadable = !path.includes(GAP) && segments.some(isLiteral) && !/\.\w{2,5}$/.test(path);
      if (answered.has(call) || hosts.length === 0 || isLoose || !isReadable) return [];
      // A value that the call fills in may well be a literal segment of a route.
      const asRoute = served.filter((route) => fit(route.segments, segments) ?? fit(segments, route.segments));
      const methods = distinct(asRoute.map((route) => route.method)).sort();
      if (methods.some((each) => each === method || each === ANY_METHOD || method === UNKNOWN_METHOD)) return [];
      if (unmounted.some((tail) => tail.length > 0 && fit(tail, segments.slice(-tail.length)))) return [];
      // Under a prefix that no route has, a proxy may lead elsewhere.
      const isOurs = served.some((route) => route.segments[0] === segments[0]);
      const other = methods.length > 0 ? ` The path takes only ${methods.join(', ')}.` : '';
      return [
        {
          path: call.path,
          line: call.lines[0],
          symbol: call.symbol === call.path ? undefined : call.symbol,
          key: `${method} ${shapeOf(path)}`,
          severity: isOurs && !hasBlindSpots ? 'high' : 'medium',
          message: `It calls ${method} ${path}, which no route of this repository answers.${other}`,
        },
      ];
    });
    return { found };
  },
};

function mayServeUnseen(path: string): boolean {
  return !languageOf(path) && !/\.(?:sh|vue|svelte|astro)$/.test(path);
}

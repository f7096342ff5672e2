import type { Place, ServiceMiss } from '../../../../contracts/operations/integration/places.ts';
import { organisationId, splitOrganisationId } from '../../../../contracts/operations/organisation/span.ts';
import { idWithSlashes } from '../../../../contracts/text.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { listNote, oneLine } from '../../../../graph/answers/views.ts';
import type { Network } from '../../../../graph/contacts/connections.ts';
import type { Contacts } from '../../../../graph/contacts/contacts.ts';
import type { Endpoint, HttpSurface } from '../../../../graph/contacts/endpoints/model.ts';
import type { End } from '../../../../graph/contacts/kind.ts';
import { gap } from '../../../../graph/near-matches.ts';
import type { Member, Organisation } from '../../../../graph/organisation/members.ts';
import { answerAcross } from '../../../../graph/organisation/span.ts';
import { isWithin, ROOT } from '../../../../graph/tree.ts';
import { citedLines } from '../../organisation/cited-lines.ts';
import { unreadNote } from '../../organisation/unread.ts';

const MAX_CODE = 110;

/** A repository, or a folder of one. */
export interface Service {
  label: string;
  member: Member;
  folder: string;
  contacts: Contacts;
}

/** The one service that `text` names, or else the answer that says why there is none. */
export async function serviceNamed(
  call: Call,
  organisation: Organisation,
  { parties }: Network,
  text: string,
): Promise<Service | ServiceMiss> {
  const wanted = text.toLowerCase();
  const all = parties.flatMap((party) => [
    { service: serviceIn(party, ROOT), names: [party.header.name], isRepository: true },
    ...surfaceOf(party.result).services.map(({ folder, names }) => ({
      service: serviceIn(party, folder),
      names: names.map(({ name }) => name),
      isRepository: false,
    })),
  ]);
  const named = all.filter(({ names }) => names.some((name) => name.toLowerCase() === wanted));
  const repositories = named.filter(({ isRepository }) => isRepository);
  const found = (repositories.length > 0 ? repositories : named).map(({ service }) => service);
  if (found.length === 1) return found[0]!;

  const { repo, id = '' } = splitOrganisationId(text) ?? {};
  const party = parties.find(({ header }) => header.name === repo);
  const folder = idWithSlashes(id).replace(/\/+$/, '');
  if (party && (await call.read(party.member, async ({ tree }) => tree.under(folder).length > 0))) {
    return serviceIn(party, folder);
  }

  const labels = [...new Set((found.length > 0 ? found : all.map(({ service }) => service)).map(({ label }) => label))];
  const distance = (label: string): number => Math.min(gap(wanted, label.toLowerCase()), wanted.length);
  labels.sort((a, b) => distance(a) - distance(b));
  const miss = { target: oneLine(text), reason: found.length > 0 ? ('ambiguous' as const) : ('unknown' as const) };
  return answerAcross(call, organisation, labels.length, new Pager(call.input).window(labels), (candidates) => ({
    body: { miss: { ...miss, candidates } },
    cited: [],
  }));
}

/** A route counts for the service that mounts it, wherever it is written. */
export function holds({ member, folder }: Service, { repository, path, contact }: End): boolean {
  if (repository !== member.repository.name) return false;
  const isRoute = contact.type === 'Endpoint' && contact.role === 'provides';
  return isWithin(path, folder) || (isRoute && isWithin((contact.detail as Endpoint).service ?? path, folder));
}

export function surfaceOf({ learnt }: Contacts): HttpSurface {
  return learnt.Endpoint as HttpSurface;
}

export function placeOf({ repository, symbol, path, line }: End): Place {
  return { repository, id: symbol, path, line };
}

/** What could hide a link that starts in one of these services. */
export async function gapsIn(call: Call, organisation: Organisation, services: readonly Service[]): Promise<string[]> {
  const calls = services.flatMap(({ member, folder, contacts }) =>
    surfaceOf(contacts)
      .unreadCalls.filter(({ path, detail }) => isWithin(path, folder) && !detail.isInTest)
      .map(({ path, lines }) => organisationId(member.repository.name, `${path}:${lines[0]}`)),
  );
  const members = [...new Set(services.map(({ member }) => member))];
  return [
    ...listNote('Could not tell for requests whose URL is unknown', calls),
    ...(await unreadNote(call, { ...organisation, members })),
  ];
}

/** Gives each place the text of its line, where the caller may see it. */
export async function addCode(call: Call, members: readonly Member[], places: readonly Place[]): Promise<void> {
  const lineAt = await citedLines(call, members, places);
  for (const place of places) {
    const code = lineAt(place);
    if (code) place.code = oneLine(code, MAX_CODE);
  }
}

function serviceIn({ member, result }: Network['parties'][number], folder: string): Service {
  const { name } = member.repository;
  return { label: folder === ROOT ? name : organisationId(name, folder), member, folder, contacts: result };
}

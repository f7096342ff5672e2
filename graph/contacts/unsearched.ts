import { packageId } from '../../contracts/graph.ts';
import { organisationId } from '../../contracts/operations/organisation/span.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { GENERATED_FILE } from '../../languages/contacts/grpc/generated-names.ts';
import { languageOf } from '../../languages/registry.ts';
import { isSourceFile } from '../answers/blind-spots.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { listNote } from '../answers/views.ts';
import { distinct, groupBy } from '../collections.ts';
import { acrossRepositories, inEach, type Member } from '../organisation/members.ts';
import { isTestPath } from '../search/path-roles.ts';
import { connectionsAmong, type Network } from './connections.ts';
import type { Contact, ContactType } from './contacts.ts';
import type { Endpoint } from './endpoints/model.ts';
import { isLiteral, segmentsOf } from './endpoints/paths.ts';
import { isRpc, simpleNameOf } from './rpcs/model.ts';

/** The ecosystems in which every type of contact is searched for. The other resolved ones have routes and RPCs. */
const FULLY_SEARCHED = new Set(['npm', 'python']);
const NOUNS: Record<ContactType, string> = {
  Endpoint: 'requests',
  Topic: 'topics',
  Table: 'queries',
  ConfigKey: 'reads of settings',
};
/** Nearly every repository has some of these, so they count only when they hold the name. */
const INCIDENTAL = /\.(?:(?:ba)?sh|html|mdx|kts)$|(?:^|\/)[^./]+$/;
/** Clients whose requests no rule reads, or only in some of their forms. */
const PARTLY_READ_CLIENTS = [
  'node:http2',
  ...`undici request request-promise request-promise-native needle ofetch wretch redaxios openapi-fetch jquery
  @angular/common @nestjs/microservices`
    .split(/\s+/)
    .map((name) => `npm:${name}`),
  ...'http urllib3 httplib2 pycurl tornado treq'.split(' ').map((name) => `python:${name}`),
].map(packageId);
/** Each name is a search of every repository. Past these, the languages are still named. */
const MOST_NAMES = 5;

/** The source outside tests that is not searched for everything. */
const partlySearchedAcross = acrossRepositories(async ({ graph, tree }) => {
  const files = tree.files.filter((file) => isOwnSource(file) && !isFullySearched(file.path));
  const telling = files.filter(({ path }) => !INCIDENTAL.test(path));
  const clients = [
    ...(await graph.edgesTo(PARTLY_READ_CLIENTS, ['IMPORTS'])).map(({ from }) => from),
    // It needs no import, and is often opened by other code than made it.
    ...(await graph.filesContaining('new XMLHttpRequest', { ignoreCase: false })),
  ];
  return {
    paths: new Set([...files.map(({ path }) => path), ...clients.filter((path) => isOwnSource(tree.file(path)))]),
    /** One file for each language. */
    samples: [...groupBy(telling, languageName).values()].map(([first]) => first!),
  };
});

/** Notes on the code that could use one of these keys, in a language where that would not have been found. */
export async function unsearchedNotes(
  call: Call,
  parties: Network['parties'],
  keys: readonly Pick<Contact, 'type' | 'name' | 'detail'>[],
): Promise<string[]> {
  if (keys.length === 0) return [];
  const unsearched = await partlySearchedAcross(
    call,
    parties.map(({ member }) => member),
  );
  const languages = distinct(keys.map(({ type }) => type)).flatMap((type) =>
    listNote(
      `Could not tell for languages in which not all ${NOUNS[type]} are found`,
      unsearched.flatMap(({ header, result }) => {
        const blind = result.samples.filter(({ path }) => type !== 'Endpoint' || !languageOf(path));
        return blind.length > 0 ? `${header.name} (${blind.map(languageName).sort().join(', ')})` : [];
      }),
    ),
  );

  const named = [...groupBy(keys, ({ type, name }) => `${type} ${name}`).values()]
    .slice(0, MOST_NAMES)
    .map(([key]) => key as Contact);
  const pathsIn = new Map(unsearched.map(({ header, result }) => [header.name, result.paths]));
  const contactsIn = new Map(parties.map(({ header, result }) => [header.name, result.all]));
  const worthReading = unsearched.filter(({ result }) => result.paths.size > 0 || named.some(isRpc));
  const holders = await inEach(
    call,
    worthReading.map(({ member }) => member),
    async (context) => {
      const found: string[] = [];
      const { name } = context.header;
      for (const key of named) {
        const naming = await filesNaming(context, key, pathsIn.get(name)!);
        if (naming.length === 0) continue;
        const known = contactsIn.get(name)!.filter((each) => isAlike(each, key));
        const seen = new Set(known.map(({ path }) => path));
        found.push(...naming.filter((path) => !seen.has(path)));
      }
      return distinct(found)
        .sort()
        .map((path) => organisationId(name, path));
    },
  );
  return [
    ...listNote(
      'Could not tell for files that hold the name, but are not seen to use it',
      holders.flatMap(({ result }) => result),
    ),
    ...languages,
  ];
}

/** For an answer about all keys at once. */
export async function partlySearchedNote(call: Call, members: readonly Member[]): Promise<string[]> {
  return listNote(
    'Could not tell for languages in which not all requests, topics and queries are found',
    (await partlySearchedAcross(call, members)).flatMap(({ header, result: { samples } }) =>
      samples.length > 0 ? `${header.name} (${samples.map(languageName).sort().join(', ')})` : [],
    ),
  );
}

/** The same for a key that no code is seen to provide or consume. */
export async function unknownKeyNotes(
  call: Call,
  members: readonly Member[],
  { type, name }: Pick<Contact, 'type' | 'name'>,
): Promise<string[]> {
  return unsearchedNotes(call, (await connectionsAmong(call, members)).parties, [{ type, name }]);
}

async function filesNaming({ graph, tree }: Context, key: Contact, unsearched: ReadonlySet<string>): Promise<string[]> {
  if (!isRpc(key)) {
    const text = telltaleOf(key);
    return text ? graph.filesContaining(text, { ignoreCase: key.type === 'Table', among: unsearched }) : [];
  }
  // A client can be passed around in ways that are not followed, in any language.
  const holding = async (text: string, ignoreCase = true): Promise<string[]> =>
    (await graph.filesContaining(text, { ignoreCase })).filter((path) => isOwnSource(tree.file(path)));
  const { service, method } = key.detail.rpc;
  const withService = new Set(await holding(simpleNameOf(service), false));
  if (withService.size === 0) return [];
  const spellings = distinct([method, method.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')]);
  const withMethod = new Set((await Promise.all(spellings.map((each) => holding(each)))).flat());
  const sources = await graph.sources([...withService].filter((path) => withMethod.has(path)));
  const isWritten = new RegExp(`[.>:"'/ ](?:Async)?(?:${spellings.join('|')})(?:Async)?\\b`, 'i');

  const isGenerated = (text: string): boolean =>
    /generated (?:by|code)|do not edit|@generated/i.test(text.slice(0, 2000));
  return [...sources].flatMap(([path, text]) => (isWritten.test(text) && !isGenerated(text) ? path : []));
}

/** The longest part of a key's name that code must spell out. */
function telltaleOf({ type, name, detail }: Contact): string | undefined {
  const parts =
    type === 'Endpoint' && detail
      ? segmentsOf((detail as Endpoint).path)
          .map((segment) => (isLiteral(segment) ? `/${segment}` : '{}'))
          .join('')
      : name.replace(type === 'Table' ? /^.*\./ : /^\S* (?=\/)/, '');
  return parts.split(/\{[^}]*\}|[*>#]/).sort((a, b) => b.length - a.length)[0];
}

/** A file that is seen to serve or call a route may spell it in any way. */
function isAlike(contact: Contact, key: Contact): boolean {
  if (contact.type !== key.type) return false;
  const isHttp = key.type === 'Endpoint' && !isRpc(key);
  return isHttp ? telltaleOf(contact)?.includes(telltaleOf(key) ?? '') === true : contact.name === key.name;
}

function isOwnSource(file: FileRecord | undefined): boolean {
  if (!file || file.language === 'protobuf') return false;
  return isSourceFile(file) && !isTestPath(file.path) && !GENERATED_FILE.test(file.path);
}

function isFullySearched(path: string): boolean {
  return FULLY_SEARCHED.has(languageOf(path)?.ecosystem ?? '');
}

function languageName({ language, path }: FileRecord): string {
  return language === 'text' ? path.slice(path.lastIndexOf('.')) : language;
}

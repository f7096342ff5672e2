import { PACKAGE_CONSTANT } from '../../../contracts/data-contacts.ts';
import { languageOf } from '../../../languages/registry.ts';
import type { Call } from '../../answers/call.ts';
import { distinct, groupBy } from '../../collections.ts';
import { declarationsOf } from '../../organisation/declarations.ts';
import { inEach, type MemberResult } from '../../organisation/members.ts';
import { Publishers } from '../../organisation/publishers.ts';
import { lineReader } from '../../sources.ts';
import type { Contact, Contacts } from '../contacts.ts';

/** What follows the name in `name = 'text'`, `name: 'text',` or `name: Final = "text"`, when the text is all its value. */
const LITERAL = /^['"]?\s*(?::[^='"]+=|[:=])\s*(['"`])([^'"`\\$]+)\1(?: as const)?\s*(?:$|[,;}#]|\/\/)/;

/** The same parties, with the topics that they name by a constant of another party's package called by its value. */
export async function withPackageConstants(
  call: Call,
  parties: MemberResult<Contacts>[],
): Promise<MemberResult<Contacts>[]> {
  const names = distinct(parties.flatMap(({ result }) => result.all.flatMap(constantsIn)));
  if (names.length === 0) return parties;
  const publishers = await Publishers.among(
    call,
    parties.map(({ member }) => member),
  );
  const certain = [...groupBy(await declarationsOf(call, publishers, names), ({ name }) => name).values()].flatMap(
    (all) => (all.length === 1 && !all[0]!.doubt ? all : []),
  );
  const byMember = groupBy(certain, ({ member }) => member);
  const found = await inEach(call, [...byMember.keys()], async ({ graph }, member) => {
    const own = byMember.get(member)!;
    const read = await lineReader(
      graph,
      own.map(({ node }) => node.path),
    );
    return own.map(({ name, node }) => {
      const rest = read(node.path, node.start)?.split(new RegExp(`(?<![\\w$])${node.name.replace(/\W/g, '\\$&')}\\b`));
      return [
        name,
        rest
          ?.slice(1)
          .map((each) => LITERAL.exec(each)?.[2])
          .find(Boolean),
      ] as const;
    });
  });
  const values = new Map(found.flatMap(({ result }) => result));
  const resolved = (contact: Contact): Contact => {
    if (contact.type !== 'Topic') return contact;
    const name = contact.name.replace(
      PACKAGE_CONSTANT,
      (whole, specifier: string, path: string) => values.get(exportName(contact, specifier, path)) ?? whole,
    );
    return name === contact.name ? contact : { ...contact, name, written: contact.name };
  };
  return parties.map((party) => ({ ...party, result: { ...party.result, all: party.result.all.map(resolved) } }));
}

function constantsIn(contact: Contact): string[] {
  if (contact.type !== 'Topic') return [];
  return [...contact.name.matchAll(PACKAGE_CONSTANT)].map(([, specifier, path]) =>
    exportName(contact, specifier!, path!),
  );
}

function exportName(contact: Contact, specifier: string, path: string): string {
  return `${languageOf(contact.path)?.ecosystem}:${specifier}#${path}`;
}

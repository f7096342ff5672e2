import { exportPathOf, packageOfExport } from '../../../../contracts/exports.ts';
import { type GraphNode, packageId, packageNameOfId } from '../../../../contracts/graph.ts';
import type { Subject } from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import { distinct } from '../../../../graph/collections.ts';
import { lookUp } from '../../../../graph/lookup.ts';
import { nearMatches } from '../../../../graph/near-matches.ts';
import { declarationsOf } from '../../../../graph/organisation/declarations.ts';
import { publishersIn } from '../../../../graph/organisation/exports.ts';
import type { Member, Organisation } from '../../../../graph/organisation/members.ts';
import { offers, type Publishers } from '../../../../graph/organisation/publishers.ts';
import { symbolsNamed } from '../../../../graph/organisation/symbols.ts';
import { LANGUAGES } from '../../../../languages/registry.ts';
import { type Meaning, subjectOf } from './findings.ts';
import { wantedKeyOf } from './key-names.ts';
import { codeMeaning } from './of-code.ts';
import { keyMeanings, keysNear } from './of-contacts.ts';
import { packageMeaning } from './of-package.ts';

const MOST_NEAR = 8;
const CODE = ['symbol', 'file', 'folder'] as const;

export interface Question {
  call: Call;
  organisation: Organisation;
  text: string;
  /** The repository that is named, or that the caller works in. */
  home?: Member;
  /** Only what the home provides is meant. */
  isNamed: boolean;
}

/** Everything that a target may mean, or else a few near matches. The home's own code hides its namesakes elsewhere. */
export async function meaningsOf(question: Question): Promise<{ meanings: Meaning[]; near: Subject[] }> {
  const { call, organisation, text, home, isNamed } = question;
  const key = wantedKeyOf(text);
  const keys = await keyMeanings(call, organisation, key, isNamed ? home?.repository.name : undefined);
  // The name of an RPC also fits its symbol in each copy of a `.proto` file.
  const isRpc = keys.some(({ subject }) => subject.type === 'Endpoint');
  if (isRpc || (key.type && (keys.length > 0 || !text.startsWith('/')))) {
    const meanings = keys.length > 0 || !isNamed ? keys : await keysOnlyUsed(question);
    return { meanings, near: meanings.length > 0 ? [] : await nearKeys(question) };
  }

  const publishers = await publishersIn(call, organisation);
  const packages = publishedPackages(question, publishers);
  const own = home ? await call.read(home, (context) => lookUp(context, text, CODE)) : [];
  // A package's own folder and module go by its name too.
  const code = packages.length > 0 ? own.filter(({ type }) => type !== 'File' && type !== 'Directory') : own;
  const atHome = [...keys, ...packages, ...code.map((node) => codeMeaning(call, home!, node))];
  if (code.length + packages.length > 0) return { meanings: atHome, near: [] };
  if (isNamed) {
    const meanings = keys.length > 0 ? keys : await keysOnlyUsed(question);
    return { meanings, near: meanings.length > 0 ? [] : await nearInHome(question, home!) };
  }

  const exported = await exportedAs(question, publishers);
  if (exported.length > 0) return { meanings: [...keys, ...exported], near: [] };
  const hits = await symbolsNamed(call, [...organisation.members, ...organisation.outsiders], text);
  const symbols = hits
    .filter(({ match }) => match === 'exact')
    .map(({ member, node }) => codeMeaning(call, member, node));
  const meanings = [...keys, ...(await outsidePackages(question)), ...symbols];
  if (meanings.length > 0) return { meanings, near: [] };
  const similar = hits.map(({ member, node }) => subjectOf(member.repository.name, node));
  return { meanings, near: [...(await nearKeys(question)), ...similar].slice(0, MOST_NEAR) };
}

/** The keys of this name that the named repository uses, or that nobody is seen to provide. */
async function keysOnlyUsed({ call, organisation, text, home }: Question): Promise<Meaning[]> {
  const { name } = home!.repository;
  const meanings: Meaning[] = [];
  for (const { subject, find } of await keyMeanings(call, organisation, wantedKeyOf(text), undefined)) {
    const isMeant =
      subject.repository === undefined ||
      (await find(organisation)).consumers.some(({ repository }) => repository === name);
    if (!isMeant) continue;
    meanings.push({
      subject,
      async find(current) {
        const findings = await find(current);
        return { ...findings, notes: [`${name} is not seen to provide it.`, ...findings.notes] };
      },
    });
  }
  return meanings;
}

/** By import name or by the name that it is installed by. */
function publishedPackages({ call, text, home, isNamed }: Question, publishers: Publishers): Meaning[] {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');
  const all = publishers.all.filter(({ party }) => !isNamed || party.member.repository.id === home?.repository.id);
  const written = modulesOf(text).filter((module) =>
    all.some(({ publication }) => isModuleOf(publication.module, module, text)),
  );
  const installed = all.filter(({ publication }) => plain(publication.distribution) === plain(text));
  const modules = written.length > 0 ? written : distinct(installed.map(({ publication }) => publication.module));
  return modules.map((module) => {
    const within = publishers.all.filter(
      ({ publication }) => offers(publication, `${module}#`) || offers({ module }, `${publication.module}#`),
    );
    return packageMeaning(call, module, within);
  });
}

/** Dotted text below a package may as well name a symbol, so it counts as a module only after its ecosystem. */
function isModuleOf(published: string, module: string, text: string): boolean {
  if (published === module || published.startsWith(`${module}.`)) return true;
  return published.startsWith('npm:') || text === module ? offers({ module: published }, `${module}#`) : false;
}

/** Packages that are imported, and that no indexed repository publishes. */
async function outsidePackages({ call, text }: Question): Promise<Meaning[]> {
  const meanings: Meaning[] = [];
  for (const module of modulesOf(text).filter((each) => text === each || !/^python:.*\./.test(each))) {
    const importers = await call.store.repositoriesWith({ targets: [packageId(packageOfExport(module))] });
    if (importers.length > 0) meanings.push(packageMeaning(call, module, []));
  }
  return meanings;
}

function modulesOf(text: string): string[] {
  const name = packageNameOfId(text) ?? text;
  if (!/^(\w+:)?[\w@][\w./@-]*$/.test(name)) return [];
  const prefixes = LANGUAGES.map(({ ecosystem }) => `${ecosystem}:`);
  return prefixes.some((prefix) => name.startsWith(prefix)) ? [name] : prefixes.map((prefix) => prefix + name);
}

/** `npm:vite#createServer`, or `fastapi.Request` as its users write it, which its package may only pass on. */
async function exportedAs({ call, text }: Question, publishers: Publishers): Promise<Meaning[]> {
  const written = text.includes('#') ? text : text.replace('.', '#');
  if (!written.includes('#')) return [];
  const { module, steps } = exportPathOf(written);
  const names = modulesOf(module).map((each) => `${each}#${written.slice(module.length + 1)}`);
  const declared = steps.length > 0 ? await declarationsOf(call, publishers, names) : [];
  const once = new Map<string, [Member, GraphNode]>(
    declared.map(({ member, node }) => [`${member.repository.id} ${node.id}`, [member, node]]),
  );
  return [...once.values()].map(([member, node]) => codeMeaning(call, member, node));
}

async function nearInHome(question: Question, home: Member): Promise<Subject[]> {
  const nodes = await question.call.read(home, (context) => nearMatches(context, question.text, CODE));
  return nodes.map((node) => subjectOf(home.repository.name, node));
}

async function nearKeys({ call, organisation, text }: Question): Promise<Subject[]> {
  return (await keysNear(call, organisation, wantedKeyOf(text))).slice(0, MOST_NEAR);
}

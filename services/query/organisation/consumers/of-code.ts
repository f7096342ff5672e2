import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import type { BlindSpots } from '../../../../contracts/operations/answer.ts';
import type { Consumer } from '../../../../contracts/operations/organisation/find-consumers.ts';
import { blindSpotsFor } from '../../../../graph/answers/blind-spots.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { listNote } from '../../../../graph/answers/views.ts';
import { consumersAmong } from '../../../../graph/organisation/exports.ts';
import { inEach, type Member, type Organisation } from '../../../../graph/organisation/members.ts';
import { ledgerOf } from '../../../../graph/organisation/publishers.ts';
import { blindSpotsAcross } from '../../../../graph/organisation/span.ts';
import { hasContent } from '../../../../graph/tree.ts';
import { unresolvedUses } from '../../uses.ts';
import { mayHide } from '../unread.ts';
import { type Findings, type Meaning, subjectOf } from './findings.ts';
import { consumersOfCodeContacts } from './of-contacts.ts';
import { strayUses } from './strays.ts';

/** A symbol with its members, a file or a folder. */
export function codeMeaning(call: Call, home: Member, target: GraphNode): Meaning {
  const subject = subjectOf(home.repository.name, target);
  return {
    subject,
    async find(organisation) {
      const member = [...organisation.members, ...organisation.outsiders].find(
        ({ repository }) => repository.id === home.repository.id,
      );
      const found = await call.read(member ?? home, (context) => findIn(context, organisation, target));
      return { subjects: [subject], ...found };
    },
  };
}

async function findIn(
  context: Context,
  organisation: Organisation,
  target: GraphNode,
): Promise<Omit<Findings, 'subjects'>> {
  const { call, repository } = context;
  const nodes = await partsOf(context, target);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const [{ consumers: all, importers }, contacts, { publications }] = await Promise.all([
    consumersAmong(context, organisation, nodes),
    consumersOfCodeContacts(context, organisation, (id) => byId.has(id)),
    ledgerOf(context),
  ]);
  // A call of a base method does not use the class that overrides it.
  const own = all.filter(
    ({ via, target: id }) => !via || (!byId.has(via.id) && (id === target.id || via.as === 'alias')),
  );
  const consumers = own.map(({ target: id, ...use }): Consumer => {
    return { ...use, uses: subjectOf(repository.name, byId.get(id)!) };
  });

  const others = organisation.members.filter(
    ({ repository: { id, name } }) => id !== repository.id && importers.includes(name),
  );
  const strays = await strayUses(context, organisation, target);
  const unseen = await unseenIn(call, others, target);
  const taken = new Set(consumers.map(({ repository: name, path, line }) => `${name} ${path}:${line}`));
  const uses = subjectOf(repository.name, target);
  const guesses = [...strays.guesses, ...unseen.guesses]
    .filter(({ repository: name, path, line }) => {
      const place = `${name} ${path}:${line}`;
      return !strays.settled.has(place) && !taken.has(place) && taken.add(place);
    })
    .map((guess) => ({ ...guess, uses }));

  const isAlone = consumers.length + contacts.consumers.length === 0;
  const reach =
    publications.length === 0
      ? `${repository.name} publishes no package.`
      : importers.length === 0 &&
        !call.session.platform &&
        `No indexed repository imports a package of ${repository.name}.`;
  return {
    consumers: [...consumers, ...guesses, ...contacts.consumers],
    notes: [
      ...contacts.notes,
      ...(isAlone ? [`${reach ? `${reach} ` : ''}For uses within ${repository.name}, see find_references.`] : []),
    ],
    gaps: [...contacts.gaps, ...listNote('Could not tell for imports whose source was not found', strays.lostModules)],
    blindSpots: unseen.blindSpots,
  };
}

async function partsOf({ graph, tree }: Context, target: GraphNode): Promise<GraphNode[]> {
  const paths = tree.under(target.path).filter(hasContent);
  if (target.type === 'Function' || target.type === 'Method') return [target];
  const nodes = await graph.nodesInFiles(paths.map(({ path }) => path));
  if (target.type === 'File' || target.type === 'Directory') return nodes;
  return nodes.filter(({ id }) => id === target.id || id.startsWith(`${target.id}.`));
}

/** What the importers' own graphs could not resolve. Only a member can be reached without an import of its name. */
async function unseenIn(
  call: Call,
  importers: readonly Member[],
  { type, name, path, role }: GraphNode,
): Promise<{ guesses: Omit<Consumer, 'uses'>[]; blindSpots?: BlindSpots }> {
  if (type === 'File' || type === 'Directory') return { guesses: [] };
  const isMember = (type === 'Method' || type === 'Property') && role !== 'constructor';
  const found = await inEach(call, isMember ? importers : await mayHide(call, importers, path), async (context) => ({
    sites: isMember ? await unresolvedUses(context, [name], [path]) : [],
    spots: await blindSpotsFor(context, [name], [path]),
  }));
  return {
    guesses: found.flatMap(({ header, result }) =>
      result.sites.flatMap(({ kind, from, lines }) =>
        lines.map((line) => ({
          repository: header.name,
          from,
          path: pathOfId(from),
          line,
          kind,
          evidence: 'heuristic' as const,
          reason: 'only the name matches',
        })),
      ),
    ),
    blindSpots: blindSpotsAcross(found, ({ spots }) => spots),
  };
}

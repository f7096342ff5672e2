import { type ExportResolution, type ExportUse, packageOfExport } from '../../contracts/exports.ts';
import { type Evidence, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { Via } from '../../contracts/operations/uses.ts';
import type { Publication } from '../../languages/language.ts';
import type { Call, Located } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { dependenciesOn } from '../dependents.ts';
import { type Demand, demandFor, OVERLOADED } from './demand.ts';
import { onceChecked, type Organisation, organisationOf, type Selection } from './members.ts';
import { ledgerOf, offers, packagesOf, Publishers, resolvedHere } from './publishers.ts';

/** One line in some repository that uses a symbol through its package. */
export interface SymbolConsumer {
  /** The id of the symbol that was asked about. */
  target: string;
  /** The name of the repository that holds the use. It is the target's own when that imports its installed package. */
  repository: string;
  /** The id of the symbol or file that holds the use. */
  from: string;
  path: string;
  line: number;
  kind: ExportUse;
  evidence: Evidence | 'heuristic';
  /** Why it is only heuristic. */
  reason?: string;
  /** The node that the use names, when it reaches the target without naming it. */
  via?: Via;
  /** The repositories whose packages pass the target on to it. */
  through?: string[];
}

/** An export name that reaches a symbol. It is plain data, so that it can be sent to where the consumers are. */
export interface ExportName {
  name: string;
  target: string;
  via?: Via;
  isInferred?: true;
  publisher: { identity: string } & Pick<Publication, 'path' | 'doubt'>;
}

export interface SymbolConsumers {
  organisation: Organisation;
  /** By repository and place. */
  consumers: SymbolConsumer[];
  /** The names of the repositories that use any package of this one. */
  importers: string[];
}

/** Who uses these symbols of the context's repository through a package that it publishes. */
export async function consumersOfSymbols(
  context: Context,
  nodes: readonly GraphNode[],
  selection: Omit<Selection, 'own'> = {},
): Promise<SymbolConsumers> {
  const first = await organisationOf(context.call, { ...selection, own: locatedOf(context) });
  if (selection.asIndexed) return { organisation: first, ...(await consumersAmong(context, first, nodes)) };
  const { organisation, result } = await onceChecked(
    context.call,
    first,
    (current) => consumersAmong(context, current, nodes),
    ({ consumers }) => consumers.map(({ repository }) => repository),
  );
  return { organisation, ...result };
}

/** The same, among repositories that are settled already. */
export async function consumersAmong(
  context: Context,
  organisation: Organisation,
  nodes: readonly GraphNode[],
): Promise<Omit<SymbolConsumers, 'organisation'>> {
  const packages = packagesOf(await ledgerOf(context));
  if (packages.length === 0) return { consumers: [], importers: [] };
  const demand = await demandIn(context.call, organisation, packages);
  const names = await exportNamesOf(context, nodes, [...demand.byName.keys()]);
  return {
    consumers: await consumersOfNames(context.call, organisation, names, packages),
    importers: organisation.members
      .map(({ repository }) => repository.name)
      .filter((name) => demand.importers.has(name)),
  };
}

/**
 * Which of these export names reach the nodes. Through members and results there is no end to the names that could, so
 * the candidates are those that are in use: the keys of `demandIn`. It reads the context's repository alone.
 */
export async function exportNamesOf(
  context: Context,
  nodes: readonly GraphNode[],
  candidates: readonly string[],
): Promise<ExportName[]> {
  if (candidates.length === 0) return [];
  const { standIns } = await dependenciesOn(context.graph, nodes, ['REFERENCES']);
  const byId = groupBy(standIns, ({ id }) => id);
  const found: ExportName[] = [];
  for (const { name, publication, resolution } of await resolutionsOf(context, candidates)) {
    const { symbols, isInferred, isGuess } = resolution;
    const { path, doubt = isGuess && OVERLOADED } = publication;
    for (const { id, target, as } of symbols.flatMap((symbol) => byId.get(symbol) ?? [])) {
      const publisher = { identity: context.repository.identity, path, doubt };
      found.push({ name, target: target.id, via: as && { id, as }, isInferred, publisher });
    }
  }
  return found;
}

/** What each name leads to in each package of the context's repository that offers it. */
export async function resolutionsOf(
  context: Context,
  candidates: readonly string[],
): Promise<{ name: string; publication: Publication; resolution: ExportResolution }[]> {
  const ledger = await ledgerOf(context);
  const byPackage = groupBy(candidates, packageOfExport);
  const found = [];
  for (const publication of ledger.publications) {
    const names = byPackage.get(packageOfExport(publication.module))?.filter((name) => offers(publication, name)) ?? [];
    const resolved = await resolvedHere(context, ledger, publication, names);
    for (const name of names) found.push({ name, publication, resolution: resolved.get(name)! });
  }
  return found;
}

/** The lines that use these names. `packages` are all that their publisher has. It reads the other repositories alone. */
export async function consumersOfNames(
  call: Call,
  organisation: Organisation,
  names: readonly ExportName[],
  packages: readonly string[],
): Promise<SymbolConsumer[]> {
  if (names.length === 0) return [];
  const publishers = await publishersIn(call, organisation);
  const demand = await demandFor(call, publishers, packages);
  const members = new Set(organisation.members.map(({ repository }) => repository.name));
  const all = names.flatMap(({ name, target, via, isInferred, publisher }) => {
    const doubt = publishers.doubtAbout(name, publisher.identity, publisher);
    const arrivals = demand.byName.get(name)?.filter(({ repository }) => members.has(repository)) ?? [];
    return arrivals.flatMap(({ repository, uses, through, ...arrival }) => {
      const reason = doubt ?? arrival.doubt;
      return uses
        .filter(({ kind }) => !via || countsVia(kind, via))
        .map(({ from, line, kind, evidence }): SymbolConsumer => ({
          target,
          repository,
          from,
          path: pathOfId(from),
          line,
          kind,
          evidence: reason ? 'heuristic' : isInferred || arrival.isInferred ? 'inferred' : evidence,
          ...(reason && { reason }),
          ...(via && { via }),
          ...(through.length > 0 && { through: distinct(through) }),
        }));
    });
  });
  const seen = new Set<string>();
  return all.sort(inFixedOrder).filter(({ target, repository, path, line }) => {
    const key = `${target}\n${repository}\n${path}\n${line}`;
    return !seen.has(key) && seen.add(key);
  });
}

export async function demandIn(call: Call, organisation: Organisation, packages: readonly string[]): Promise<Demand> {
  return demandFor(call, await publishersIn(call, organisation), packages);
}

/** A package outside the project may still be a rival, or pass something on. */
export function publishersIn(call: Call, { members, outsiders }: Organisation): Promise<Publishers> {
  return Publishers.among(call, [...members, ...outsiders]);
}

export function locatedOf({ repository, header }: Context): Located {
  return { repository, freshness: header.fresh ? { fresh: true } : { fresh: false, reason: header.stale_reason! } };
}

/** Another name for the target is used in every way that the target is. A subclass inherits a constructor. */
function countsVia(kind: ExportUse, { as }: Via): boolean {
  return as === 'alias' || kind === 'call' || (as === 'class' ? kind === 'subclass' : kind === 'reference');
}

function inFixedOrder(a: SymbolConsumer, b: SymbolConsumer): number {
  const doubt = ({ evidence, via, kind }: SymbolConsumer): number =>
    (evidence === 'heuristic' ? 4 : 0) + (via ? 2 : 0) + Number(kind === 'reference');
  return (
    compareText(a.repository, b.repository) ||
    compareText(a.path, b.path) ||
    a.line - b.line ||
    doubt(a) - doubt(b) ||
    compareText(a.target, b.target) ||
    compareText(a.from, b.from) ||
    compareText(a.kind, b.kind) ||
    compareText(a.evidence, b.evidence)
  );
}

import { exportPathOf, type ExportResolution, packageOfExport } from '../../contracts/exports.ts';
import type { Publication } from '../../languages/language.ts';
import { pathWithinPublication, publicationsIn } from '../../languages/publications.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { distinct, groupBy } from '../collections.ts';
import type { Use } from './demand.ts';
import { acrossRepositories, inEach, type Member, type MemberResult } from './members.ts';

/** What is known of a repository's dealings in packages. It lasts as long as its generation, and grows with use. */
export interface Ledger {
  publications: Publication[];
  /** What export names lead to here. */
  resolved: Map<Publication, Map<string, ExportResolution>>;
  /** Its uses of outside packages, by package and then by export name. Null for a package that it does not import. */
  uses: Map<string, Map<string, Use[]> | null>;
}

export type Party = MemberResult<Ledger>;

export interface Publisher {
  party: Party;
  publication: Publication;
}

export const ledgerOf = remembered(async ({ tree, rootName }: Context): Promise<Ledger> => ({
  publications: await publicationsIn(new Map(tree.files.map((file) => [file.path, file])), rootName),
  resolved: new Map(),
  uses: new Map(),
}));

const ledgersOf = acrossRepositories(ledgerOf);

/** Who publishes what, among some repositories. */
export class Publishers {
  static async among(call: Call, members: readonly Member[]): Promise<Publishers> {
    return new Publishers(await ledgersOf(call, members));
  }

  readonly #byPackage: Map<string, Publisher[]>;

  private constructor(readonly parties: readonly Party[]) {
    const all = parties.flatMap((party) => party.result.publications.map((publication) => ({ party, publication })));
    this.#byPackage = groupBy(all, ({ publication }) => packageOfExport(publication.module));
  }

  get all(): Publisher[] {
    return [...this.#byPackage.values()].flat();
  }

  /** Every publisher that an export name could mean. */
  of(name: string): Publisher[] {
    return (this.#byPackage.get(packageOfExport(name)) ?? []).filter(({ publication }) => offers(publication, name));
  }

  /** Why a use of this name may mean something other than this publication. */
  doubtAbout(name: string, identity: string, { path, doubt }: Pick<Publication, 'path' | 'doubt'>): string | undefined {
    const rivals = this.of(name)
      .filter(({ party, publication }) => party.member.repository.identity !== identity || publication.path !== path)
      .filter(({ publication }) => !publication.doubt)
      .map(({ party, publication }) => `${party.header.name} (${publication.path})`);
    const rivalry = rivals.length > 0 && `${packageOfExport(name)} is also published by ${rivals.join(', ')}`;
    return [doubt, rivalry].filter(Boolean).join('; ') || undefined;
  }
}

export function offers(publication: Pick<Publication, 'module'>, name: string): boolean {
  // The usual case spares taking the name apart.
  const { module } = publication;
  if (name[module.length] === '#' && name.startsWith(module)) return true;
  return pathWithinPublication(publication, exportPathOf(name)) !== undefined;
}

export function packagesOf({ publications }: Ledger): string[] {
  return distinct(publications.map(({ module }) => packageOfExport(module)));
}

/** Has at least these names. One that it lacks lay in a repository that has gone. */
export async function resolvedBy(
  call: Call,
  { party, publication }: Publisher,
  names: readonly string[],
): Promise<ReadonlyMap<string, ExportResolution>> {
  const known = resolutionsIn(party.result, publication);
  if (!names.every((name) => known.has(name))) {
    await inEach(call, [party.member], (context) => resolvedHere(context, party.result, publication, names));
  }
  return known;
}

export async function resolvedHere(
  context: Context,
  ledger: Ledger,
  publication: Publication,
  names: readonly string[],
): Promise<ReadonlyMap<string, ExportResolution>> {
  const known = resolutionsIn(ledger, publication);
  const missing = names.filter((name) => !known.has(name));
  if (missing.length > 0) {
    const { resolveAsSeen } = await import('./resolve.ts');
    const resolutions = await resolveAsSeen(context, publication, missing);
    missing.forEach((name, index) => known.set(name, resolutions[index]!));
  }
  return known;
}

function resolutionsIn({ resolved }: Ledger, publication: Publication): Map<string, ExportResolution> {
  if (!resolved.has(publication)) resolved.set(publication, new Map());
  return resolved.get(publication)!;
}

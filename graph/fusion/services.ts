import type { FileRole } from '../../contracts/features.ts';
import { organisationId } from '../../contracts/operations/organisation/span.ts';
import { filesByRole, packageFolders, productFiles } from '../analysis/file-roles.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { distinct, groupBy } from '../collections.ts';
import { contactsOf } from '../contacts/contacts.ts';
import type { Endpoint, HttpSurface } from '../contacts/endpoints/model.ts';
import { folderAround } from '../contacts/endpoints/services.ts';
import type { End } from '../contacts/kind.ts';
import { isDeclaration, isRpc } from '../contacts/rpcs/model.ts';
import { acrossRepositories, type Member } from '../organisation/members.ts';
import { fileNameOf, folderOf, isWithin, ROOT } from '../tree.ts';

/** What these files do says nothing about the product. */
const ASIDE: readonly FileRole[] = ['test', 'example', 'docs', 'vendored'];
const IMAGE_FILE = /(?:^|\/)(?:Dockerfile|Containerfile)$/;
const PLAIN_FOLDER = /^(?:src|app|main|server|cmd)$/;

/** A repository, or one of several things in it that run by themselves. */
export interface Service {
  /** `repo` or `repo//folder` */
  id: string;
  name: string;
  repository: string;
  /** It is only the files beside a repository's services, such as dumps and scripts, and runs nothing. */
  isLoose?: boolean;
}

interface Layout {
  folders: string[];
  isRootLoose?: boolean;
  aside: Set<string>;
}

const layoutsAcross = acrossRepositories(layoutOf);

/** Tells whose a file is. */
export class Services {
  static async among(call: Call, members: readonly Member[]): Promise<Services> {
    return new Services(
      new Map((await layoutsAcross(call, members)).map(({ header, result }) => [header.name, result])),
    );
  }

  readonly #byId: Map<string, Service>;

  private constructor(private readonly layouts: ReadonlyMap<string, Layout>) {
    const all = [...layouts].flatMap(([repository, { folders, isRootLoose: isLoose }]): Service[] => [
      { id: repository, name: folders.length > 0 ? `the root of ${repository}` : repository, repository, isLoose },
      ...folders.map((folder) => ({ id: organisationId(repository, folder), name: nameOf(folder), repository })),
    ]);
    const namesakes = groupBy(all, ({ name }) => name);
    this.#byId = new Map(
      all.map((each) => [each.id, namesakes.get(each.name)!.length > 1 ? { ...each, name: each.id } : each]),
    );
  }

  countIn(repositories: readonly string[]): number {
    return repositories.reduce((sum, name) => sum + (this.layouts.get(name)?.folders.length || 1), 0);
  }

  /** Nothing for a test, an example and the like, or in a repository that was not chosen. */
  at(repository: string, path: string): Service | undefined {
    const layout = this.layouts.get(repository);
    if (!layout || layout.aside.has(path)) return undefined;
    const folder = folderAround(layout.folders, path);
    return this.#byId.get(folder ? organisationId(repository, folder) : repository);
  }

  /** A route counts for the service that mounts it, wherever it is written. */
  of({ repository, path, contact }: End): Service | undefined {
    const { service, isInTest } = (contact.type === 'Endpoint' ? contact.detail : {}) as Partial<Endpoint>;
    const own = isInTest ? undefined : this.at(repository, path);
    return own?.id === repository && service && contact.role === 'provides' ? this.at(repository, service) : own;
  }

  holds(repository: string): boolean {
    return this.layouts.has(repository);
  }
}

/**
 * A folder of product code is a service when it serves something, or is built into an image. One alone stands for its
 * repository. Beside several, each other package counts as one too.
 */
async function layoutOf(context: Context): Promise<Layout> {
  const [roles, product, { all, learnt }] = await Promise.all([
    filesByRole(context),
    productFiles(context),
    contactsOf(context),
  ]);
  const aside = new Set(ASIDE.flatMap((role) => roles.get(role) ?? []).map(({ path }) => path));
  const routed = new Set(
    all.flatMap(({ type, role, path, detail }) =>
      type === 'Endpoint' && role === 'provides' && !aside.has(path) ? (detail as Endpoint).service : [],
    ),
  );
  const candidates = distinct([
    ...(learnt.Endpoint as HttpSurface).services.map(({ folder }) => folder).filter((folder) => routed.has(folder)),
    ...all.flatMap((contact) =>
      isRpc(contact) && contact.role === 'provides' && !isDeclaration(contact) ? (contact.detail.service ?? []) : [],
    ),
    ...context.tree.files.filter(({ path }) => IMAGE_FILE.test(path)).map(({ path }) => folderOf(path)),
  ]);
  const outermost = (folders: string[]): string[] => {
    const own = folders.filter((folder) => folder !== ROOT && product.some(({ path }) => isWithin(path, folder)));
    return own.filter((folder) => !own.some((other) => other !== folder && isWithin(folder, other)));
  };
  const running = outermost(candidates);
  if (running.length < 2) return { folders: [], aside };
  const beside = packageFolders(context.tree).filter(
    (folder) => !running.some((each) => isWithin(each, folder) || isWithin(folder, each)),
  );
  return { folders: [...running, ...outermost(beside)].sort(), isRootLoose: !candidates.includes(ROOT), aside };
}

/** `src/cart/src` is `cart`. */
function nameOf(folder: string): string {
  return folder.split('/').findLast((part) => !PLAIN_FOLDER.test(part)) ?? fileNameOf(folder);
}

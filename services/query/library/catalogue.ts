import { OPERATOR } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { ASSET_SCOPES, type AssetContent, type AssetScope, pinOf, shortHash } from '../../../contracts/library.ts';
import type { Header } from '../../../contracts/operations/answer.ts';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import type { Provenance } from '../../../contracts/pins.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call, Located } from '../../../graph/answers/call.ts';
import { Library, type Published, type StoredDraft } from '../../../graph/library/library.ts';
import { provenanceOf } from '../intent/writing.ts';
import { type Dropped, droppedByUser, droppedInProject, type FileDraft } from './dropped.ts';

export type Draft = StoredDraft | FileDraft;

/** All that a caller can see of the Library: its records, and the files in its folders. */
export class Catalogue {
  private constructor(
    readonly call: Call,
    readonly repository: Repository | undefined,
    readonly header: Header | undefined,
    readonly library: Library,
    readonly files: Dropped[],
  ) {}

  /** The project scope needs a repository. The others do without, and `shared` looks for none that is not named. */
  static async of(call: Call, scope?: AssetScope): Promise<Catalogue> {
    const located = await locate(call, scope);
    const [project, library, own] = await Promise.all([
      located &&
        call.read(located, async (context) => ({ header: context.header, files: await droppedInProject(context) })),
      Library.of(call, located?.repository),
      droppedByUser(call),
    ]);
    return new Catalogue(call, located?.repository, project?.header, library, [...own, ...(project?.files ?? [])]);
  }

  /** After a change to the records. */
  async again(): Promise<Catalogue> {
    const { call, repository, header, files } = this;
    return new Catalogue(call, repository, header, await Library.of(call, repository), files);
  }

  /** Only a person reads a draft. Any program can hold the operator's token. */
  get isForPerson(): boolean {
    const { actor, credential } = this.call.session;
    return actor?.kind === 'person' && credential?.id !== OPERATOR;
  }

  /** The stored ones, and each file that no draft or version stands for. */
  drafts(): Draft[] {
    const { drafts, versions } = this.library;
    const isKept = ({ id, scope, hash, file }: FileDraft): boolean => {
      const isFromIt = (each: StoredDraft | Published): boolean =>
        each.scope === scope && each.file?.path === file!.path;
      return (
        [...drafts.filter(isFromIt), versions.findLast(isFromIt)].some((each) => each?.file!.hash === hash) ||
        drafts.some((each) => each.id === id && each.scope === scope && each.hash === hash) ||
        this.latest(id, scope)?.hash === hash
      );
    };
    return [...drafts, ...this.files.flatMap(({ draft }) => (draft && !isKept(draft) ? [draft] : []))];
  }

  /** It never picks one of several. */
  theDraft(id: string, scope: AssetScope | undefined, hash = ''): Draft {
    const named = this.drafts().filter((each) => each.id === id && each.scope === (scope ?? each.scope));
    const meant = named.filter((each) => each.hash.startsWith(hash));
    const [first] = meant;
    if (first && meant.every((each) => each.hash === first.hash && each.scope === first.scope)) return first;
    const listed = named.map((each) => `${shortHash(each.hash)} (${each.scope}, ${each.origin})`).join(', ');
    if (first) throw new CodeatlasError('invalid_input', `${id} has several drafts. Name a hash or scope: ${listed}.`);
    if (listed)
      throw new CodeatlasError('invalid_input', `${id} has no draft with that hash now. Read it again: ${listed}.`);
    const broken = this.files.find((each) => each.id === id && each.error);
    if (broken) throw new CodeatlasError('invalid_input', `${broken.path} cannot be read: ${broken.error}.`);
    throw new CodeatlasError('not_found', `No draft has the id ${id}.`);
  }

  latest(id: string, scope: AssetScope): Published | undefined {
    return this.library.versions.findLast((each) => each.id === id && each.scope === scope);
  }

  async contentOf(asset: Published | Draft): Promise<AssetContent> {
    const content = 'leftOut' in asset ? asset.content : (await this.library.contentsOf([asset])).get(asset);
    if (content) return content;
    throw new CodeatlasError('unavailable', `The stored text of ${asset.id} is damaged: it no longer has its hash.`);
  }

  entryOf(asset: Published | Draft): Entry {
    const { id, scope, kind, description, hash, bytes, origin, author, file } = asset;
    const common = { id, scope, kind, hash, bytes, origin, author, path: file?.path };
    if (!('version' in asset)) {
      const latest = this.latest(id, scope);
      return {
        ...common,
        status: 'draft',
        description: this.isForPerson ? description : undefined,
        untrusted: origin !== 'written' || author?.kind !== 'person',
        follows: latest && pinOf(latest),
      };
    }
    const top = this.library.current(id)!.scope;
    const switched = this.library.switches.findLast((each) => each.id === id);
    return {
      ...common,
      status: 'published',
      description,
      version: asset.version,
      pin: pinOf(asset),
      publisher: asset.publisher,
      use: this.library.useOf(id),
      switched: switched && { scope: switched.scope, by: switched.by },
      enabled_by: this.profileWith(asset),
      shadowed_by: ASSET_SCOPES.indexOf(top) > ASSET_SCOPES.indexOf(scope) ? top : undefined,
    };
  }

  /** What is shared is read by those who may not see this repository, so it names no commit of it. */
  provenanceIn(scope: AssetScope): Provenance {
    return provenanceOf({ call: this.call, header: scope === 'project' ? this.header : undefined });
  }

  private profileWith(asset: Published): string | undefined {
    const { library } = this;
    if (library.useOf(asset.id) === 'disabled') return undefined;
    const member = `${asset.id}@${asset.version}:${asset.hash}`;
    const isInUse = (profile: Published): boolean =>
      (library.useOf(profile.id) === 'enabled' && library.current(profile.id) === profile) ||
      !!this.profileWith(profile);
    return library.versions.find((each) => each.members.includes(member) && isInUse(each))?.id;
  }

  /** What is shared reaches the agents of every repository. A new version or use of an id reaches all who see that id. */
  requireRightTo(id: string, scope: AssetScope): void {
    if (scope === 'project' && this.library.hidden.has(id))
      throw new CodeatlasError('forbidden', `This token cannot change ${id} in this repository. Choose another id.`);
    if (scope === 'shared' && this.call.session.access)
      throw new CodeatlasError('forbidden', 'A change to the shared library needs a token that sees all code.');
  }
}

export async function locate(call: Call, scope?: AssetScope): Promise<Located | undefined> {
  const { repo } = call.input;
  if (repo !== undefined || scope === 'project') return call.locate(repo);
  if (scope !== undefined) return undefined;
  return call.locate(repo).catch((error: unknown) => {
    // There is no repository here, or there are several.
    if (error instanceof CodeatlasError && error.code === 'invalid_input') return undefined;
    throw error;
  });
}

import { folderOf, foldersUpFrom, joinPath } from '../paths.ts';
import { projectNameOf, type Manifest } from './manifests.ts';

interface View {
  /** The folders of the projects that it refers to, directly or not. */
  referenced: Set<string>;
  /** The starts of the paths that it, and those that it refers to, compile from elsewhere. */
  linked: string[];
  linkedByReferenced: string[];
}

/** Which project a file is in, and what that project sees. A project is known by its folder. */
export class Projects {
  /** The project files in each folder. Several there count as one project. */
  private readonly byFolder = new Map<string, string[]>();
  /** The project files with each name or package id. */
  private readonly byName = new Map<string, string[]>();
  private readonly references = new Map<string, string[]>();
  private readonly views = new Map<string, View>();
  private readonly homes = new Map<string, string | undefined>();

  constructor(private readonly manifests: ReadonlyMap<string, unknown>) {
    for (const [path, manifest] of manifests) {
      if (!path.endsWith('.csproj')) continue;
      this.byFolder.set(folderOf(path), [...this.filesOf(folderOf(path)), path]);
      for (const name of new Set([projectNameOf(path), (manifest as Manifest).packageId])) {
        if (name !== undefined) this.byName.set(name, [...(this.byName.get(name) ?? []), path]);
      }
    }
  }

  homeOf(path: string): string | undefined {
    if (!this.homes.has(path)) {
      this.homes.set(
        path,
        [...foldersUpFrom(folderOf(path))].find((folder) => this.byFolder.has(folder)),
      );
    }
    return this.homes.get(path);
  }

  filesOf(project: string): readonly string[] {
    return this.byFolder.get(project) ?? [];
  }

  /** 0 for what a project compiles, 1 for what it refers to, 2 for a file in no project, and nothing for the rest. */
  distance(project: string, path: string): number | undefined {
    const home = this.homeOf(path);
    if (home === project) return 0;
    const { referenced, linked, linkedByReferenced } = this.viewOf(project);
    if (linked.some((start) => path.startsWith(start))) return 0;
    if (home !== undefined && referenced.has(home)) return 1;
    if (linkedByReferenced.some((start) => path.startsWith(start))) return 1;
    return home === undefined ? 2 : undefined;
  }

  private viewOf(project: string): View {
    let view = this.views.get(project);
    if (view) return view;
    const referenced = new Set([project]);
    for (const each of referenced) for (const next of this.referencesOf(each)) referenced.add(next);
    view = {
      referenced,
      linked: this.linkedBy(project),
      linkedByReferenced: [...new Set([...referenced].flatMap((each) => this.linkedBy(each)))],
    };
    this.views.set(project, view);
    return view;
  }

  /** Its own files, and the `Directory.Build.props` above them. */
  private buildFilesOf(project: string): [path: string, manifest: Manifest][] {
    const shared = [...foldersUpFrom(project)].map((folder) => joinPath(folder, 'Directory.Build.props'));
    return [...this.filesOf(project), ...shared].flatMap((path) =>
      this.manifests.has(path) ? [[path, this.manifests.get(path) as Manifest] as [string, Manifest]] : [],
    );
  }

  private referencesOf(project: string): string[] {
    let references = this.references.get(project);
    if (!references) this.references.set(project, (references = this.readReferences(project)));
    return references;
  }

  private readReferences(project: string): string[] {
    const named = (name: string): string[] => this.byName.get(name) ?? [];
    return this.buildFilesOf(project)
      .flatMap(([file, { projects, packages }]) => [
        // A path may start with a property, or differ from the real one in case.
        ...projects.flatMap((written) => {
          const path = pathFrom(project, file, written);
          return this.manifests.has(path) ? path : named(projectNameOf(written.replace(/\$\(\w+\)/g, '/')));
        }),
        ...packages.flatMap(named),
      ])
      .map(folderOf);
  }

  private linkedBy(project: string): string[] {
    return this.buildFilesOf(project).flatMap(([file, { linked }]) =>
      linked.map((written) => pathFrom(project, file, written) + (written.endsWith('/') ? '/' : '')).filter(Boolean),
    );
  }
}

function pathFrom(project: string, file: string, written: string): string {
  const fromFile = written.replace('$(MSBuildThisFileDirectory)', './');
  return joinPath(fromFile === written ? project : folderOf(file), fromFile);
}

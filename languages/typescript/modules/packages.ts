import { wholePathTest, type PathTest } from '../../../contracts/globs.ts';
import { folderOf, foldersUpFrom, joinPath, pathWithin } from '../../paths.ts';
import type { Manifest, PackageManifest } from './manifest.ts';

export interface Package extends PackageManifest {
  folder: string;
}

/** The repository's own packages, and which of them a folder can import by name without anything installed. */
export class Packages {
  private readonly byFolder = new Map<string, Package>();
  private readonly memberGlobs = new Map<string, string[]>();
  private readonly workspaces = new Map<string, Map<string, Package>>();

  constructor(manifests: ReadonlyMap<string, Manifest>) {
    for (const [path, manifest] of manifests) {
      const folder = folderOf(path);
      if (manifest.kind === 'package') this.byFolder.set(folder, { ...manifest, folder });
      if (manifest.kind !== 'project' && manifest.members) {
        this.memberGlobs.set(folder, [...(this.memberGlobs.get(folder) ?? []), ...manifest.members]);
      }
    }
  }

  at(folder: string): Package | undefined {
    return this.byFolder.get(folder);
  }

  around(folder: string): Package | undefined {
    for (const each of foldersUpFrom(folder)) if (this.byFolder.has(each)) return this.byFolder.get(each);
    return undefined;
  }

  /** A package.json that merely has the name, as a test fixture may, does not count. */
  named(name: string, from: string): Package | undefined {
    for (const folder of foldersUpFrom(from)) {
      const enclosing = this.byFolder.get(folder);
      const target = enclosing?.redirects.find(([dependency]) => dependency === name)?.[1];
      if (target?.startsWith('npm:')) return undefined;
      const place = target?.slice(target.indexOf(':') + 1);
      const linked = place ? this.byFolder.get(joinPath(folder, place)) : undefined;
      if (linked) return linked;
      if (place && target!.startsWith('workspace:')) name = place.replace(/(.)@.*$/, '$1');
      const found = enclosing?.name === name ? enclosing : this.workspaceAt(folder)?.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** The outside package behind a name, which differs after `"name": "npm:other@1"`. */
  installedAs(name: string, from: string): string {
    for (const folder of foldersUpFrom(from)) {
      const target = this.byFolder.get(folder)?.redirects.find(([dependency]) => dependency === name)?.[1];
      if (target?.startsWith('npm:')) return target.slice('npm:'.length);
    }
    return name;
  }

  private workspaceAt(root: string): Map<string, Package> | undefined {
    const globs = this.memberGlobs.get(root);
    if (!globs || this.workspaces.has(root)) return this.workspaces.get(root);
    const isMember = membershipBy(globs);
    const members = new Map<string, Package>();
    for (const member of this.byFolder.values()) {
      const path = pathWithin(root, member.folder);
      if (member.name && path && isMember(path) && !members.has(member.name)) members.set(member.name, member);
    }
    this.workspaces.set(root, members);
    return members;
  }
}

/** Package managers also read `@(a|b)` as a choice, and `!(a|b)` as any other name. */
function membershipBy(globs: readonly string[]): PathTest {
  const group = /[@+!]?\(([^()]*\|[^()]*)\)|[@+!]\(([^()]*)\)/g;
  const asChoice = (glob: string): string =>
    joinPath(glob.replace(group, (_, several?: string, one?: string) => one ?? `{${several!.replaceAll('|', ',')}}`));
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = wholePathTest(wanted.map((glob) => asChoice(glob.replace(/!\([^()]*\)/g, '*'))));
  const isLeftOut = wholePathTest(
    globs.filter((glob) => /^!|!\(/.test(glob)).map((glob) => asChoice(glob.replace(/^!/, ''))),
  );
  return (path) => isWanted(path) && !isLeftOut(path);
}

/** `@scope/name/rest` as its package and the path inside it. Nothing when it cannot name a package. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } | undefined {
  const match = /^((?:@[\w.-]+\/)?[a-z\d_][\w.-]*)(?:\/(.*))?$/i.exec(specifier);
  return match ? { name: match[1]!, subpath: match[2] ?? '' } : undefined;
}

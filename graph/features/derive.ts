import type { GroupLevel } from '../../contracts/features.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { type FileGraph, fileGraphOf } from '../analysis/file-graph.ts';
import { packageFolders, productFiles } from '../analysis/file-roles.ts';
import { kept } from '../analysis/kept.ts';
import { packagesOf, rootPackageName } from '../analysis/packages.ts';
import { purposesOf } from '../analysis/purposes.ts';
import type { Context } from '../answers/context.ts';
import { compareText, groupBy } from '../collections.ts';
import { fileNameOf, folderOf, ROOT } from '../tree.ts';
import { type Folder, isBlank, linesIn, packageTree, tellingParts } from './folders.ts';
import { leftoverName, pairedName, shortener, titleOf } from './names.ts';
import { type Neighbours, themesIn } from './themes.ts';

/** A group as structure alone gives it. Only features have files. */
export interface DerivedGroup {
  id: string;
  level: GroupLevel;
  name: string;
  parent?: string;
  files: string[];
  purpose?: string;
}

interface Draft extends DerivedGroup {
  /** The folder or file whose docs describe it. */
  about?: string;
}

interface Deriving {
  graph: FileGraph;
  neighbours: Neighbours;
  /** A folder with more lines than this is split. */
  grain: number;
  drafts: Draft[];
  /** What the names of parts call a system. */
  shortName: (system: string) => string;
}

/** With more packages than this, the small ones are components of their folder. */
const MOST_PACKAGE_SYSTEMS = 12;
const SHARE_OF_A_SYSTEM = 0.12;
const LEAST_FILES_TO_HAVE_SYSTEMS = 100;
const MOST_FEATURES_UNCLUSTERED = 10;
const UNNAMED = 'Project';

/** Packages are systems, their folders are components, and the folders and themes in those are features. */
export const derivedGroupsOf = kept('derived-groups', async (context: Context): Promise<DerivedGroup[]> => {
  const [files, graph, manifests] = await Promise.all([
    productFiles(context),
    fileGraphOf(context),
    packagesOf(context),
  ]);
  const folders = new Set(packageFolders(context.tree));
  const packages = groupBy(files, ({ path }) => {
    let folder = folderOf(path);
    while (folder !== ROOT && !folders.has(folder)) folder = folderOf(folder);
    return folder;
  });
  const shortName = shortener([...packages.keys()].filter((path) => path !== ROOT).map(fileNameOf));
  const grain = grainFor(linesIn(files));
  const deriving: Deriving = { graph, neighbours: neighboursIn(graph), grain, drafts: [], shortName };
  // The checkout's folder differs between worktrees and deployments, so only the repository's content may name it.
  const rootName = rootPackageName(manifests) ?? UNNAMED;
  for (const [path, own] of packages) {
    const tree = packageTree(path, own);
    const name =
      path === ROOT ? (rootPackageName(manifests) ?? tellingParts(tree.path).at(-1) ?? UNNAMED) : fileNameOf(path);
    const isLarge = own.length >= SHARE_OF_A_SYSTEM * files.length;
    if (isLarge || path === ROOT || packages.size <= MOST_PACKAGE_SYSTEMS) {
      await addPackage(deriving, tree, name, path, isLarge);
      continue;
    }
    const shelf = folderOf(path);
    const system = add(deriving, { id: `system:${shelf}/`, name: shelf === ROOT ? rootName : fileNameOf(shelf) });
    addComponent(deriving, tree, { name, parent: system.id, about: path });
  }
  const { drafts } = deriving;
  tellApart(deriving);
  const purposes = await purposesOf(
    context,
    drafts.flatMap(({ about }) => about ?? []),
  );
  return drafts.map(({ about, ...group }) => ({ ...group, purpose: purposes.get(about ?? '') }));
});

async function addPackage(
  deriving: Deriving,
  tree: Folder,
  name: string,
  path: string,
  isLarge: boolean,
): Promise<void> {
  // A large folder that holds little but other folders, as `services/` does, is a system in its own right.
  const shelves = tree.children.filter(
    ({ own, children, all }) =>
      isLarge &&
      tree.all.length >= LEAST_FILES_TO_HAVE_SYSTEMS &&
      children.length >= 3 &&
      all.length >= SHARE_OF_A_SYSTEM * tree.all.length &&
      linesIn(own) < linesIn(all) / 5,
  );
  const rest = { ...tree, children: tree.children.filter((child) => !shelves.includes(child)) };
  await addSystem(deriving, rest, { id: `system:${path}/`, name, about: path === ROOT ? undefined : path });
  for (const shelf of shelves) {
    const shelfName = tellingParts(shelf.path, tree.path).join('/') || fileNameOf(shelf.path);
    await addSystem(deriving, shelf, { id: `system:${shelf.path}/`, name: shelfName, about: shelf.path });
  }
}

async function addSystem(
  deriving: Deriving,
  folder: Folder,
  system: Pick<Draft, 'id' | 'name' | 'about'>,
): Promise<void> {
  const parent = add(deriving, system).id;
  for (const child of folder.children) {
    const name = titleOf(tellingParts(child.path, folder.path)) || titleOf([fileNameOf(child.path)]);
    addComponent(deriving, child, { name, parent, about: child.path });
  }

  const owner = deriving.shortName(system.name);
  const name =
    folder.children.length > 0
      ? (leftoverName(titleOf([owner]), folder.own) ?? `${owner} top level`)
      : `${owner} modules`;
  const component = add(deriving, { id: `component:${folder.path}/`, name, parent });
  const features = addFeatures(deriving, { ...folder, children: [], all: folder.own }, component, []);
  const themes = features.filter(({ id }) => !id.endsWith('/'));
  if (themes.length > MOST_FEATURES_UNCLUSTERED) await cluster(deriving, themes, parent);
}

function addComponent(deriving: Deriving, folder: Folder, fields: Pick<Draft, 'name' | 'parent' | 'about'>): void {
  const component = add(deriving, { id: `component:${folder.path}/`, ...fields });
  addFeatures(deriving, folder, component, [component.name]);
}

function addFeatures(deriving: Deriving, folder: Folder, component: Draft, names: readonly string[]): Draft[] {
  const { grain, neighbours } = deriving;
  const feature = (id: string, name: string, files: readonly FileRecord[], about?: string): Draft =>
    add(deriving, { id: `feature:${id}`, name, parent: component.id, files: files.map(({ path }) => path), about });
  const apart = linesIn(folder.all) > grain ? folder.children.filter(({ all }) => linesIn(all) >= grain / 16) : [];
  const features = apart.flatMap((child) =>
    addFeatures(deriving, child, component, [...names, ...tellingParts(child.path, folder.path)]),
  );
  const themes = linesIn(folder.own) > grain ? themesIn(folder.path, folder.own, neighbours, grain / 4) : [];
  for (const { key, words, title, files, lead } of themes) {
    const context = names.filter((name) => !words.includes(name.toLowerCase()));
    features.push(feature(`${folder.path}/${key}`, title ?? titleOf([...context, ...words]), files, lead));
  }
  const taken = new Set([...apart.flatMap(({ all }) => all), ...themes.flatMap(({ files }) => files)]);
  const rest = folder.all.filter((file) => !taken.has(file));
  if (rest.every(isBlank)) return features;
  const name = names.length > 0 ? titleOf(names) : component.name;
  const about = themes.length > 0 || names.length === 0 ? undefined : folder.path;
  const title = themes.length > 0 ? (leftoverName(name.split(':', 1)[0]!, rest) ?? name) : name;
  return [...features, feature(`${folder.path}/`, title, rest, about)];
}

/** A flat package has no folders to make components of, so its features are clustered. */
async function cluster(deriving: Deriving, features: readonly Draft[], parent: string): Promise<void> {
  const { clustersOf } = await import('../analysis/network.ts');
  const homes = new Map(features.flatMap(({ id, files }) => files.map((path) => [path, id] as const)));
  const links = deriving.graph.links
    .filter(({ from, to }) => homes.has(from) && homes.has(to))
    .map(({ from, to }) => ({ from: homes.get(from)!, to: homes.get(to)!, weight: 1 }));
  const users = groupBy(links, ({ to }) => to);
  const usersOf = ({ id }: Draft): number => users.get(id)?.length ?? 0;
  for (const ids of clustersOf(links).filter(({ length }) => length > 1)) {
    const members = features
      .filter(({ id }) => ids.includes(id))
      .sort((a, b) => usersOf(b) - usersOf(a) || compareText(a.id, b.id));
    // A name that is a list already gives its first item.
    const name = pairedName(members.map((member) => member.name.split(/, | and /, 1)[0]!));
    const component = add(deriving, { id: members[0]!.id.replace('feature:', 'component:'), name, parent });
    for (const member of members) member.parent = component.id;
  }
}

function add({ drafts }: Deriving, fields: Pick<Draft, 'id' | 'name'> & Partial<Draft>): Draft {
  const level = fields.id.slice(0, fields.id.indexOf(':')) as GroupLevel;
  const known = level === 'system' ? drafts.find(({ id }) => id === fields.id) : undefined;
  if (!known) drafts.push({ level, files: [], ...fields });
  return known ?? drafts.at(-1)!;
}

/** Namesakes at one level get their system's name in front. */
function tellApart({ drafts, shortName }: Deriving): void {
  const byId = new Map(drafts.map((draft) => [draft.id, draft]));
  const systemOf = (draft: Draft): Draft => (draft.parent ? systemOf(byId.get(draft.parent)!) : draft);
  for (const namesakes of groupBy(drafts, ({ level, name }) => `${level} ${name.toLowerCase()}`).values()) {
    for (const draft of namesakes.length > 1 ? namesakes : []) {
      const owner = draft.parent ? systemOf(draft).name : folderOf(draft.id.slice('system:'.length, -1));
      if (owner !== ROOT)
        draft.name = draft.parent ? titleOf([shortName(owner), draft.name]) : `${owner}/${draft.name}`;
    }
  }
}

/** It moves in a few wide steps, because each step regroups the repository. */
function grainFor(lines: number): number {
  return lines < 2000 ? 100 : lines < 16_000 ? 400 : lines < 128_000 ? 1600 : 3200;
}

function neighboursIn({ links }: FileGraph): Neighbours {
  const ends = links.flatMap(({ from, to }) => [[from, to] as const, [to, from] as const]);
  return new Map([...groupBy(ends, ([path]) => path)].map(([path, pairs]) => [path, pairs.map(([, other]) => other)]));
}

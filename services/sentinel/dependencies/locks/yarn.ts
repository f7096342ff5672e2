import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { groupBy } from '../../../../graph/collections.ts';
import { matcherOf } from '../../../../graph/globs.ts';
import { folderOf } from '../../../../graph/tree.ts';
import { type Entry, linesOf, type Lock, type Project } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';
import { npmOrigins, splitDescriptor } from './npm-origins.ts';

const BERRY = /^"?__metadata"?:/m;
const WORD = /"(?:[^"\\]|\\.)*"|[^\s",]+/g;

/** `yarn.lock`, of Yarn 1 or of Berry. Neither tells what is for development, so the manifests do. */
export function parseYarn(path: string, text: string, manifests: Manifests): Lock {
  if (!text.trim()) throw new Error('it is empty');
  return (BERRY.test(text) ? parseBerry : parseClassic)(path, text, manifests);
}

interface Block {
  descriptors: string[];
  line: number;
  fields: Map<string, string>;
  needs: string[];
}

function parseClassic(path: string, text: string, manifests: Manifests): Lock {
  const originOf = npmOrigins(path, manifests);
  const blocks = blocksOf(text);
  const ids = new Map(blocks.flatMap(({ descriptors }) => descriptors.map((each) => [each, descriptors[0]!] as const)));
  const entries = new Map<string, Entry>();
  for (const { descriptors, line, fields, needs } of blocks) {
    if (!fields.has('version')) throw new Error(`line ${line}: the entry has no version`);
    const [as, range] = splitDescriptor(descriptors[0]!);
    const name = /^npm:[@a-z]/i.test(range) ? splitDescriptor(range.slice(4))[0] : as;
    const address = fields.get('resolved') ?? (/^(?:file:|link:|\.{0,2}\/)/.test(range) ? range : undefined);
    entries.set(descriptors[0]!, {
      name,
      version: fields.get('version'),
      origin: originOf(name, address),
      needs: needs.flatMap((each) => ids.get(each) ?? []),
      line,
      integrity: fields.get('integrity'),
    });
  }

  const root = beside(path, 'package.json');
  const globs = (manifests.at(root)?.workspaces ?? []).filter((glob) => !glob.startsWith('!'));
  const isMember = matcherOf(globs.map((glob) => posix.join(glob, 'package.json')));
  const members = manifests
    .named('package.json')
    .filter(
      (each) => each === root || (globs.length > 0 && isMember(posix.relative(`/${folderOf(path)}`, `/${each}`))),
    );
  const ownNames = new Set(members.map((each) => manifests.at(each)?.name));
  const projects = members.map((manifest): Project => {
    const { name, declared = [] } = manifests.at(manifest) ?? {};
    const needs = declared.flatMap(({ as, range, isDevelopment }) => {
      const id = ids.get(`${as}@${range}`);
      const isOwn = ownNames.has(as) || /^(?:file|link):/.test(range!);
      return id !== undefined || isOwn ? { as, ids: id === undefined ? [] : [id], isDevelopment } : [];
    });
    return { name, manifest, needs };
  });
  const lacking = blocks.flatMap(({ needs }) => needs).filter((each) => !ids.has(each));
  const missing = new Set(lacking.filter((each) => !ownNames.has(splitDescriptor(each)[0])));
  const lock: Lock = { format: 'yarn 1', ecosystem: 'npm', projects, entries, missing };
  return projects.length > 0 ? lock : { ...lock, isSilentOn: 'relation' };
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let section: { name: string; indent: number } | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    const content = line.trim();
    if (!content || content.startsWith('#')) continue;
    const [indent, opens, block] = [line.search(/\S/), content.endsWith(':'), blocks.at(-1)];
    const words = (content.replace(/:$/, '').match(WORD) ?? []).map((word) =>
      word.startsWith('"') ? (JSON.parse(word) as string) : word,
    );
    if (section && indent <= section.indent) section = undefined;
    if (indent === 0 && opens && words.length > 0) {
      // npm quotes a whole list of descriptors as one.
      const descriptors = words.flatMap((word) => word.split(/, (?=@?[^@\s]+@)/));
      blocks.push({ descriptors, line: index + 1, fields: new Map(), needs: [] });
    } else if (indent === 0 || !block || (!opens && words.length < 2)) {
      throw new Error(`line ${index + 1}: expected a package or one of its fields`);
    } else if (opens) section = { name: words[0]!, indent };
    else if (!section) block.fields.set(words[0]!, words[1]!);
    else if (/^(?:optionalD|d)ependencies$/.test(section.name)) block.needs.push(`${words[0]}@${words[1]}`);
  }
  return blocks;
}

const berrySchema = z.record(
  z.string(),
  z.object({ version: z.string(), resolution: z.string(), dependencies: z.record(z.string(), z.string()).default({}) }),
);

function parseBerry(path: string, text: string, manifests: Manifests): Lock {
  const { __metadata: metadata, ...rest } = parseYaml(text, { schema: 'failsafe', uniqueKeys: false });
  const blocks = Object.entries(berrySchema.parse(rest));
  const lines = linesOf(text, /^ {2}"?resolution"?: "?([^"\n]*[^"\s])/gm);
  const originOf = npmOrigins(path, manifests);
  const descriptors = blocks.flatMap(([key, { resolution }]) =>
    // What follows `::` binds a relative path to its owner.
    key.split(/, ?/).map((each) => ({ descriptor: each.replace(/::.*/, ''), resolution })),
  );
  const byDescriptor = groupBy(descriptors, ({ descriptor }) => descriptor);
  const byName = groupBy(descriptors, ({ descriptor }) => splitDescriptor(descriptor)[0]);
  // `resolutions` and catalogs replace a descriptor, and then only the name leads to its entry.
  const idsOf = (name: string, range: string): string[] =>
    (byDescriptor.get(`${name}@${range}`) ?? byDescriptor.get(`${name}@npm:${range}`) ?? byName.get(name) ?? []).map(
      ({ resolution }) => resolution,
    );

  const entries = new Map<string, Entry>();
  const projects: Project[] = [];
  for (const [, { version, resolution, dependencies }] of blocks) {
    const [name, reference] = splitDescriptor(resolution);
    if (reference.startsWith('workspace:')) {
      const manifest = beside(path, reference.slice('workspace:'.length), 'package.json');
      const declared = manifests.at(manifest)?.declared;
      const needs = Object.entries(dependencies).map(([as, range]) => ({
        as,
        ids: idsOf(as, range),
        isDevelopment: declared?.find((each) => each.as === as)?.isDevelopment ?? false,
      }));
      projects.push({ name, manifest, needs });
      continue;
    }
    let source = reference;
    while (source.startsWith('patch:')) source = splitDescriptor(decodeURIComponent(source.slice(6).split('#')[0]!))[1];
    const archive = /__archiveUrl=([^&]+)/.exec(source)?.[1];
    entries.set(resolution, {
      name,
      version,
      origin: originOf(
        name,
        source.startsWith('npm:') ? archive && decodeURIComponent(archive) : source.split('::')[0],
      ),
      needs: Object.entries(dependencies).flatMap((each) => idsOf(...each)),
      line: lines.get(resolution),
    });
  }
  const needed = blocks.flatMap(([, { dependencies }]) => Object.entries(dependencies));
  const missing = new Set(needed.filter((each) => idsOf(...each).length === 0).map(([name]) => name));
  return { format: `yarn Berry ${metadata?.version}`, ecosystem: 'npm', projects, entries, missing };
}

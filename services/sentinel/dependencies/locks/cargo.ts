import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { groupBy } from '../../../../graph/collections.ts';
import { folderOf, isWithin } from '../../../../graph/tree.ts';
import { type Entry, type Lock, type Project, registryAt, tableLines } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';

const crateSchema = z.object({
  name: z.string().min(1),
  version: z.string(),
  source: z.string().optional(),
  checksum: z.string().optional(),
  dependencies: z.array(z.string()).default([]),
});
const lockSchema = z.object({
  version: z.number().optional(),
  root: crateSchema.optional(),
  package: z.array(crateSchema).default([]),
});

export function parseCargo(path: string, text: string, manifests: Manifests): Lock {
  const lock = lockSchema.parse(parseToml(text));
  const crates = [...lock.package, ...(lock.root ? [lock.root] : [])];
  if (crates.length === 0) throw new Error('it lists no package');
  const lines = tableLines(text, 'package');
  const byName = groupBy(crates.keys(), (at) => crates[at]!.name);
  /** A reference has a version and a source only where the name is not enough. */
  function placesOf(reference: string): number[] {
    const [name, version, source] = reference.split(' ');
    const places = (byName.get(name!) ?? []).filter((at) => !version || crates[at]!.version === version);
    const exact = places.filter((at) => crates[at]!.source?.split('#')[0] === source?.slice(1, -1).split('#')[0]);
    return exact.length > 0 ? exact : places;
  }
  // A crate beside the lockfile comes before its namesakes elsewhere.
  const rank = (each: string): number =>
    Number(each !== beside(path, 'Cargo.toml')) + Number(!isWithin(each, folderOf(path)));
  const paths = manifests.named('Cargo.toml').sort((a, b) => rank(a) - rank(b) || a.length - b.length);

  const entries = new Map<string, Entry>();
  const projects: Project[] = [];
  for (const [at, { name, version, source, checksum, dependencies }] of crates.entries()) {
    const places = dependencies.flatMap(placesOf);
    if (source === undefined) {
      const manifest = paths.find((each) => manifests.at(each)?.name === name);
      const declared = (manifest && manifests.at(manifest)?.declared) || [];
      const needs = places.flatMap((place) => {
        const crate = crates[place]!.name;
        const uses = declared.filter((each) => each.name === crate);
        return (uses.length > 0 ? uses : [{ as: crate, isDevelopment: false }]).map(({ as, isDevelopment }) => ({
          as,
          ids: [`${place}`],
          isDevelopment,
        }));
      });
      projects.push({ name, manifest, needs });
      continue;
    }
    const url = source.replace(/^(?:registry|sparse|git)\+/, '');
    entries.set(`${at}`, {
      name,
      version,
      origin: source.startsWith('git+') ? { kind: 'git', url } : registryAt(url),
      needs: places.map(String),
      line: lines[at],
      integrity: checksum && `sha256-${Buffer.from(checksum, 'hex').toString('base64')}`,
    });
  }
  const missing = new Set(
    crates.flatMap(({ dependencies }) => dependencies).filter((each) => placesOf(each).length === 0),
  );
  return {
    format: `Cargo${lock.version ? ` ${lock.version}` : ''}`,
    ecosystem: 'crates.io',
    projects,
    entries,
    missing,
  };
}

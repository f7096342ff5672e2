import type { GroupLevel } from '../../contracts/features.ts';
import type { Pin } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import { featuresOf } from '../features/features.ts';
import { type Group, namedId } from '../features/model.ts';
import type { Place, Whereabouts } from './pins.ts';

const TYPES = { system: 'System', component: 'Component', feature: 'Feature' } as const;

export function pinOfGroup({ id, level, name, files }: Group): Pin {
  return { id, type: TYPES[level], name, paths: files };
}

export function placeOfGroup({ id, level, name, folder }: Group): Place {
  return { id, type: TYPES[level], name, path: folder, start: 0, end: 0 };
}

/** A group that lost its id has become the one that mostly has the same files, or else the one of its name. */
export async function groupFollower(context: Context): Promise<(pin: Pin) => Whereabouts> {
  const grouping = await featuresOf(context);
  return (pin) => {
    const same = grouping.group(pin.id);
    if (same) return { state: 'present', now: placeOfGroup(same) };
    const level = pin.type.toLowerCase() as GroupLevel;
    const files = new Set(pin.paths);
    const heirs = grouping.at(level).filter((group) => {
      const shared = group.files.filter((path) => files.has(path)).length;
      return shared * 2 > Math.max(files.size, group.files.length);
    });
    const isOrphaned = pin.paths.every((path) => !context.tree.file(path));
    const namesakes = grouping.at(level).filter(({ name }) => namedId(level, name) === namedId(level, pin.name));
    // An anchor takes a symbol from its file, so a named and a derived feature can have the same files.
    const isNamed = ({ id, name }: Pick<Pin, 'id' | 'name'>): boolean => id === namedId(level, name);
    const found = isOrphaned ? namesakes : heirs;
    const [heir, rival] = found.length > 1 ? found.filter((group) => isNamed(group) === isNamed(pin)) : found;
    return heir && !rival
      ? { state: files.size > 0 ? 'moved' : 'present', now: placeOfGroup(heir) }
      : { state: 'gone' };
  };
}

import { hash } from 'node:crypto';
import ignore from 'ignore';
import { type Access, deniedGlobs, levelOf } from '../../contracts/access.ts';
import { type Sight, WHOLE_SIGHT } from '../answers/sight.ts';

export interface NarrowSight extends Sight {
  globs: readonly string[];
}

/** Gives the sight of a repository by its name, and nothing for one that is hidden. */
export type Sights = (repository: string) => NarrowSight | undefined;

export function sightsOf(access: Access): Sights {
  const known = new Map<string, NarrowSight | undefined>();
  return (repository) => {
    if (!known.has(repository)) known.set(repository, sightOf(access, repository));
    return known.get(repository);
  };
}

function sightOf(access: Access, repository: string): NarrowSight | undefined {
  const level = levelOf(access, repository);
  if (level === 'none') return undefined;
  const globs = deniedGlobs(access, repository);
  if (level === 'code' && globs.length === 0) return { ...WHOLE_SIGHT, globs };
  const denied = ignore({ allowRelativePaths: true }).add(globs);
  return {
    level,
    globs,
    // A path does not tell whether it is a folder, and `keys/` matches only those.
    sees: (path) => path === '' || path === '.' || !(denied.ignores(path) || denied.ignores(`${path}/`)),
    key: hash('sha256', JSON.stringify([level, globs])).slice(0, 32),
  };
}

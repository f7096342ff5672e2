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
  const byRepository = new Map<string, NarrowSight | undefined>();
  // Hundreds of repositories mostly share a few sights.
  const byRules = new Map<string, NarrowSight>();

  function sightOf(repository: string): NarrowSight | undefined {
    const level = levelOf(access, repository);
    if (level === 'none') return undefined;
    const globs = deniedGlobs(access, repository);
    const rules = JSON.stringify([level, globs]);
    if (!byRules.has(rules)) byRules.set(rules, sightWith(level, globs));
    return byRules.get(rules);
  }

  return (repository) => {
    if (!byRepository.has(repository)) byRepository.set(repository, sightOf(repository));
    return byRepository.get(repository);
  };
}

function sightWith(level: Sight['level'], globs: string[]): NarrowSight {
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

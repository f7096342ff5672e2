import { CodeatlasError } from '../../../contracts/errors.ts';
import { baseOf, matcherOf } from '../../../graph/globs.ts';
import { github } from '../../../graph/ownership/github.ts';
import { gitlab } from '../../../graph/ownership/gitlab.ts';
import { readSettingsFile } from '../../../languages/repository-settings.ts';

/** Whether `codeatlas.yaml` lets a path in. A folder's path ends with a slash. */
export type Scope = (path: string) => boolean;

// Imports inside the scope resolve through these, so they stay in every folder on the way to it.
const MANIFEST = /(?:^|\/)(?:package\.json|[tj]sconfig[^/]*\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.cfg)$/;
// Owners are asked about the code inside the scope.
const OWNERS_FILES = [...github.locations, ...gitlab.locations];

export function parseScope(text: string): Scope {
  const { settings, mistakes } = readSettingsFile(text);
  if (mistakes[0]) throw new CodeatlasError('invalid_input', mistakes[0].message);
  const included = settings.include?.length ? settings.include : ['**'];
  const [isIncluded, isExcluded] = [matcherOf(included), matcherOf(settings.exclude ?? [])];
  const bases = included.map(baseOf).map((base) => base && `${base}/`);
  const isEntered = (folder: string): boolean =>
    !isExcluded(folder.slice(0, -1)) && bases.some((base) => base.startsWith(folder) || folder.startsWith(base));
  return (path) => {
    if (path.endsWith('/')) return isEntered(path) || OWNERS_FILES.some((file) => file.startsWith(path));
    if (OWNERS_FILES.includes(path)) return true;
    if (isExcluded(path)) return false;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    return isIncluded(path) || (MANIFEST.test(path) && (!folder || isEntered(folder)));
  };
}

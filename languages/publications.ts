import { type ExportPath, isMemberStep } from '../contracts/exports.ts';
import type { FileRecord } from '../contracts/repository.ts';
import type { Publication } from './language.ts';
import { FileTree } from './linker/tree.ts';
import { LANGUAGES, languageOf } from './registry.ts';

const COPIED = /(?:^|\/)_?(?:vendor(?:ed)?|third[_-]?party|node_modules|site-packages|external)\//;
const SAMPLE = /(?:^|\/)_*(?:tests?|e2e|fixtures?|mocks?|testdata|examples?|playground|templates?)_*\//;

/** The packages that these files offer to other repositories. */
export async function publicationsIn(
  files: ReadonlyMap<string, FileRecord>,
  repositoryName: string,
): Promise<Publication[]> {
  const tree = new FileTree(files);
  const found: Publication[] = [];
  for (const language of LANGUAGES) {
    const paths = [...files.keys()].filter((path) => languageOf(path) === language).sort();
    if (paths.length === 0) continue;
    const read = await language.loadPublicationReader();
    const scopesOf = (path: string): readonly string[] => files.get(path)!.scopes ?? [];
    const publications = read({ manifests: tree.manifestsOf(language), paths, scopesOf }, repositoryName);
    for (const each of publications) if (!isSample(each)) found.push({ ...each, doubt: copyDoubt(each) ?? each.doubt });
  }
  return found;
}

/**
 * The rest of the module's name after the publication's, and the steps from there. Nothing when the path leads
 * elsewhere. In a namespace package, the first steps may still be needed to reach the publication.
 */
export function pathWithinPublication(
  { module: published }: Pick<Publication, 'module'>,
  { module, steps }: ExportPath,
): { submodule: string; steps: string[] } | undefined {
  const separator = published.startsWith('python:') ? '.' : '/';
  // A Go package below another is published by itself.
  if (module === published || (module.startsWith(published + separator) && !published.startsWith('go:'))) {
    return { submodule: module.slice(published.length), steps };
  }
  const [step, ...rest] = steps;
  if (separator !== '.' || !step || !isMemberStep(step) || !published.startsWith(`${module}.`)) return undefined;
  return pathWithinPublication({ module: published }, { module: `${module}.${step}`, steps: rest });
}

/** A package that is itself called `test` or `template` lies among its siblings in a workspace. */
function isSample({ path }: Publication): boolean {
  return SAMPLE.test(path.replace(/^(?:packages|libs?)\/[^/]+\//, ''));
}

function copyDoubt({ path }: Publication): string | undefined {
  return COPIED.test(path) ? `${path} looks like a vendored copy` : undefined;
}

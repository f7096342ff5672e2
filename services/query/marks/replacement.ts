import { type GraphNode, qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import { familyOf } from '../../../graph/answers/blind-spots.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*(?:[.#][\p{ID_Continue}$]+)*`;
const CUE = String.raw`(?<!(?:not|n't|never|no longer) )\b(?:use|prefer|(?:replaced|superseded) (?:with|by)|(?:renamed|moved|migrate|switch) to|in favou?r of)`;
const QUOTED = String.raw`(?:\{@link(?:code|plain)? +|(?::\w+)*:?[\x60'"]+[~@]?(?:new )?)(${NAME})(?=[\x60'"(|}]| [^\x60'"]*\})`;
const ADVICE = new RegExp(
  String.raw`${CUE}:? (?:the |await )?(?:${QUOTED}|(${NAME})(\(| instead| and | or |[.,;](?: |$)|$)?)`,
  'iu',
);
const PROSE = /^(?:it|this|that|them|one|directly|instead|only)$/i;
const LOOKS_LIKE_CODE = /[._#]|\p{Ll}\p{Lu}/u;

/** The name that a deprecation's advice tells its reader to use. */
export function replacementNameIn(advice: string): string | undefined {
  const [, quoted, bare, ending] = ADVICE.exec(advice) ?? [];
  const name =
    quoted ?? (bare && !PROSE.test(bare) && (ending !== undefined || LOOKS_LIKE_CODE.test(bare)) ? bare : undefined);
  return name?.replaceAll('#', '.').replace(/^(?:self|this)\./, '');
}

/** The one symbol that such a name means: beside the deprecated one, else in its file, else anywhere. */
export async function replacementOf(graph: GraphReader, old: GraphNode, name: string): Promise<GraphNode | undefined> {
  const namesakes = (await graph.nodesByName([name.slice(name.lastIndexOf('.') + 1)])).filter(
    (node) => node.type !== 'File' && node.id !== old.id && familyOf(node.path) === familyOf(old.path),
  );
  const named = namesakes.filter((node) => isNamedBy(node, name));
  const circles = [
    namesakes.filter((node) => node.name === name && node.parent === old.parent),
    named.filter(({ path }) => path === old.path),
    named.filter(({ path, exported }) => !isTestPath(path) && (exported || name.includes('.'))),
  ];
  const nearest = circles.find((nodes) => nodes.length > 0);
  return nearest?.length === 1 ? nearest[0] : undefined;
}

/** What stands before its qualified name must be a package or module that holds it. */
function isNamedBy({ id, path }: GraphNode, name: string): boolean {
  const qualified = `.${qualifiedNameOfId(id)}`;
  if (!`.${name}`.endsWith(qualified)) return false;
  const module = `.${name}`.slice(0, -qualified.length).replaceAll('.', '/');
  return `/${path.replace(/\.\w+$/, '')}/`.includes(`${module}/`);
}

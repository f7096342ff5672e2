import { type Concept, conceptsOf } from '../search/concepts.ts';
import { type FileTree, isWithin } from '../tree.ts';
import { isSource } from '../answers/blind-spots.ts';
import { termsOf } from '../../contracts/search-terms.ts';
import { distinct, groupBy } from '../collections.ts';
import { caselessPathMask } from './caseless-paths.ts';
import { isInBackground } from './statements.ts';

/** What code can read from a goal's words. */
export interface Goal {
  /** Without addresses and prohibitions. */
  text: string;
  concepts: Concept[];
  paths: NamedPath[];
  /** What is written as code: `addTax`, `add_tax`, `Cart.total`, `total()`, or anything in backticks. */
  names: ReadonlySet<string>;
  callsFor: ReadonlySet<Topic>;
  /** The symbols and the kinds of file that must not change. */
  forbidden: { names: ReadonlySet<string>; roles: ReadonlySet<string> };
}

export interface NamedPath {
  /** As the goal has it. */
  label: string;
  /** The files or the folder that it may mean. A change to any of them meets it. */
  places: string[];
  /** From `path::Name`. */
  symbol?: string;
  /** A path that is only `mentioned`, as an example or a circumstance, may change and need not. */
  role: 'required' | 'mentioned' | 'forbidden';
}

export type Topic = keyof typeof TOPICS;

const TOPICS = {
  docs: /\b(?:doc(?:s|ument\w*|strings?)?|jsdocs?|readme|changelog|guides?|typos?|spelling|grammar|wording|comments?|links?|release notes?)\b/i,
  ci: /\b(?:ci|workflows?|pipelines?|actions|dependabot|renovate|travis|gha)\b/i,
  dependencies:
    /\b(?:dep(?:s|endenc\w+)|bump\w*|upgrad\w+|(?:un)?pin(?:s|ned)?|lock ?file|requirements|release|(?:un)?install)\b|^v?\d+\.\d+/i,
  tests: /\b(?:tests?|specs?|coverage|flak[ey]\w*|fixtures?|e2e)\b/i,
  style:
    /\b(?:(?:re)?formatting|formatter|reformat|lint\w*|eslint|prettier|ruff|black|mypy|style|white ?space|indent\w*|noqa|type.?ignores?)\b/i,
  stubs:
    /\b(?=stub|scaffold|skeleton|placeholder|no)(?<!\b(?:replac|fill|remov|finish|complet|implement|instead|not?\b|without)[^.;\n]*)\b(?:stub\w*|scaffold\w*|skeleton|placeholders?|no-?ops?|not.?implemented\w*)\b/i,
};

/** They say what kind of work it is, and nothing of where it lies. */
const COMMON = new Set(
  termsOf(`add fix feat chore refactor perf update change make use allow support implement remove improve ensure avoid
  handle correct correctly properly bug issue new now not no don doesn isn t s should would could will must if else then
  than but also only all any some more so such these those there they them has have had being were instead without
  before after because while about just still already like other each pr close code work please need let our my you
  src lib py js ts tsx`),
);
/** The first paragraph says what is wanted, and the rest mostly why. */
const LATER_WEIGHT = 0.7;

/** Only letters that have a case count, and `caselessPathMask` gives one to the others in a path. */
const PATH = /(?<![\w\p{LC}./\\@[-])(?:[A-Z]:)?[\w\p{LC}@./\\[\]-]*[\w\p{LC}/\]](?:::[\w\p{LC}.]*[\w\p{LC}])?/gu;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:\.[\p{L}_$][\p{L}\p{N}_$]*)*(\(\))?/gu;
const RULES_OUT =
  /\b(?:(?:do ?n.?t|do not|never|without|not|avoid) (?:touch|chang|modif|edit|alter)\w*|leav(?:e|ing)\b(?=.*\b(?:alone|unchanged|untouched|as (?:it )?is)\b))/i;
/** A prohibition forbids a whole thing, or only a trait of it, such as its signature. */
const WHOLE_THING =
  /^\s*(?!\s)(?:(?:the|any|anything|in|under|existing|function|method|class|file|folder) )*\S*(?: (?:function|method|class|files?|folder))?\s*$/i;
const DIRECTLY_BANNED = /\b(?:touch|chang|modif|edit|alter|leav)\w* (?:the |anything (?:in|under) )?[`'"]?$/i;
const RULED_OUT_ROLES: [role: string, words: RegExp][] = [
  ['tests', /^(?:tests?|specs?)$/i],
  ['docs', /^(?:docs|documentation)$/i],
  ['ci', /^(?:ci|workflows?)$/i],
  ['dependencies', /^(?:deps|dependencies)$/i],
];
const REFERS =
  /\b(?:like|as|see|similar\w*|same|using|via|based|according|following|cf|e\.g|example|when|if|because|since|unless|mirror\w*|match\w*|tests? (?:for|of)|cover\w*|(?:docs|documentation) (?:for|of))\b/i;
/**
 * Another language's "not" or "without". Its grammar is unknown, so a path near it is neither asked for nor forbidden.
 * One that English has too, such as "sin", counts only before a verb of changing.
 */
const FOREIGN_NEGATION =
  /不[要得能可改动動用]|[别別][改动動碰]|勿|ないで|ずに|しない|禁止|마세요|말고|않|(?<!\S)(?:nicht|keine?n?|ohne|pas|(?:sans|sin|sem|non) (?:tocc?a|toucher|changer|cambia|modifica|modifier|alterar|mudar|mexer)\w*|no (?:toque|cambie|modifique)[sn]?|não|senza|niet|zonder|не|без)(?!\S)/iu;
const WIDE_STOP = /[。，；！]/;
const TAKES_FROM = /\b(?:remov|delet|drop|mov|extract|strip|split|export)\w*/i;
const ACTS_ON =
  /\b(?:in|into|to|from|update|edit|change|fix|remove|delete|rename|rewrite|create)\s+(?:the\s+)?[`'"]?$/i;

/** `changed` are the paths of the change, of which some may be in no index. */
export function goalOf(given: string, trees: readonly FileTree[], changed: readonly string[]): Goal {
  const paths: NamedPath[] = [];
  const known = distinct([...trees.flatMap(({ files }) => files.map(({ path }) => path)), ...changed]);
  const banned: string[] = [];
  const withoutAddresses = given.replace(/\bhttps?:\/\/\S+|^[A-Z][a-z]+(?:-[A-Za-z]+)+: .*$|#\d+/gm, '');
  const masked = caselessPathMask(withoutAddresses, known, trees);
  const text = withoutAddresses.replace(
    /(?:[^.;\n,]|[.;,](?=\S)|,(?! (?:but|and|then|without|leav)))+/g,
    (clause, offset: number) => {
      const ban = banIn(clause, offset);
      const isAside = (label: string, at: number): boolean =>
        isInBackground(withoutAddresses, offset + at, offset + at + label.length) ||
        (!ACTS_ON.test(clause.slice(0, at)) && listsChangedFolders(label, changed));
      paths.push(...pathsIn(clause, masked(clause), known, trees, isAside, ban));
      if (ban?.things)
        banned.push(...(ban.things.replace(/(?<![\w\p{L}.@-])[\w\p{L}.@-]*[/\\]\S*/gu, '').match(NAME) ?? []));
      return clause.slice(0, ban?.at);
    },
  );

  const leading = new Set(conceptsOf(text.split(/\n\s*\n/, 1)[0]!).map(({ term }) => term));
  const concepts = conceptsOf(text)
    .filter(({ term, label }) => !COMMON.has(term) && !/^\d*$|^.$/.test(label))
    // Neighbours such as "should not" say no more together than apart.
    .filter(
      ({ label, weight, isCompound }) =>
        !isCompound || weight === 1 || termsOf(label).some((each) => !COMMON.has(each)),
    )
    .map((concept) => (leading.has(concept.term) ? concept : { ...concept, weight: concept.weight * LATER_WEIGHT }));
  const quoted = [...text.matchAll(/`([^`\n]{1,60})`/g)].flatMap(([, code]) => code!.match(NAME) ?? []);
  const written = (text.match(NAME) ?? []).filter(isWrittenAsCode);
  // "The output" is a thing of the program, while a word without an article may be a symbol's name.
  const isBare = (word: string): boolean =>
    !/^(?:and|n?or|the|any|anything|in|under|existing|it|function|method|class|files?|folder)$/i.test(word) &&
    !RULED_OUT_ROLES.some(([, pattern]) => pattern.test(word)) &&
    !['the', 'any', 'existing'].some((article) => given.includes(`${article} ${word}`));
  const labels = paths.map(({ label }) => label);
  const names = [...quoted, ...written].filter((word) => !labels.some((label) => label.split('::')[0]!.endsWith(word)));
  const topics = (Object.keys(TOPICS) as Topic[]).filter((topic) => TOPICS[topic].test(text));
  return {
    text,
    concepts,
    // A path may be mentioned first, and asked for later.
    paths: [...groupBy(paths, ({ label }) => label).values()].map(
      (uses) => uses.find(({ role }) => role !== 'mentioned') ?? uses[0]!,
    ),
    names: new Set([...names.map((word) => word.replace('()', '')), ...paths.flatMap(({ symbol }) => symbol ?? [])]),
    callsFor: new Set(topics),
    forbidden: {
      names: new Set(
        distinct(banned)
          .filter((word) => !paths.some(({ label }) => label === word))
          .filter((word) => isWrittenAsCode(word) || /^\p{Lu}\p{Ll}/u.test(word) || isBare(word))
          .map((word) => word.replace('()', '')),
      ),
      roles: new Set(
        RULED_OUT_ROLES.flatMap(([role, pattern]) => (banned.some((word) => pattern.test(word)) ? role : [])),
      ),
    },
  };
}

export function covers({ places }: NamedPath, path: string | undefined): boolean {
  return path !== undefined && places.some((place) => isWithin(path, place));
}

function isWrittenAsCode(word: string): boolean {
  return /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\w_|_\w|\w\w\.\w\w|\(\)/u.test(word);
}

/** Where a clause starts to rule something out, and the words for that if they are whole things. */
interface Ban {
  at: number;
  things?: string;
}

function banIn(clause: string, offset: number): Ban | undefined {
  const found = RULES_OUT.exec(clause);
  if (!found) return undefined;
  const object = clause
    .slice(found.index + found[0].length)
    .replace(/(?<!\s)\s+(?:alone|unchanged|untouched|as (?:it )?is|at all|because|since)\b.*|(?:[.!]|(?<!\s))\s*$/, '');
  const isWhole = object.split(/,|\b(?:and|n?or)\b/).every((each) => WHOLE_THING.test(each));
  // "Don't modify the headers on a retry" says how the code is to behave, and so does any goal that opens like this.
  const opens = offset === 0 && /^(?:\S+: )?\s*$/.test(clause.slice(0, found.index));
  if (isWhole && (!opens || object.includes('/'))) return { at: found.index, things: object };
  return opens || /^not/i.test(found[0]) ? undefined : { at: found.index };
}

function pathsIn(
  clause: string,
  masked: string,
  known: readonly string[],
  trees: readonly FileTree[],
  isAside: (label: string, at: number) => boolean,
  ban?: Ban,
): NamedPath[] {
  return [...masked.matchAll(PATH)].flatMap(({ 0: { length }, index }): NamedPath[] => {
    const label = clause.slice(index, index + length);
    const [typed, symbol] = label.replaceAll('\\', '/').split('::') as [string, string?];
    const path = typed.replace(/^\.\/|\/$/g, '');
    const lead = clause.slice(0, index);
    const places = /[./]/.test(typed) || /^[A-Z]\w+file$|^[A-Z]{6,}$/.test(typed) ? placesOf(path, known, trees) : [];
    const isFolder = (folder: string): boolean => trees.some(({ folders }) => folders.has(folder));
    // `Node.js` and `text/plain` name nothing here, while a file in a folder that exists may be yet to come.
    const isToCome =
      /[\w\p{L}]\.[a-z]{1,5}$/u.test(path) &&
      (path.includes('/') ? isFolder(path.split('/')[0]!) : /\b(?:create|new file|new module)\s+[`'"]?$/i.test(lead));
    if (places.length === 0 && !isToCome) return [];

    // A bare name such as package.json is often a topic rather than a file of this repository.
    const isTopic = !typed.includes('/') && !isSource(path) && !ACTS_ON.test(lead);
    const isSupply = /\bfrom\s+[`'"]?$/.test(lead) && !TAKES_FROM.test(lead);
    const around = lead.split(WIDE_STOP).at(-1)! + clause.slice(index + length).split(WIDE_STOP, 1)[0]!;
    const refers =
      isTopic ||
      FOREIGN_NEGATION.test(around) ||
      isSupply ||
      isAside(label, index) ||
      REFERS.test(
        lead
          .split(/\b(?:and|then)\b|,/)
          .at(-1)!
          .trim()
          .split(/\s+/)
          .slice(-4)
          .join(' '),
      );
    const isBanned = !!ban && index > ban.at;
    const isObject = isBanned && (!!ban.things || DIRECTLY_BANNED.test(lead));
    const role = isObject ? 'forbidden' : refers || isBanned ? 'mentioned' : 'required';
    return [{ label, places: places.length > 0 ? places : [path], symbol, role }];
  });
}

/** "A docs/examples update" may mean the docs and the examples, although a folder has that path. */
function listsChangedFolders(label: string, changed: readonly string[]): boolean {
  return (
    /^\w+(?:\/\w+)+$/.test(label) &&
    !changed.some((path) => isWithin(path, label)) &&
    label.split('/').every((folder) => changed.some((path) => isWithin(path, folder)))
  );
}

function placesOf(path: string, known: readonly string[], trees: readonly FileTree[]): string[] {
  if (path === '' || path === '.') return [];
  if (known.includes(path) || trees.some(({ folders }) => folders.has(path))) return [path];
  const isAbsolute = /^(?:[A-Z]:)?\//.test(path);
  if (isAbsolute)
    return known
      .filter((each) => path.endsWith(`/${each}`))
      .sort((a, b) => b.length - a.length)
      .slice(0, 1);
  return known.filter(
    (each) => each.endsWith(`/${path}`) || (!path.includes('.') && each.replace(/\.\w+$/, '') === path),
  );
}

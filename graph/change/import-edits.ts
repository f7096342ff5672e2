import type { ImportRules } from '../../languages/conventions.ts';
import { conventionsOf, languageOf } from '../../languages/registry.ts';
import type { Edit, Part } from './edits.ts';

const MODULE = /\bfrom\s*[\w.]+(?= )|\bfrom\s*['"].*|\brequire\(.*/;
const WORD = /[\p{ID_Continue}$]+/gu;

/** One thing that a statement imports. */
interface Item {
  written: string;
  module: string;
  /** What the file calls it. */
  name: string;
  /** How much of the file's other code runs before it. */
  position: number;
  /** It is left out when the code runs. */
  isType: boolean;
}

/**
 * Whom an edit outside a file's symbols can reach. With `names`, that is the symbols that spell a name whose import
 * changed. With `symbols`, it is any of them, as after the loss of a wildcard. With `importers`, it is all who load the file.
 */
export async function reachOfImportEdit(edit: Edit): Promise<'names' | 'symbols' | 'importers'> {
  const { id, path, kind, before, after } = edit;
  if (id !== path || kind !== 'changed' || !before || !after) return 'importers';
  const { imports } = await conventionsOf(languageOf(path));
  if (!imports) return 'importers';
  const [old, current] = [apart(before, imports), apart(after, imports)];
  const lost = [...old.items].flatMap(([key, item]) => (current.items.has(key) ? [] : item));
  const gained = [...current.items].flatMap(([key, item]) => (old.items.has(key) ? [] : item));
  if (lost.some(({ written }) => imports.opensScope?.test(written))) return 'symbols';
  if (old.rest !== current.rest) return 'importers';

  const oldNames = new Set([...old.items.values()].map(({ name }) => name));
  if (imports.areVisible && (lost.length > 0 || gained.some(({ name }) => oldNames.has(name)))) return 'importers';
  // What runs when the file loads, or lists its exports, may use a name too.
  const used = new Set(current.rest.match(WORD));
  if ([...lost, ...gained].some(({ name }) => used.has(name))) return 'importers';
  if (!imports.runCode) return 'names';

  const isReordered = [...old.items].some(([key, { position, isType }]) => {
    const now = current.items.get(key);
    return now && !isType && (now.isType || now.position !== position);
  });
  // A name that nothing in the file spells is imported for the effect, or for other files.
  const isForEffect = (item: Item, side: Imports, other: Imports): boolean =>
    !item.isType &&
    !side.spelt.has(item.name) &&
    (imports.areVisible || ![...other.items.values()].some(({ module, isType }) => !isType && module === item.module));
  const hasEffect =
    lost.some((item) => isForEffect(item, old, current)) || gained.some((item) => isForEffect(item, current, old));
  return isReordered || hasEffect ? 'importers' : 'names';
}

interface Imports {
  items: Map<string, Item>;
  /** The other code outside the file's symbols. */
  rest: string;
  /** The words of the whole file, but for those of these imports. */
  spelt: Set<string>;
}

function apart({ lines, source }: Part, { statement, nameOf }: ImportRules): Imports {
  const codeOn = (number: number): string => source.slice('code', { start: number, end: number }).trimEnd();
  const code = lines.map(({ number }) => codeOn(number)).join('\n');
  const items = new Map<string, Item>();
  let [position, end] = [0, 0];
  for (const { 0: whole, index } of code.matchAll(statement)) {
    position += code.slice(end, index).replace(/\s/g, '').length;
    end = index + whole.length;
    // In Python, the indent tells whether it is in a branch.
    const indent = whole.search(/\S/);
    const module = MODULE.exec(whole)?.[0].replace(/['";]/g, '') ?? '';
    if (isCondition(whole)) continue;
    const isOfTypes = /^import type\b(?! from)/.test(whole) || (indent > 0 && followsTypeCheck(code, index));
    for (const piece of whole.replace(MODULE, '').split(/[,\n{}();]|\b(?:import(?: type\b)?|const|let|var)\b/)) {
      const written = piece.replace(/=\s*$/, '').trim();
      if (!written) continue;
      const name = nameOf?.(written) ?? written.match(WORD)?.at(-1) ?? '';
      const isType = isOfTypes || written.startsWith('type ');
      items.set(`${indent} ${module} ${written.replace(/^type /, '')}`, { written, module, name, position, isType });
    }
  }
  const trimmed = source.code.replace(/(?<![ \t])[ \t]+$/gm, '');
  return {
    items,
    rest: code.replace(statement, '').replace(/\n+/g, '\n').trim(),
    spelt: new Set(trimmed.replace(statement, (whole) => (isCondition(whole) ? whole : '')).match(WORD)),
  };
}

function isCondition(statement: string): boolean {
  return statement.endsWith(':');
}

/** Whether the last line before `offset` that has no indent opens Python's block of imports for types. */
function followsTypeCheck(code: string, offset: number): boolean {
  const opener = code.slice(0, offset).match(/^\S.*/gm)?.at(-1);
  return opener?.endsWith('TYPE_CHECKING:') === true;
}

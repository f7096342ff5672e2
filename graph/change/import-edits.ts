import { conventionsOf, languageOf } from '../../languages/registry.ts';
import type { Edit, Part } from './edits.ts';

const MODULE = /\bfrom\s*[\w.]+(?= )|\bfrom\s*['"].*|\brequire\(.*/;
const WORD = /[\p{ID_Continue}$]+/gu;

/** Whether an edit outside a file's symbols changes only which names the file imports for its symbols' use. */
export async function changesOnlyImports({ id, path, kind, before, after }: Edit): Promise<boolean> {
  if (id !== path || kind !== 'changed' || !before || !after) return false;
  const { imports } = await conventionsOf(languageOf(path));
  if (!imports) return false;
  const [old, current] = [apart(before, imports.statement), apart(after, imports.statement)];
  const lost = [...old.items].filter((item) => !current.items.has(item));
  const gained = [...current.items].filter((item) => !old.items.has(item));
  if (old.rest !== current.rest || (imports.areVisible && lost.length > 0)) return false;
  // What runs when the file loads, or lists its exports, may use a name too.
  const used = new Set(current.rest.match(WORD));
  return [...lost, ...gained].every((item) => !used.has(item.match(WORD)?.at(-1) ?? ''));
}

/** Each imported item after its module, and the other code. */
function apart({ lines, source }: Part, statement: RegExp): { items: Set<string>; rest: string } {
  const code = lines.map(({ number }) => source.slice('code', { start: number, end: number }).trimEnd()).join('\n');
  const items = new Set<string>();
  const rest = code.replace(statement, (written) => {
    // In Python, the indent tells whether it is in a branch.
    const module = `${written.search(/\S/)} ${MODULE.exec(written)?.[0] ?? ''}`;
    for (const item of written.replace(MODULE, '').split(/[,\n{}();=]|\b(?:import|const|let|var)\b/))
      if (item.trim()) items.add(`${module} ${item.trim()}`);
    return '';
  });
  return { items, rest: rest.replace(/\n+/g, '\n').trim() };
}

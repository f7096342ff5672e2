import { type Contact, contactsOfType } from '../contacts/contacts.ts';
import { does } from '../contacts/tables/kind.ts';
import { isTestPath } from '../search/path-roles.ts';
import type { Comparison } from './comparison.ts';
import { changedLinesOf } from './patches.ts';

const DROP = /drop[\s_]*(?:table|view)|rename_?table|\balter\s+table\b(?:\s+if\s+exists)?\s+\S+\s+rename\s+to\b/i;
/** The function or file that undoes a migration. */
const ROLLBACK = /[:./_]down(?:grade)?(?:\.sql)?$/i;
/** The same within a file, for goose, dbmate and sql-migrate. */
const ROLLBACK_MARK = /^--\s*(?:\+goose |\+?migrate[: ])down\b/i;

/** The tables that a change drops or renames, by name. Each still seems provided, by the migration that created it. */
export async function droppedTables({ after, files }: Comparison): Promise<Map<string, Contact>> {
  const changed = new Map(files.map((file) => [file.patch.to, file]));
  const tables = (await contactsOfType(after, 'Table')).contacts.filter(
    ({ role, path }) => role === 'provides' && !isTestPath(path),
  );
  const added = tables.flatMap((contact) => {
    const [file, line] = [changed.get(contact.path), contact.lines[0]!];
    if (!file?.after || ROLLBACK.test(contact.symbol) || !changedLinesOf(file.patch, 'new').includes(line)) return [];
    const lines = file.after.split('\n', line);
    return lines.some((text) => ROLLBACK_MARK.test(text)) ? [] : { ...contact, text: lines.at(-1)! };
  });
  // A table may be built anew, by the change or from its model.
  const kept = new Set(
    [...added.filter((each) => does(each, 'create')), ...tables.filter((each) => does(each, 'model'))].map(
      ({ name }) => name,
    ),
  );
  const dropped = added.filter((each) => does(each, 'alter') && DROP.test(each.text) && !kept.has(each.name));
  return new Map(dropped.map((contact) => [contact.name, contact]));
}

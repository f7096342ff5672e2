import { type TableAction, tableName } from '../../../../contracts/data-contacts.ts';
import { statementsOf, type Token, wordSet } from './tokens.ts';

export interface TableUse {
  table: string;
  action: TableAction;
  /** Where the name starts in the text. */
  start: number;
}

/** Words that can follow a table, or stand where one is expected, and so are neither a table nor an alias. */
export const CLAUSE_WORDS = wordSet(`select from where join inner left right full cross natural outer straight_join on
  using group order having limit offset fetch for union intersect except window returning set values value as with
  when default partition tablesample use force ignore indexed into lateral only table and or not if`);
const MODIFIERS = wordSet(`or replace rollback abort fail ignore low_priority high_priority delayed quick global local
  unlogged virtual foreign external materialized recursive unique concurrently if not exists only lateral`);
const TEMPORARY = wordSet('temp temporary');
/** After these, `update` and `delete` name an event or a right, and start no statement. */
const BEFORE_EVENTS = wordSet('on for key do or before after of grant revoke , then');
const CATALOGUES = /^(?:(?:information_schema|pg_catalog|performance_schema|mysql|sys)\.|pg_|sqlite_|dual$)/;

/**
 * The tables that SQL of any dialect names. It reads keywords and parses no grammar, so gaps, parameters and
 * extensions of a dialect cost nothing but themselves.
 */
export function tablesIn(sql: string): TableUse[] {
  const uses: TableUse[] = [];
  const temporary = new Set<string>();
  for (const tokens of statementsOf(sql)) {
    const statement = new Statement(tokens, temporary);
    for (const use of statement.read()) uses.push(use);
  }
  return uses.filter(({ table }) => !temporary.has(table) && !CATALOGUES.test(table));
}

class Statement {
  private readonly uses: TableUse[] = [];
  /** Those of common table expressions. */
  private readonly ownNames = new Set<string>();
  private at = 0;

  constructor(
    private readonly tokens: Token[],
    private readonly temporary: Set<string>,
  ) {}

  read(): TableUse[] {
    // For each open bracket, whether a query runs in it. `EXTRACT(day FROM created)` has none.
    const inQuery = [false];
    while (this.at < this.tokens.length) {
      const before = this.word(-1);
      const word = this.word();
      this.at++;
      if (word === '(') inQuery.push(false);
      else if (word === ')' && inQuery.length > 1) inQuery.pop();
      else if (word === 'grant' || word === 'revoke') break;
      else if (word === 'as') this.noteOwnName();
      else if (word === 'join' || word === 'straight_join') this.readSource();
      else if (word === 'from' && inQuery.at(-1) && !this.isComparison()) this.readSources();
      else if (word === 'select' || (!BEFORE_EVENTS.has(before) && this.readChange(word)))
        inQuery[inQuery.length - 1] = true;
    }
    return this.uses.filter(({ table, action }) => action !== 'read' || !this.ownNames.has(table));
  }

  /** Whether the word started a change of rows, which may have a `FROM` of its own. */
  private readChange(word: string): boolean {
    switch (word) {
      case 'insert':
      case 'replace':
      case 'upsert':
      case 'merge':
        this.skipModifiers();
        if (this.take('into')) this.add('write');
        if (word === 'merge') this.readUsing();
        return false;
      case 'update':
        this.skipModifiers();
        if (this.tokens.some(({ text }, index) => text === 'set' && index > this.at)) this.add('write');
        return true;
      case 'delete':
        this.skipModifiers();
        // In `DELETE o FROM orders o`, an alias comes first.
        if (this.word(1) === 'from') this.at++;
        if (!this.take('from')) return false;
        this.add('write');
        this.readUsing();
        return true;
      case 'truncate':
        this.take('table');
        this.addEach('write');
        return false;
      case 'copy':
        if (this.at === 1) this.add(this.tokens.some(({ text }) => text === 'from') ? 'write' : 'read');
        return false;
      case 'create':
        this.readCreate();
        return false;
      case 'alter':
        if (!this.take('table')) return false;
        this.add('alter');
        if (this.take('rename') && this.take('to')) this.add('create');
        return false;
      case 'drop':
        this.skipModifiers();
        if (this.take('table') || this.take('view')) this.addEach('alter');
        return false;
      default:
        return false;
    }
  }

  private readCreate(): void {
    this.skipModifiers();
    const isTemporary = TEMPORARY.has(this.word());
    if (isTemporary) this.at++;
    if (this.take('table') || this.take('view')) {
      const table = this.add('create');
      if (table && isTemporary) this.temporary.add(table);
    } else if (this.take('index') || this.take('trigger') || this.take('policy')) {
      while (this.at < this.tokens.length && !this.take('on')) this.at++;
      this.add('alter');
    }
  }

  private readUsing(): void {
    this.skipAlias();
    if (this.take('using')) this.readSources();
  }

  private readSources(): void {
    do this.readSource();
    while (this.take(','));
  }

  private readSource(): void {
    const table = this.add('read');
    // `FROM unnest(ids)` calls a function.
    if (this.word() !== '(') this.skipAlias();
    else if (table) this.uses.pop();
  }

  private skipAlias(): void {
    this.take('as');
    if (this.isName()) this.at++;
  }

  /** `IS DISTINCT FROM`. */
  private isComparison(): boolean {
    return this.word(-2) === 'distinct';
  }

  /** `recent AS (` and `recent(id, name) AS MATERIALIZED (`. */
  private noteOwnName(): void {
    if (!['(', 'materialized', 'not'].includes(this.word())) return;
    let at = this.at - 2;
    if (this.tokens[at]?.text === ')') {
      while (at > 0 && this.tokens[at]!.text !== '(') at--;
      at--;
    }
    if (this.tokens[at]) this.ownNames.add(this.tokens[at]!.text);
  }

  private addEach(action: TableAction): void {
    do this.add(action);
    while (this.take(','));
  }

  private add(action: TableAction): string | undefined {
    this.skipModifiers();
    if (!this.isName()) return undefined;
    const { start } = this.tokens[this.at]!;
    const parts = [this.tokens[this.at++]!.text];
    for (; this.word() === '.' && this.tokens[this.at + 1]; this.at += 2) parts.push(this.tokens[this.at + 1]!.text);
    const table = tableName(parts.at(-1)!, parts.at(-2));
    if (table) this.uses.push({ table, action, start });
    return table;
  }

  private isName(): boolean {
    const token = this.tokens[this.at];
    return token?.kind === 'name' || (token?.kind === 'word' && !CLAUSE_WORDS.has(token.text));
  }

  private skipModifiers(): void {
    while (MODIFIERS.has(this.word())) this.at++;
  }

  private take(word: string): boolean {
    const isThere = this.word() === word;
    if (isThere) this.at++;
    return isThere;
  }

  /** A keyword or sign, and the empty text for anything else. */
  private word(offset = 0): string {
    const token = this.tokens[this.at + offset];
    return token?.kind === 'word' || token?.kind === 'sign' ? token.text : '';
  }
}

import type { TableAction } from '../../../../contracts/data-contacts.ts';
import type { Finding, Framework } from '../../framework.ts';
import { type Call, type Definition, isOn, itemsOf, literalOf, memberOf, optionsOf, type Value } from '../../values.ts';
import { hasClassFlag, inPython, type Step, stepsOf, stepsOfArguments } from '../written.ts';
import { actionsOf, classOf, hasBase, lastOf, snakeCase, type Table, using } from './findings.ts';

const LIBRARY = String.raw`^(?:sqlalchemy|sqlmodel|flask_sqlalchemy)\b`;
const MAKES_TABLE = new RegExp(`${LIBRARY}.*\\.Table\\(\\)$`);
const GIVES_ROWS = new RegExp(LIBRARY);
const ACTIONS = actionsOf({
  read: 'select query select_from join outerjoin get get_one get_or_404',
  write: 'insert update delete add add_all merge bulk_insert_mappings bulk_update_mappings bulk_save_objects',
});
const MIGRATIONS = actionsOf({
  create: 'create_table',
  alter:
    'add_column drop_column alter_column batch_alter_table drop_table rename_table create_index create_foreign_key create_unique_constraint',
});
/** These take the name of an index or constraint first. */
const NAMED_FIRST = /^create_(?!table)/;

/** SQLAlchemy, with Flask-SQLAlchemy, SQLModel and Alembic. */
export const sqlalchemy: Framework = {
  classes: [
    {
      names: ['__tablename__', 'table', 'Column', 'mapped_column'],
      origin: /./,
      find: (model) => using('model', tableOfClass(model)),
    },
  ],
  calls: [
    {
      names: ['Table'],
      origin: new RegExp(`${LIBRARY}.*\\.Table$`),
      find: (call) => using('model', tableMadeBy(call)),
    },
    {
      names: [...MIGRATIONS.keys()],
      origin: new RegExp(String.raw`^alembic\.op\.(?:${[...MIGRATIONS.keys()].join('|')})$`),
      find(call, { origin }) {
        const name = lastOf(origin);
        const schema = literalOf(call.keyword('schema'));
        const table = literalOf(call.argument(NAMED_FIRST.test(name) ? 1 : 0, 'table_name'));
        const renamed = name === 'rename_table' ? literalOf(call.argument(1, 'new_table_name')) : undefined;
        return [
          ...using(MIGRATIONS.get(name)!, { name: table, schema }),
          ...using('create', { name: renamed, schema }),
        ];
      },
    },
  ],
  files: [
    {
      // A session often comes through a dependency or a context manager, so a model among the arguments is the sign.
      names: ['sqlalchemy', 'sqlalchemy.orm', 'sqlalchemy.future', 'sqlmodel', 'session', 'db', 'query'],
      find: (file) => inPython(file, [...ACTIONS.keys(), ...FINISHERS], usesIn),
    },
  ],
};

/** What follows `Model.query`. */
const FINISHERS = ['filter', 'filter_by', 'all', 'first', 'order_by', 'count', 'paginate', 'options'];

function usesIn(call: Call): Finding[] {
  const [last, ...before] = stepsOf(call) as [Step, ...Step[]];
  const action: TableAction | undefined = ACTIONS.get(last.name);
  const query = before.findIndex(({ name }) => name === 'query');
  const isSession = before.length === 0 || query >= 0 || /session|^db$|^s$/i.test(before[0]!.name);
  if (action && (isSession || isFromLibrary(call.callee))) {
    const given = stepsOfArguments(call).flatMap(tablesAmong);
    if (given.length > 0 && (before.length > 0 || isFromLibrary(call.callee)))
      return given.flatMap((table) => using(action, table));
  }
  if (query >= 0) {
    const { call: asked } = before[query]!;
    const tables = asked
      ? stepsOfArguments(asked).flatMap(tablesAmong).slice(0, 1)
      : tablesAmong(before.slice(query + 1, query + 2));
    // `query(Model)` has been counted as a read already.
    if (action === 'write' || !asked) return tables.flatMap((table) => using(action ?? 'read', table));
  }
  const receiver = action && before[0]?.value();
  return receiver && receiver.kind === 'outside' && MAKES_TABLE.test(receiver.origin) && !before[0]!.call
    ? using(action, tableMadeBy(receiver.call))
    : [];
}

function isFromLibrary(callee: Value): boolean {
  return optionsOf(callee).some((option) => option.kind === 'outside' && GIVES_ROWS.test(option.origin));
}

/** `User`, `User.id`, `users.c.id`, `User(…)`, a list of users, or a row that a query gave. */
function tablesAmong(steps: Step[]): Table[] {
  for (const step of steps.toReversed()) {
    const tables = itemsOf(step.value()).flatMap((value) => tableOfValue(value) ?? []);
    if (tables.length > 0) return tables.slice(0, 1);
  }
  return [];
}

function tableOfValue(value: Value, depth = 0): Table | undefined {
  const model = classOf(value);
  if (model) return tableOfClass(model);
  if (value.kind !== 'outside' || !GIVES_ROWS.test(value.origin) || depth > 3) return undefined;
  for (let step: typeof value | undefined = value; step; step = step.parent) {
    if (MAKES_TABLE.test(step.origin)) return tableMadeBy(step.call);
    const isQuery = /\.(?:get|get_one|query|select|exec|execute|scalars?)\(\)$/.test(step.origin);
    if (isQuery && step.call) return tableOfValue(step.call.argument(0), depth + 1);
  }
  return undefined;
}

function tableMadeBy(call: Call | undefined): Table | undefined {
  return call && { name: literalOf(call.argument(0, 'name')), schema: literalOf(call.keyword('schema')) };
}

function tableOfClass(model: Definition): Table | undefined {
  const value = model.value();
  if (isOn(value, '__abstract__')) return undefined;
  const options = itemsOf(memberOf(value, '__table_args__')).findLast(({ kind }) => kind === 'structure');
  const schema = options && literalOf(memberOf(options, 'schema'));
  const declared = memberOf(value, '__tablename__');
  if (hasBase(model, /^sqlmodel\.SQLModel$/)) {
    return hasClassFlag(model, 'table') ? { name: literalOf(declared) ?? model.name, schema } : undefined;
  }
  const isNamedForIt = declared.kind === 'outside' && hasBase(model, /^flask_sqlalchemy\..*\.Model$/);
  return isNamedForIt || literalOf(declared)
    ? { name: literalOf(declared) ?? snakeCase(model.name), schema }
    : undefined;
}

import type { Finding, Framework } from '../../framework.ts';
import { type Call, literalOf, memberOf, optionsOf } from '../../values.ts';
import { inCalls, inScripts, type Step, stepsOf } from '../written.ts';
import { actionsOf, using } from './findings.ts';

const SCHEMA_CHANGES = actionsOf({
  create: 'createTable createTableIfNotExists createView',
  alter:
    'alterTable table dropTable dropTableIfExists renameTable addColumn removeColumn dropColumn changeColumn renameColumn',
});
const SOURCES = ['from', 'into', 'table'];
const JOINS = ['join', 'innerJoin', 'leftJoin', 'rightJoin', 'leftOuterJoin'];
const ACTIONS = actionsOf({
  read: `select first pluck count where whereIn orderBy from ${JOINS.join(' ')}`,
  write: 'insert into update upsert del delete truncate increment decrement',
});

/** Knex's queries, and migrations in its style, as Sequelize, TypeORM and Kysely have them too. */
export const knex: Framework = {
  files: [
    {
      names: [...SCHEMA_CHANGES.keys()].filter((name) => name !== 'table').concat('knex'),
      find: (file) => inCalls(file, [...SCHEMA_CHANGES.keys()], changesIn),
    },
    {
      names: ['knex', 'db', 'trx'],
      find: (file) => inScripts(file, [...ACTIONS.keys()], usesIn),
    },
  ],
};

/** A migration is passed its connection, which so has a name and no origin. */
function changesIn(call: Call): Finding[] {
  const [last, ...before] = stepsOf(call) as [Step, ...Step[]];
  const isBuilder = before.some(({ name }) => name === 'schema') && !last.name.endsWith('Column');
  if (!isBuilder && !/^(?:queryInterface|queryRunner|pgm)$/.test(before[0]?.name ?? '')) return [];
  const first = call.argument(0);
  const name = first.kind === 'outside' && first.call ? memberOf(first.call.argument(0), 'name') : first;
  const schema = schemaIn(before);
  const renamed = last.name === 'renameTable' ? literalOf(call.argument(1)) : undefined;
  return [
    ...using(SCHEMA_CHANGES.get(last.name)!, { name: literalOf(name), schema }),
    ...using('create', { name: renamed, schema }),
  ];
}

function usesIn(call: Call): Finding[] {
  const steps = stepsOf(call);
  const [last] = steps as [Step];
  last.call = call;
  const start = steps.findLastIndex((step) => step.call);
  // `knex('orders')` calls the connection, and `knex.select()` one of its methods.
  const root = [steps[start], steps[start + 1]].find((step) => step && isKnex(step));
  if (!root) return [];
  const action = ACTIONS.get(last.name)!;
  const isCounted =
    action === 'read' && last.name !== 'from' && steps.slice(1, start + 1).some(({ name }) => ACTIONS.has(name));
  const source = JOINS.includes(last.name)
    ? last
    : isCounted
      ? undefined
      : steps.find((step) => step.call && (step === root || SOURCES.includes(step.name)));
  const name = source?.call && literalOf(source.call.argument(0))?.split(/\s+as\s+/i, 1)[0];
  const isFirstJoin = source === last && steps[1] === root && root.call;
  const main = isFirstJoin ? literalOf(root.call!.argument(0))?.split(/\s+as\s+/i, 1)[0] : undefined;
  return [name, main].flatMap((each) => using(action, { name: each, schema: schemaIn(steps) }));
}

function isKnex(step: Step): boolean {
  const origins = optionsOf(step.value()).map((value) => (value.kind === 'outside' ? value.origin : ''));
  return (
    step.name === 'knex' || origins.some((origin) => /^knex(?:\.\w+)*\(\)(?:\.transaction\(\)(?:<0>)?)?$/.test(origin))
  );
}

function schemaIn(steps: Step[]): string | undefined {
  const schema = steps.find(({ name }) => name === 'withSchema')?.call?.argument(0);
  return schema && literalOf(schema);
}

import { qualifiedNameOfId } from '../../../../contracts/graph.ts';
import type { Finding, Framework } from '../../framework.ts';
import { type Call, literalOf, type Value } from '../../values.ts';
import { inScripts, stepsOf } from '../written.ts';
import { actionsOf, type Table, using } from './findings.ts';

const MAKES_TABLE = /^drizzle-orm\/[\w-]+\.(?:\w+Table|\w+Schema\(\)\.table)(?:\(\))?$/;
const ACTIONS = actionsOf({ read: 'from innerJoin leftJoin rightJoin fullJoin $count', write: 'insert update delete' });

export const drizzle: Framework = {
  calls: [
    {
      names: ['pgTable', 'mysqlTable', 'sqliteTable', 'table'],
      origin: MAKES_TABLE,
      find: (call) => using('model', { ...madeBy(call), model: call.place && qualifiedNameOfId(call.place.from) }),
    },
  ],
  files: [
    {
      // The table among the arguments is the sign, so it does not matter where the connection came from.
      names: ['drizzle-orm', 'db', 'tx'],
      find: (file) => inScripts(file, [...ACTIONS.keys(), 'findMany', 'findFirst'], usesIn),
    },
  ],
};

function usesIn(call: Call): Finding[] {
  const [last, model, query] = stepsOf(call);
  const action = ACTIONS.get(last!.name);
  if (action) return using(action, tableOf(call.argument(0)));
  return query?.name === 'query' ? using('read', { name: model!.name, model: model!.name }) : [];
}

function tableOf(value: Value): Table | undefined {
  return value.kind === 'outside' && value.call && MAKES_TABLE.test(value.origin) ? madeBy(value.call) : undefined;
}

function madeBy(call: Call): Table {
  const schema = call.callee.kind === 'outside' ? call.callee.parent?.call?.argument(0) : undefined;
  return { name: literalOf(call.argument(0)), schema: schema && literalOf(schema) };
}

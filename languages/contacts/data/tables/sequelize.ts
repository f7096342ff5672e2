import type { Finding, Framework } from '../../framework.ts';
import { type Call, isOn, literalOf, memberOf, NOTHING, stepOf, type Value } from '../../values.ts';
import { inScripts, stepsOf } from '../written.ts';
import { actionsOf, classOf, hasBase, lastOf, snakeCase, type Table, using } from './findings.ts';

const LIBRARY = String.raw`^(?:sequelize|sequelize-typescript|@sequelize/core)\b`;
const FROM_LIBRARY = new RegExp(LIBRARY);
const MODEL = new RegExp(`${LIBRARY}.*\\.Model$`);
const ACTIONS = actionsOf({
  read: 'findAll findOne findByPk findAndCountAll count',
  write: 'create bulkCreate findOrCreate update upsert destroy save increment decrement',
});

export const sequelize: Framework = {
  decorators: [
    {
      names: ['Table'],
      origin: new RegExp(`${LIBRARY}.*\\.Table$`),
      find: (call, model) => using('model', tableOf(model.name, call.argument(0))),
    },
  ],
  files: [
    // The usual model file is a function that is passed the connection, which leaves it without an origin.
    { names: ['DataTypes', 'Sequelize'], find: (file) => inScripts(file, ['define', 'init'], modelsIn) },
    { names: [...ACTIONS.keys()], find: (file) => inScripts(file, [...ACTIONS.keys()], usesIn) },
  ],
};

function usesIn({ callee }: Call): Finding[] {
  if (callee.kind !== 'outside' || !FROM_LIBRARY.test(callee.origin)) return [];
  const defined = stepOf(callee, /\.define\(\)$/)?.call;
  const model = classOf(callee);
  return using(
    ACTIONS.get(lastOf(callee.origin)),
    defined ? definedBy(defined) : model && tableOf(model.name, NOTHING),
  );
}

function modelsIn(call: Call): Finding[] {
  const [last, receiver] = stepsOf(call);
  if (!receiver) return [];
  if (last!.name === 'define') {
    const isConnection = /sequelize/i.test(receiver.name) || stepOf(call.callee, FROM_LIBRARY);
    return isConnection ? using('model', definedBy(call)) : [];
  }
  const model = classOf(receiver.value());
  if (!model?.id || !hasBase(model, MODEL)) return [];
  const options = call.argument(1);
  const table = tableOf(literalOf(memberOf(options, 'modelName')) ?? model.name, options);
  return using('model', { ...table, model: model.name });
}

function definedBy(call: Call): Table | undefined {
  const name = literalOf(call.argument(0));
  return name === undefined ? undefined : tableOf(name, call.argument(2));
}

function tableOf(model: string, options: Value): Table {
  const has = (name: string): boolean => isOn(options, name);
  const usual = has('freezeTableName') ? model : pluralOf(has('underscored') ? snakeCase(model) : model);
  const name = has('tableName') ? literalOf(memberOf(options, 'tableName')) : usual;
  return { name, schema: literalOf(memberOf(options, 'schema')), model };
}

function pluralOf(noun: string): string {
  if (/[^aeiou]y$/i.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(?:ss|us|x|[cs]h)$/i.test(noun) ? `${noun}es` : noun.replace(/s?$/i, 's');
}

import type { Finding, Framework } from '../../framework.ts';
import { type Call, type Definition, literalOf, memberOf, type Outside, stepOf, type Value } from '../../values.ts';
import { inScripts, stepsOf } from '../written.ts';
import { actionsOf, classOf, snakeCase, type Table, using } from './findings.ts';

const ENTITY = /^typeorm\.(?:View)?Entity$/;
const ACTIONS = actionsOf({
  read: `find findBy findOne findOneBy findOneOrFail findOneByOrFail findAndCount findAndCountBy count countBy exists
    existsBy createQueryBuilder from`,
  write: 'save insert upsert update delete remove softDelete softRemove restore increment decrement into',
});

export const typeorm: Framework = {
  decorators: [
    { names: ['Entity', 'ViewEntity'], origin: ENTITY, find: (_, entity) => using('model', tableOf(entity)) },
  ],
  files: [
    {
      names: ['typeorm', 'getRepository', 'manager', 'findOneBy', 'findBy', 'createQueryBuilder'],
      find: (file) => inScripts(file, [...ACTIONS.keys()], usesIn),
    },
  ],
};

function usesIn(call: Call): Finding[] {
  const { callee } = call;
  if (callee.kind !== 'outside' || !callee.origin.startsWith('typeorm.')) return [];
  const entity = classOf(call.argument(0)) ?? entityBehind(callee, call);
  return using(ACTIONS.get(stepsOf(call)[0]!.name)!, entity && tableOf(entity));
}

/** What a repository is for: it was asked for by entity, or injected for one. An active record is its own. */
function entityBehind(callee: Outside, call: Call): Definition | undefined {
  // `Array.prototype.find` on what a query gave is no query.
  if (!/(?:Repository\(\)|BaseEntity(?:\(\))?|QueryBuilder\(\)(?:\.\w+\(\))*)\.\w+$/.test(callee.origin))
    return undefined;
  const asked = stepOf(callee, /\.get\w*Repository\(\)$/)?.call;
  if (asked) return classOf(asked.argument(0));
  const { owner, name } = stepOf(callee, /^typeorm\.\w*Repository\(\)$/)?.parameter ?? {};
  const decorators = owner
    ?.parameters()
    .find((each) => each.name === name)
    ?.decorators();
  const injected = decorators?.find((each) => originOf(each.callee) === '@nestjs/typeorm.InjectRepository');
  return classOf(injected ? injected.argument(0) : call.callee);
}

function tableOf(entity: Definition): Table | undefined {
  const decorator = entity.decorators().find(({ callee }) => ENTITY.test(originOf(callee)));
  if (!decorator) return undefined;
  const [first, second] = [decorator.argument(0), decorator.argument(1)];
  const options = first.kind === 'structure' ? first : second;
  const name = first.kind === 'structure' ? memberOf(first, 'name') : first;
  return {
    name: name.kind === 'nothing' ? snakeCase(entity.name) : literalOf(name),
    schema: literalOf(memberOf(options, 'schema')),
  };
}

function originOf(value: Value): string {
  return value.kind === 'outside' ? value.origin : '';
}

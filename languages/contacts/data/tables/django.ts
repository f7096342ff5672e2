import { pathOfId } from '../../../../contracts/graph.ts';
import type { Finding, Framework } from '../../framework.ts';
import { type Call, type Definition, isOn, literalOf, memberOf, NOTHING, type Value } from '../../values.ts';
import { inPython, stepsOf } from '../written.ts';
import { actionsOf, classOf, hasBase, lastOf, type Table, using } from './findings.ts';

const MODEL =
  /^django\.(?:(?:contrib\.gis\.)?db\.models(?:\.base)?\.Model|contrib\.auth\.\w+\.Abstract(?:Base)?User)$|^(?:model_utils|django_extensions\.db|mptt|polymorphic)\.models\.\w+Model$/;
const ACTIONS = actionsOf({
  read: `all filter exclude get first last count exists values values_list order_by select_related prefetch_related annotate
    aggregate only latest in_bulk select_for_update aget afirst acount aexists`,
  write: `create update delete save get_or_create update_or_create bulk_create bulk_update create_user create_superuser
    acreate aupdate adelete asave aget_or_create aupdate_or_create abulk_create`,
});
const OF_ROWS = ['save', 'delete', 'asave', 'adelete'];
const MIGRATIONS = actionsOf({
  create: 'CreateModel',
  alter: 'AddField AlterField RemoveField RenameField AddIndex RemoveIndex AddConstraint RemoveConstraint DeleteModel',
});

export const django: Framework = {
  classes: [
    {
      names: ['Model', 'models', 'Meta'],
      origin: MODEL,
      find: (model) => (isProxy(model) ? [] : using('model', tableOf(model))),
    },
  ],
  calls: [
    {
      names: [...MIGRATIONS.keys()],
      origin: new RegExp(String.raw`^django\.db\.migrations\.(?:${[...MIGRATIONS.keys()].join('|')})$`),
      find(call, { origin }) {
        const isOfModel = origin.endsWith('Model');
        const name = literalOf(call.argument(0, isOfModel ? 'name' : 'model_name'));
        const options = isOfModel ? call.argument(2, 'options') : NOTHING;
        const app = call.place && appOf(call.place.from);
        if (!name || !app || isOn(options, 'proxy') || memberOf(options, 'managed').kind === 'false') return [];
        const table = literalOf(memberOf(options, 'db_table')) ?? `${app}_${name}`;
        return using(MIGRATIONS.get(lastOf(origin))!, { name: table, model: `${app}.${name}` });
      },
    },
    {
      names: ['get_object_or_404', 'get_list_or_404'],
      origin: /^django\.shortcuts\.get_(?:object|list)_or_404$/,
      find: (call) => using('read', tableOfValue(call.argument(0, 'klass'))),
    },
  ],
  files: [
    { names: ['objects'], find: (file) => inPython(file, undefined, throughManager) },
    { names: ['get_model'], find: (file) => inPython(file, ['get_model'], askedByName) },
    {
      names: OF_ROWS,
      find: (file) => inPython(file, OF_ROWS, (call) => using('write', tableOfRow(stepsOf(call)[1]?.value()))),
    },
  ],
};

/** `Order.objects.filter(…)`, whatever class the manager has. */
function throughManager(call: Call): Finding[] {
  const steps = stepsOf(call);
  const manager = steps.findIndex(({ name }) => name === 'objects');
  // A method of the manager's own is taken to read.
  const action = ACTIONS.get(steps[0]!.name) ?? (manager === 1 ? 'read' : undefined);
  const isCounted = action !== 'write' && steps.slice(1, manager).some((step) => step.call);
  return manager < 1 || isCounted ? [] : using(action, tableOfValue(steps[manager + 1]?.value()));
}

/** A data migration gets its models so. */
function askedByName(call: Call): Finding[] {
  const model = [call.argument(0), call.argument(1)].flatMap((part) => literalOf(part) ?? []).join('.');
  const isRegistry = stepsOf(call)[1]?.name === 'apps' && /^\w+\.\w+$/.test(model);
  return isRegistry ? using('read', { name: model.replace('.', '_'), model }) : [];
}

function tableOfRow(row: Value | undefined): Table | undefined {
  const isFetched = row?.kind === 'outside' && row.origin === 'django.shortcuts.get_object_or_404()';
  // A field of a row may be a file or another row.
  if (row?.kind === 'outside' && !isFetched && !row.origin.endsWith(')')) return undefined;
  return tableOfValue(isFetched ? row.call?.argument(0) : row);
}

function tableOfValue(value: Value | undefined): Table | undefined {
  const model = value && classOf(value);
  if (!model || !hasBase(model, MODEL)) return undefined;
  // A proxy may have mixins and abstract models before the model that it stands for.
  const concrete = isProxy(model)
    ? [...model.ancestors()].find((each) => hasBase(each, MODEL) && !isProxy(each) && !isOn(metaOf(each), 'abstract'))
    : model;
  return concrete && tableOf(concrete);
}

function tableOf(model: Definition): Table | undefined {
  const meta = metaOf(model);
  const app = literalOf(memberOf(meta, 'app_label')) ?? (model.id && appOf(model.id));
  if (!app || isOn(meta, 'abstract')) return undefined;
  const name = isOn(meta, 'db_table') ? literalOf(memberOf(meta, 'db_table')) : `${app}_${model.name}`;
  return { name, model: `${app}.${model.name}` };
}

function isProxy(model: Definition): boolean {
  return isOn(metaOf(model), 'proxy');
}

function metaOf(model: Definition): Value {
  return (
    model
      .members()
      .find(({ name }) => name === 'Meta')
      ?.value() ?? NOTHING
  );
}

/** The folder that holds `models` or `migrations`. */
function appOf(id: string): string | undefined {
  const parts = pathOfId(id).replace(/\.py$/, '').split('/');
  const isHolder = (part?: string): boolean => part === 'models' || part === 'migrations';
  // The package `models` may have a module of that name too.
  const at = parts.findLastIndex((part, index) => isHolder(part) && (index < 2 || !isHolder(parts[index - 1])));
  return parts.at(at < 0 ? -2 : at - 1 - parts.length);
}

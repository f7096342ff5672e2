import { type TableAction, tableName } from '../../../../contracts/data-contacts.ts';
import type { Finding } from '../../framework.ts';
import { type Definition, optionsOf, type Value } from '../../values.ts';

export interface Table {
  name: string | undefined;
  schema?: string;
  /** For where the name is only a default, which the model's own declaration may replace. */
  model?: string;
}

export function using(action: TableAction | undefined, table: Table | undefined): Finding[] {
  const parts = table?.name?.split('.') ?? [];
  const name = tableName(parts.at(-1) ?? '', table?.schema ?? parts.at(-2));
  const edge = action === 'read' || action === 'write' ? 'CONSUMES' : 'PROVIDES';
  return name && action ? [{ edge, type: 'Table', name, detail: { action, model: table!.model?.toLowerCase() } }] : [];
}

/** Gives each of the names its action. */
export function actionsOf(names: Partial<Record<TableAction, string>>): Map<string, TableAction> {
  return new Map(
    Object.entries(names).flatMap(([action, list]) =>
      list
        .trim()
        .split(/\s+/)
        .map((name) => [name, action as TableAction] as const),
    ),
  );
}

/** The class of the repository that a value is, is an instance of, or was got from. */
export function classOf(value: Value): Definition | undefined {
  for (const option of optionsOf(value)) {
    if (option.kind === 'structure' && option.definition?.kind === 'class') return option.definition;
    for (let step = option.kind === 'outside' ? option : undefined; step; step = step.parent)
      if (step.heir) return step.heir;
  }
  return undefined;
}

export function hasBase(definition: Definition, origin: RegExp): boolean {
  return definition.outsideBases().some((base) => origin.test(base.origin));
}

export function lastOf(origin: string): string {
  return origin.slice(origin.lastIndexOf('.') + 1);
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase();
}

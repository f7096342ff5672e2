import { DATA_FRAMEWORKS } from './data/index.ts';
import type { CallRule, ClassRule, DecoratorRule, FileRule, Framework, ReadRule } from './framework.ts';
import { HTTP_FRAMEWORKS } from './http/index.ts';

const FRAMEWORKS: readonly Framework[] = [...HTTP_FRAMEWORKS, ...DATA_FRAMEWORKS];

export const CALL_RULES: readonly CallRule[] = FRAMEWORKS.flatMap(({ calls }) => calls ?? []);
export const READ_RULES: readonly ReadRule[] = FRAMEWORKS.flatMap(({ reads }) => reads ?? []);
export const DECORATOR_RULES: readonly DecoratorRule[] = FRAMEWORKS.flatMap(({ decorators }) => decorators ?? []);
export const CLASS_RULES: readonly ClassRule[] = FRAMEWORKS.flatMap(({ classes }) => classes ?? []);
export const FILE_RULES: readonly FileRule[] = FRAMEWORKS.flatMap(({ files }) => files ?? []);
export const KEY_SHAPES: readonly RegExp[] = FRAMEWORKS.flatMap(({ mayBeKey }) => mayBeKey ?? []);

/** The kinds of rule that a name may wake. */
export enum Wakes {
  Call = 1,
  Read = 2,
  Decorator = 4,
  Class = 8,
  File = 16,
}

export const WAKING_NAMES = new Map<string, Wakes>();
for (const [kind, rules] of [
  [Wakes.Call, CALL_RULES],
  [Wakes.Read, READ_RULES],
  [Wakes.Decorator, DECORATOR_RULES],
  [Wakes.Class, CLASS_RULES],
  [Wakes.File, FILE_RULES],
] as const) {
  for (const name of rules.flatMap(({ names }) => names ?? []))
    WAKING_NAMES.set(name, (WAKING_NAMES.get(name) ?? 0) | kind);
}

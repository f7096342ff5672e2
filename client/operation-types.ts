import type * as z from 'zod';
import type { LiveEvent } from '../contracts/live-events.ts';
import type { OPERATIONS } from '../contracts/operations/registry.ts';

/**
 * Only the types of these matter. The compiler spells out an inferred type in the declaration file, so that users of
 * the package need neither zod nor the registry.
 */
export const operationTypes = {} as Plain<Signatures> satisfies object;
export const eventType = {} as Plain<LiveEvent> satisfies object;

type Signatures = {
  [Each in (typeof OPERATIONS)[number] as Each['name']]: {
    input: z.input<Each['input']>;
    output: z.output<Each['output']>;
  };
};

type Plain<Value> = Value extends object ? { [Key in keyof Value]: Plain<Value[Key]> } : Value;

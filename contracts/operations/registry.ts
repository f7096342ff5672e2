import { CodeatlasError } from '../errors.ts';
import type { Operation } from '../operation.ts';
import { exportGraph } from './export-graph.ts';
import { INGEST_OPERATIONS } from './ingest.ts';
import { queryCodebase } from './query-codebase.ts';

export const OPERATIONS = [queryCodebase, exportGraph, ...INGEST_OPERATIONS] as const;

// The type of `cli.positionals` depends on the input, so no single operation is assignable to the general type.
const BY_NAME = new Map(OPERATIONS.map((operation) => [operation.name as string, operation as unknown as Operation]));

export function operationNamed(name: string): Operation {
  const operation = BY_NAME.get(name);
  if (!operation) throw new CodeatlasError('not_found', `There is no operation named ${JSON.stringify(name)}.`);
  return operation;
}

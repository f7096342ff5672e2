import type * as z from 'zod';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Operation } from '../../contracts/operation.ts';

export function validInput(operation: Operation, input: unknown): Record<string, unknown> {
  const result = operation.input.safeParse(input ?? {}, { reportInput: true });
  if (result.success) return result.data;
  // A misspelt field also causes a missing one, so it is the fault to name.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  throw new CodeatlasError('invalid_input', `${operation.name}: ${describe(issue, operation)}.`);
}

function describe(issue: z.core.$ZodIssue, operation: Operation): string {
  if (issue.code === 'unrecognized_keys') {
    return `unknown field ${JSON.stringify(issue.keys[0])}; the fields are ${Object.keys(operation.input.shape).join(', ')}`;
  }
  if (issue.path.length === 0) return 'the input must be an object';
  const field = issue.path.join('.');
  if (issue.input === undefined) return `${field} is required`;
  if (issue.input === '') return `${field} is empty`;
  if (issue.code === 'too_big' && issue.inclusive && issue.message.startsWith('Too big')) {
    const unit = { string: 'characters', array: 'entries' }[issue.origin as string];
    return `${field}: must ${unit ? `have at most ${issue.maximum} ${unit}` : `be at most ${issue.maximum}`}`;
  }
  return `${field}: ${issue.message.replace(/^[^:]*: /, '')}`;
}

import { expect, test } from 'vitest';
import * as z from 'zod';
import { operationsAround } from './loading.ts';
import { operationNamed, OPERATIONS } from './registry.ts';

test('names and commands are unique', () => {
  expect(new Set(OPERATIONS.map(({ name }) => name)).size).toBe(OPERATIONS.length);
  expect(new Set(OPERATIONS.map(({ cli }) => cli.command)).size).toBe(OPERATIONS.length);
});

test.each(OPERATIONS)('$name describes each field and refuses others', ({ input }) => {
  const { properties, additionalProperties } = z.toJSONSchema(input, { io: 'input' });
  expect(additionalProperties).toBe(false);
  expect(Object.entries(properties).filter(([name, field]) => !field.description || !/^[a-z_]+$/.test(name))).toEqual(
    [],
  );
});

test('an unknown operation is named in the error', () => {
  expect(() => operationNamed('constructor')).toThrow('There is no operation named "constructor".');
});

test('the core set is whole without the registry', async () => {
  const core = (operations) => operations.filter(({ toolset }) => toolset === 'core').map(({ name }) => name);
  expect(core(await operationsAround(['core'])).sort()).toEqual(core(OPERATIONS).sort());
});

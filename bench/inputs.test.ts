import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addFields, readFields } from '../cli/fields.ts';
import { operationNamed, OPERATIONS } from '../contracts/operations/registry.ts';
import { QUESTIONS } from '../tests/testing/examples.ts';
import { folderWith } from '../tests/testing/folders.ts';
import { commandLineOf } from './command-line.mjs';
import { casesIn } from './inputs.mjs';

const cases = casesIn({ afterAnEdit: (input) => () => input }, OPERATIONS);

test('every operation has a case in bench/inputs/, and every case an operation', () => {
  const named = new Set(cases.map(({ label }) => label.split(' ')[0]));
  expect([...named].sort()).toEqual(OPERATIONS.map(({ name }) => name).sort());
});

test('every case has an input', () => {
  expect(cases.filter(({ input }) => !input)).toEqual([]);
});

test.each(Object.entries(QUESTIONS))('the command line for %s gives back its input', async (name, { input }) => {
  const operation = operationNamed(name);
  const words = commandLineOf(operation, input, (text) => join(folderWith({ given: text }), 'given'));
  const group = operation.cli.command.split(' ');
  const command = new Command().exitOverride();
  const fields = addFields(command, operation);
  command.parse(words.slice(group.length), { from: 'user' });
  expect(words.slice(0, group.length)).toEqual(group);
  expect(await readFields(command, fields)).toMatchObject(input);
});

import { expect, test } from 'vitest';
import { sqlFile } from './sql.ts';

const made = async (text, fileName) => (await sqlFile.read(text, fileName)).map(({ name, line }) => `${name}:${line}`);

test.each(['3_drop.down.sql', 'down.sql', 'U2.1__drop.sql'])('%s defines no table', async (fileName) => {
  expect(await made('CREATE TABLE gone (id int);', fileName)).toEqual([]);
  expect(await made('CREATE TABLE kept (id int);', 'add_markdown.sql')).toEqual(['kept:1']);
});

test.each([
  ['-- +goose Up', '-- +goose Down'],
  ['-- +migrate Up', '-- +migrate Down'],
  ['-- migrate:up', '-- migrate:down'],
])('only the part under %s counts', async (up, down) => {
  const [doing, undoing] = [`${up}\nCREATE TABLE kept (id int);\n`, `${down}\nCREATE TABLE gone (id int);\n`];
  expect(await made(doing + undoing, '1_change.sql')).toEqual(['kept:2']);
  expect(await made(undoing + doing, '1_change.sql')).toEqual(['kept:4']);
});

import { afterEach, expect, test } from 'vitest';
import { withWork } from '../../../cli/remote/work.ts';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';

const pair = (value) => `export const one = () => ${value};\nexport const two = () => 2;\n`;
const shop = indexedRepository({
  '.gitattributes': '* -diff\n',
  'a [1].ts': pair(1),
  'gone.ts': 'export const old = () => 1;\n',
  'use.ts': "import { old } from './gone';\nexport const user = () => old();\n",
  'blob.data': 'a\0b',
  '.env': 'KEY=old\n',
});
afterEach(() => shop.reset());

test('only the changed symbols of a file marked -diff count', async () => {
  shop.write({ 'a [1].ts': pair(3) });
  expect((await shop.json('get_impact')).changed.map(({ id }) => id)).toEqual(['a [1].ts::one']);
  const { changes } = await shop.json('check_alignment', { goal: 'Let `one` return three' });
  expect(changes.map(({ id }) => id)).toEqual(['a [1].ts::one']);
});

test('the users of a deleted one are found', async () => {
  shop.write({ 'gone.ts': null });
  expect((await shop.json('get_impact')).affected.map(({ id }) => id)).toContain('use.ts::user');
});

test('a platform gets its lines, and none of a binary or secret file', async () => {
  shop.write({ 'a [1].ts': pair(3), 'blob.data': 'a\0c', '.env': 'KEY=new\n' });
  const { diff } = await withWork({}, shop.root, 'check_alignment', { goal: 'Any', base: 'HEAD' });
  expect(diff.match(/^[-+](?![-+]).*/gm)).toEqual(['-export const one = () => 1;', '+export const one = () => 3;']);
});

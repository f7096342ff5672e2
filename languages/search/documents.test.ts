import { expect, test } from 'vitest';
import { entry, termKey } from '../../contracts/search.ts';
import { termsOf } from '../../contracts/search-terms.ts';
import { searchDocuments } from './documents.ts';

test.each([
  ['parseHTTPHeaders', 'pars http header parsehttpheader'],
  ['__query_set__', 'queri set queryset'],
  ['userIDs', 'user ids userids'],
  ['utf8 base64Url', 'utf8 base64 url base64url'],
  ['Größe—naïve', 'große naiv'],
  ['получитьДанные', 'получить данные получитьданные'],
  ['get用户名。', 'get 用户 户名 用 户 名'],
  ['f'.repeat(65), ''],
])('%s has the terms %s', (text, terms) => {
  expect(termsOf(text).join(' ')).toBe(terms);
});

test.each(['add adds added adding', 'key keys keyed', 'use uses used using', 'pay pays paying', 'code codes coded'])(
  '%s are one term',
  (words) => expect(new Set(termsOf(words)).size).toBe(1),
);

test.each([
  ['/** Levy */\nfunction f() {}', 'Levy'],
  ['// Levy\nfunction f() {}', 'Levy'],
  ['# Levy\ndef f(): pass', undefined],
])('the comment on the first line of %j counts for the function', (text, doc) => {
  const { entries } = searchDocuments(text, [
    { name: 'f', qualifiedName: 'f', type: 'Function', start: 2, end: 2, doc },
  ]);
  expect(entries[0]).toBe(0);
  expect(entries).toContain(entry(termKey('levi'), false, 1));
});

test('a line counts for the innermost symbol, and a second call gives the same', () => {
  const symbols = [
    { name: 'Box', qualifiedName: 'Box', type: 'Class', start: 2, end: 4 },
    { name: 'put', qualifiedName: 'Box.put', type: 'Method', start: 3, end: 3 },
  ] as const;
  const documents = searchDocuments('top\nBox\n put top top\nend', symbols);
  const own = (term, inName, count) => entry(termKey(term), inName, count);
  expect(documents).toEqual({
    tokens: 'ttop_2 tbox_0 tend_0 tput_0 sbox_0 sput_0',
    length: 6,
    entries: Uint32Array.from(
      [
        [own('top', false, 1), 0],
        [own('box', true, 1), own('end', false, 1), 0],
        [own('put', true, 1), own('top', false, 2), 0],
      ].flat(),
    ),
  });
  expect(searchDocuments('top\nBox\n put top top\nend', symbols)).toEqual(documents);
});

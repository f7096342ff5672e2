import { expect, test } from 'vitest';
import { tellingParts } from './folders.ts';
import { shortener } from './names.ts';

test.each([
  ['github.com/spf13/afero', 'afero'],
  ['github.com/go-git/go-git/v5', 'go-git'],
  ['gopkg.in/yaml.v3', 'yaml'],
  ['org.example:shop', 'shop'],
  ['hls.js', 'hls.js'],
  ['api/v2', 'api/v2'],
])('%s is called %s in the names of its parts', (name, short) => {
  expect(shortener([])(name)).toBe(short);
});

test('the words that all packages start with are left out', () => {
  expect(shortener(['pet-clinic-api', 'pet-clinic-vets-service', 'pet-clinic-ui'])('pet-clinic-vets-service')).toBe(
    'vets-service',
  );
  expect(shortener(['pet-api', 'pet-ui', 'docs'])('pet-api')).toBe('pet-api');
});

test("a package's folders do not name a part", () => {
  expect(tellingParts('gateway/src/main/java/org/example/shop/api', 'gateway')).toEqual(['api']);
  expect(tellingParts('src/main/java/org/example/shop/web/admin', 'src/main/java/org/example/shop')).toEqual([
    'web',
    'admin',
  ]);
});

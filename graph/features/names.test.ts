import { expect, test } from 'vitest';
import { tellingParts } from './folders.ts';
import { withoutOrigin } from './names.ts';

test.each([
  ['github.com/spf13/afero', 'afero'],
  ['github.com/go-git/go-git/v5', 'go-git'],
  ['gopkg.in/yaml.v3', 'yaml'],
  ['org.example:shop', 'shop'],
  ['hls.js', 'hls.js'],
  ['api/v2', 'api/v2'],
])('%s is called %s in the names of its parts', (name, short) => {
  expect(withoutOrigin(name)).toBe(short);
});

test("a package's folders do not name a part", () => {
  expect(tellingParts('gateway/src/main/java/org/example/shop/api', 'gateway')).toEqual(['api']);
  expect(tellingParts('src/main/java/org/example/shop/web/admin', 'src/main/java/org/example/shop')).toEqual([
    'web',
    'admin',
  ]);
});

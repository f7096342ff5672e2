import { expect, test } from 'vitest';
import { areDisjoint, rangeOf, widened } from './ranges.ts';
import { requirementsReaderFor } from './read.ts';

test.each([
  ['^4.18.0', '5.0.0', true],
  ['^4.18.0', '~4.1.2', false],
  ['^0.3.1', '0.4.x', true],
  ['^3 || ^4', '4.2.0', false],
  ['>= 1.2, < 2', '==2.0.1', true],
  ['>=1.2,<2.1', '==2.5', false],
  ['>=0.40,!=0.41.0', '==3.*', false],
  ['~=1.4', '2.0.0-beta.1', true],
  ['1.0.0 - 2', '2.9.9', false],
  ['31.1-jre', '33.0.0.Final', true],
])('whether %s and %s diverge: %s', (one, other, diverge) => {
  expect(areDisjoint(widened(rangeOf(one)), widened(rangeOf(other)))).toBe(diverge);
});

test('what names no version has no range', () => {
  const texts = ['*', 'latest', '', 'workspace:^', 'github:a/b#v1', '${spring.version}', 'file:../1', '[1.0,2.0)'];
  expect(texts.filter(rangeOf)).toEqual([]);
});

test.each([
  ['package.json', '{"devDependencies": {"a": "2"},\n"dependencies": {\n"a": "^1"}}', ['npm:a ^1 3']],
  [
    'pyproject.toml',
    '[project]\nname = "My_Lib"\nversion = "1.0"\ndependencies = [\n  "Pydantic[email] >=2,<3; os_name == \'nt\'",\n  "rich",\n]',
    ['python:my-lib 1.0 3', 'python:pydantic >=2,<3 5'],
  ],
  ['pyproject.toml', '[tool.poetry.dependencies]\npython = "^3.9"\nflask = { version = "^2" }', ['python:flask ^2 3']],
  [
    'requirements.txt',
    '-r base.txt\nidna==3.7\n    # via requests\nrequests==2.3 \\\n    --hash=sha256:0\n    # via -r requirements.in\nsix>=1 # old\n',
    ['python:requests ==2.3 4', 'python:six >=1 7'],
  ],
  [
    'go.mod',
    'module a\n\nrequire (\n\tx.io/b/v5 v5.1.0\n\tx.io/c v1.0.0 // indirect\n)\nrequire x.io/d v0.2.0\n',
    ['go:x.io/b v5.1.0 4', 'go:x.io/d v0.2.0 7'],
  ],
  ['Cargo.toml', '[dependencies]\nserde = "1"\n\n[dev-dependencies]\nserde = "2"\n', ['cargo:serde 1 2']],
  [
    'pom.xml',
    '<project><properties><v>2.1</v></properties>\n<dependency><groupId>g</groupId><artifactId>a</artifactId>\n<version>${v}</version></dependency>\n<dependency><version>1</version><scope>test</scope></dependency></project>',
    ['maven:g:a 2.1 3'],
  ],
  ['build.gradle', 'dependencies {\n  implementation("g:a:1.2")\n  testImplementation "g:b:1"\n}', ['maven:g:a 1.2 2']],
  ['A.csproj', '<Project>\n<PackageReference Include="Grpc" Version="2.1" />\n</Project>', ['nuget:grpc 2.1 2']],
])('%s gives what is needed at run time, with its line', (name, text, expected) => {
  expect(requirementsReaderFor(name)(text).map(({ name, version, line }) => `${name} ${version} ${line}`)).toEqual(
    expected,
  );
});

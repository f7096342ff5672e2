// A sample for each reader that is written here. `says` is a part of the clean sample's result, as JSON.
import { Access, wordsByLine } from '../../adapters/git/access.ts';
import { readJunit } from '../../cli/evidence/reports/junit.ts';
import { readLcov } from '../../cli/evidence/reports/lcov.ts';
import { readAdr } from '../../graph/adrs/read.ts';
import { outlineOf } from '../../graph/ideas/outline.ts';
import { contentOf } from '../../graph/library/files.ts';
import { readAsset } from '../../graph/library/front-matter.ts';
import { tablesIn } from '../../languages/contacts/data/sql/tables.ts';
import { readDocument } from '../../languages/contacts/documents.ts';
import { parseHeader } from '../../languages/java/read/header.ts';
import { LANGUAGES } from '../../languages/registry.ts';
import { readSettingsFile } from '../../languages/repository-settings.ts';
import { requirementsReaderFor } from '../../languages/requirements/read.ts';
import { parseTags, subjectOf } from '../../languages/typescript/jsdoc/tags.ts';
import { markdownSummary } from '../../services/parser/markdown.ts';
import { inventoryWith } from '../../services/sentinel/dependencies/testing/inventory.ts';
import { readLedger } from '../../services/sentinel/findings/checks/ledger-file.ts';
import { mentionsIn } from '../../services/sentinel/findings/checks/mentions.ts';

const manifest = (name) => async (text) =>
  (await LANGUAGES.find((language) => language.mayBeManifest(name)).loadManifestReader())(text, name);
const document = (name) => async (text) => JSON.parse(String((await readDocument(text, name)) ?? '[]'));
const inventory = (name, beside) => (text) => inventoryWith({ ...beside, [name]: text });

const GO_MOD = `module example.com/shop
go 1.22
require (
\texample.com/tax v1.2.0
\texample.com/log v0.3.0 // indirect
)
replace example.com/log => ../log
`;
const REQUIREMENTS = `--index-url https://pypi.org/simple
Flask[async]==3.0.0 ; python_version >= "3.9" \\
    --hash=sha256:00
    # via -r requirements.in
jinja2==3.1.2
    # via
    #   flask
`;
const POM = `<project>
  <groupId>com.shop</groupId>
  <artifactId>till</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.tax</groupId>
      <artifactId>rates</artifactId>
      <version>2.1</version>
    </dependency>
  </dependencies>
</project>
`;
const GRADLE = `description = "The till"
dependencies {
  implementation 'org.tax:rates:2.1'
}
`;
const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <PackageId>Shop.Till</PackageId>
  </PropertyGroup>
  <ItemGroup>
    <ProjectReference Include="..\\Tax\\Tax.csproj" />
    <PackageReference
      Include="Serilog" Version="3.1.0" />
  </ItemGroup>
</Project>
`;
const SETUP_CONFIG = `[metadata]
name = shop
[options]
package_dir =
    =code
    tax = vendor/tax
install_requires =
    flask>=3
    jinja2
`;
const SETUP_SCRIPT = `from setuptools import setup
setup(
    name="shop",
    package_dir={"": "code"},
    install_requires=[
        "flask>=3",
    ],
)
`;
const PYPROJECT = `[project]
name = "shop"
dependencies = ["flask>=3"]
[tool.setuptools.packages.find]
where = ["code"]
`;
const CARGO = `[package]
name = "shop"
[dependencies]
tax = { path = "../tax", version = "1.2" }
`;
const PACKAGE = `{
  "name": "shop",
  "main": "src\\\\main.ts",
  "dependencies": { "tax": "^1.0.0" }
}
`;

export const PARSER_SAMPLES = {
  'codeatlas.yaml': {
    read: (text) => readSettingsFile(text).settings,
    text: 'exclude:\n  - gen\nmodels: off\nrules:\n  - id: apart\n    forbid: src/price.ts\n',
    says: '"forbid":["src/price.ts"]',
    comment: '#',
  },
  'the ledger': {
    read: readLedger,
    text: '{\n"features": [\n{ "feature": "Tax", "status": "Complete",\n"evidence": { "files": ["a.ts"] } }\n]\n}\n',
    says: '"isComplete":true,"files":["a.ts"]',
    comment: '//',
  },
  'an ADR in Markdown': {
    read: readAdr,
    text: '# 2. Tax\nDate: 2024-03-01\n## Status\nAccepted\nSupersedes [1](0001-old.md)\n## Decision\nAdd it once.\n',
    says: '"status":"accepted"',
  },
  'an ADR with front matter': {
    read: readAdr,
    text: '---\nstatus: superseded by 3\nsupersedes:\n  - 0001-old.md\n---\n# Tax\n## Decision\nAdd it once.\n',
    says: '"text":"0001-old.md"',
  },
  'a skill': {
    read: (text) => readAsset(contentOf(text, []).content.text),
    text: '---\nname: Round Late\ndescription: Money: round it once\nrequires:\n  - tax\n---\nRound at the end.\n',
    says: '"description":"Money: round it once","requires":["tax"]',
  },
  'a plan': {
    read: (text) => ({ ...outlineOf('plan.md', text), lines: undefined }),
    text: '# Gift cards\n## Steps\n- [x] Sell them\n- [ ] Redeem them\n',
    says: 'Gift cards',
  },
  'mentions in a document': {
    read: mentionsIn,
    text: 'See [tax](docs/tax.md) and `src/tax.ts`.\n```sh\nnpm run build\n```\n',
    says: '"kind":"path","text":"src/tax.ts"',
  },
  'a list of remotes': {
    read: (text) => wordsByLine(text).map(({ words }) => words),
    text: 'https://example.com/shop.git main shop\ngit@example.com:till.git # the till\n',
    says: '["git@example.com:till.git"]',
    comment: '#',
  },
  'git credentials': {
    read: (text) => new Access(['*'], text).endpointOf('https://example.com/shop/till').credential,
    text: 'https://example.com one\nhttps://example.com/shop clerk two\n',
    says: '"user":"clerk"',
    comment: '#',
  },
  LCOV: {
    read: readLcov,
    text: 'TN:\nSF:C:\\ci\\a.ts\nFN:1,add\nFN:5,9,round\nFNDA:1,add\nFNDA:0,round\nDA:2,1\nend_of_record\n',
    says: '"name":"add","line":1,"column":0,"hasRun":true',
    comment: '#',
    places: [],
  },
  'JUnit XML': {
    read: (text) => readJunit(text.trimStart()),
    text: '<testsuite>\n<testcase classname="a.test.ts" name="adds">\n<failure>no</failure>\n</testcase>\n</testsuite>\n',
    says: '"name":"adds","outcome":"failed"',
  },
  'yarn.lock of Yarn 1': {
    read: inventory('yarn.lock', { 'package.json': PACKAGE }),
    text: 'tax@^1.0.0:\n  version "1.0.3"\n  dependencies:\n    "@a/b" "2"\n"@a/b@2", "@a/b@^2":\n  version "2.1.0"\n',
    says: '"name":"@a/b"',
    comment: '#',
  },
  'requirements.txt, audited': { read: inventory('requirements.txt'), text: REQUIREMENTS, says: '"name":"jinja2"' },
  'go.mod, audited': { read: inventory('go.mod'), text: GO_MOD, says: '"version":"v1.2.0"', comment: '//' },
  'setup.cfg, audited': { read: inventory('setup.cfg'), text: SETUP_CONFIG, says: 'no_lockfile', comment: '#' },
  'setup.py, audited': { read: inventory('setup.py'), text: SETUP_SCRIPT, says: 'no_lockfile', comment: '#' },
  'go.mod': { read: manifest('go.mod'), text: GO_MOD, says: '["example.com/log","../log"]', comment: '//' },
  'pom.xml': { read: manifest('pom.xml'), text: POM, says: '"name":"till"' },
  'a C# project': { read: manifest('Till.csproj'), text: PROJECT, says: '../Tax/Tax.csproj' },
  'setup.cfg': { read: manifest('setup.cfg'), text: SETUP_CONFIG, says: '["tax","vendor/tax"]', comment: '#' },
  'setup.py': { read: manifest('setup.py'), text: SETUP_SCRIPT, says: '"roots":["code"]', comment: '#' },
  'pyproject.toml': { read: manifest('pyproject.toml'), text: PYPROJECT, says: '"roots":["code"]', comment: '#' },
  'Cargo.toml': { read: manifest('Cargo.toml'), text: CARGO, says: '"path":"../tax"', comment: '#' },
  'package.json': { read: manifest('package.json'), text: PACKAGE, says: 'src/main.ts' },
  ...Object.fromEntries(
    [
      ['package.json', PACKAGE, 'npm:tax'],
      ['pyproject.toml', PYPROJECT, 'python:flask'],
      ['requirements.txt', REQUIREMENTS, 'python:flask'],
      ['go.mod', GO_MOD, 'go:example.com/tax'],
      ['Cargo.toml', CARGO, 'cargo:tax'],
      ['pom.xml', POM, 'maven:org.tax:rates'],
      ['build.gradle', GRADLE, 'maven:org.tax:rates'],
      ['Till.csproj', PROJECT, 'nuget:serilog'],
    ].map(([name, text, says]) => [`versions in ${name}`, { read: requirementsReaderFor(name), text, says }]),
  ),
  '.env.example': { read: document('.env.example'), text: 'TAX_RATE=2\nexport PORT=\n', says: 'PORT', comment: '#' },
  Dockerfile: {
    read: document('Dockerfile'),
    text: 'FROM node\nENV TAX_RATE=2 \\\n  PORT=80\nARG MODE\nENV LEVEL info\n',
    says: 'PORT',
    comment: '#',
  },
  'a Compose file': {
    read: document('compose.yaml'),
    text: 'services:\n  till:\n    image: till\n    environment:\n      - TAX_RATE=2\n',
    says: 'TAX_RATE',
    comment: '#',
  },
  'Spring properties': {
    read: document('application.properties'),
    text: 'server.servlet.context-path=/till\nspring.application.name: till\ntax.rate=${TAX_RATE:2}\n',
    says: 'TAX_RATE',
    comment: '#',
  },
  OpenAPI: {
    read: document('openapi.yaml'),
    text: 'openapi: 3.0.0\npaths:\n  /carts/{id}:\n    get:\n      operationId: getCart\n',
    says: '/carts/{id}',
    comment: '#',
  },
  'a Prisma schema': {
    read: document('schema.prisma'),
    text: 'model Cart {\n  id Int @id\n  @@map("carts")\n}\nmodel Line {\n  id Int\n}\n',
    says: 'carts',
    comment: '//',
  },
  SQL: {
    read: (text) => tablesIn(text).map(({ action, table }) => `${action} ${table}`),
    text: 'WITH recent AS (\nSELECT id\nFROM orders\n)\nINSERT\nINTO stock\nSELECT * FROM recent\nJOIN "Lines" ON true;\n',
    says: 'read lines',
    comment: '--',
  },
  'a Java header': {
    read: parseHeader,
    text: '@Beta(since = "1")\npackage org.shop;\nimport static org.tax.Rates.*;\nimport java.util.List;\nclass A {}\n',
    says: '"names":["org","tax","Rates","*"],"isStatic":true',
    comment: '//',
  },
  "a document's summary": {
    read: markdownSummary,
    text: '---\ntitle: "Tax"\n---\n```sh\nrun\n```\n# Rates\nAdds **tax** to a [cart](cart.md).\n',
    says: 'Tax: Adds tax to a cart.',
  },
  'JSDoc tags': {
    read: (text) => parseTags(text, 1).map((tag) => [tag.name, tag.type, subjectOf(tag)]),
    text: ' * Adds.\n * @param {{ net: number }} [price=1] The price\n * @return {Promise<Cart>}\n',
    says: '["param","{ net: number }","price"]',
  },
};

/** Each names `total`. They reach what is written around the grammars: masking, macros, blocks, comments and anchors. */
export const SOURCE_SAMPLES = {
  'a.ts': '// @memory:feature:Tax\nexport class Cart {\n  total(net: number) {\n    return `${net}`;\n  }\n}\n',
  'a.js': '/**\n * @param {Cart} cart\n * @deprecated Use sum\n */\nfunction total(cart) {\n  cart.add();\n}\n',
  'a.vue': '<template>\n<Row :a="total()" />\n</template>\n<script setup>\nfunction total() {}\n</script>\n',
  'a.svelte': '<script>\nfunction total() {}\n</script>\n{#if total()}\n<Row on:click={total} />\n{/if}\n',
  'a.py': 'class Cart:\n    @property\n    def total(self):\n        return f"{self.net}"\n',
  'a.go': '//go:build linux && !arm\npackage a\nfunc (c *Cart) total() int {\n\treturn c.net\n}\n',
  'A.java': 'package a;\nimport static b.C.*;\nclass A {\n  int total() {\n    return net();\n  }\n}\n',
  'A.cs': 'namespace A;\n#if DEBUG\nclass Cart {\n  int total() => Net();\n}\n#endif\n',
  'a.rs': 'macro_rules! m {\n($a:expr) => { $a };\n}\nfn total<\'a>() -> u8 {\n  m!(net(r#"}"#))\n}\n',
  'a.c': '#include "a.h"\n#if 0\nint old(void) {\n#else\nAPI int total(void) {\n#endif\n  return net();\n}\n',
  'a.kt': 'package a\nimport b.*\nclass Cart\n@Inject constructor(val net: Int) {\n  fun total() = tax(net)\n}\n',
  'a.php':
    '<?php\nnamespace A;\nuse B\\{C, D};\nrequire __DIR__ . "/a.php";\nclass Cart {\n  const NET = 1;\n  function total() {\n    return new C();\n  }\n}\n',
  'a.rb':
    'require_relative "tax"\nclass Cart\n  attr_reader :net\n  private\n  def total(rate)\n    Tax.new(net)\n  end\n  alias sum total\nend\n',
  'a.sh': 'HERE="$(dirname "$0")"\n. "$HERE/tax.sh"\ntotal() {\n  add_tax "$1"\n}\n',
  'a.cpp': '#include <a>\nnamespace a {\ntemplate <class T>\nint Cart<T>::total() const {\n  return net();\n}\n}\n',
  'a.proto': 'syntax = "proto3";\npackage a;\nservice Cart {\n  rpc total(Ask) returns (stream Sum);\n}\n',
};

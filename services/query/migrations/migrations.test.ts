import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrateConsumers } from '../../../contracts/operations/migrations/migrate-consumers.ts';
import { indexedOrganisation, seeing } from '../organisation/testing/organisation.ts';

const SECRET = ['ghp', 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8'].join('_');
const wide = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** `«old|new»` marks what a patch must change, and a line with `⚠` must be left to a person. */
const before = (text) => text.replace(/«(.*?)\|(.*?)»/g, '$1').replaceAll('⚠', '');
const after = (text) => text.replace(/«(.*?)\|(.*?)»/g, '$2').replaceAll('⚠', '');

const PROVIDERS = {
  kit: {
    'package.json': '{"name":"kit","exports":{".":"./index.ts","./Old":"./index.ts"}}',
    'index.ts': `export function Old(x?: unknown) { return 1; }
export class Box { size = 1; open() { return this; } }
export class Bag { open() { return 2; } }
`,
  },
  pykit: {
    'pyproject.toml': '[project]\nname = "pykit"\n',
    'pykit/__init__.py': 'from .core import Old, Box\n',
    'pykit/core.py': 'class Old:\n    LIMIT = 1\n\nclass Box:\n    def open(self): ...\n',
  },
  gokit: {
    'go.mod': 'module example.com/gokit\n',
    'kit.go': 'package gokit\n\ntype Old struct{ Size int }\n\nfunc Make() Old { return Old{} }\n',
    'files/files.go': 'package files\n\ntype File interface{ Open() }\n',
  },
  javakit: {
    'pom.xml': '<project><groupId>org.kit</groupId><artifactId>kit</artifactId></project>',
    'src/main/java/org/kit/Old.java':
      'package org.kit;\npublic class Old { public Old() {} public static Old make() { return null; } public void open() {} }\n',
  },
  rustkit: {
    'Cargo.toml': '[package]\nname = "rustkit"\n',
    'src/lib.rs': 'pub struct Old { pub size: u8 }\nimpl Old { pub fn make() -> Old { Old { size: 1 } } }\n',
  },
  netkit: {
    'Kit.csproj': '<Project Sdk="Microsoft.NET.Sdk"></Project>',
    'Old.cs': 'namespace Kit;\npublic class Old { public static Old Make() => new(); public void Open() {} }\n',
  },
};

const CASES = [
  {
    title: 'a TypeScript function',
    rename: ['kit', 'Old', 'New'],
    files: {
      'package.json': '{"name":"app","main":"barrel.ts"}',
      'plain.ts': `import { «Old|New», Box } from 'kit';
export const a = «Old|New»(«Old|New»('Old is text')), b = { Old: «Old|New» }; // Old
export const c = { «Old|Old: New», d: \`\${«Old|New»()} Old\` };
export { «Old|New as Old» };
`,
      'alias.ts': "import { «Old|New» as O } from 'kit';\nexport const a = [1].map((Old) => O(Old));\n",
      'space.ts': `import * as kit from 'kit';
const mine = { Old: 1 };
export const a = kit.«Old|New»(mine.Old);
const { «Old|New: Old» } = kit;
export const b = Old();
`,
      'required.js': "const { «Old|New»: made } = require('kit');\nmade();\nrequire('kit').«Old|New»();\n",
      'shadow.ts': "import { «Old|New as Old» } from 'kit';\nexport const a = Old([1].map((Old) => Old));\n",
      'path.ts': "import { «Old|New» } from 'kit/Old';\n«Old|New»();\n",
      'collides.ts': "import { «Old|New as Old» } from 'kit';\nconst New = 1;\nexport const a = Old(New);\n",
      'barrel.ts': "export { «Old|New as Old» } from 'kit';\n",
      'by-barrel.ts': "import { Old } from './barrel';\nOld();\n",
      'star.ts': "export * from 'kit';\n",
      'by-star.ts': "import { «Old|New» } from './star';\n«Old|New»();\n",
      'view.tsx': `import { «Old|New» } from 'kit';
export const a = <«Old|New» of={«Old|New»}>{«Old|New»}</«Old|New»>;
`,
      'string.ts': "import * as kit from 'kit';\nkit.«Old|New»();\nObject.hasOwn(kit, 'Old');⚠\n",
      'handed.ts': "import * as kit from 'kit';\nconst run = (module) => module.Old();⚠\nrun(kit);\n",
      'named.ts': "import { Box } from 'kit';\nexport const run = (other) => other.Old(Box);\n",
      'mock.test.ts': "vi.mock('kit', () => ({ Old: vi.fn() }));⚠\n",
      'crlf é.ts': "\uFEFFimport { «Old|New» } from 'kit';\r\n\r\n«Old|New»();",
      'mac.ts': "import { «Old|New» } from 'kit';\r«Old|New»();\r",
      'secret.ts': `import { «Old|New as Old» } from 'kit';\n\nOld('${SECRET}');\n`,
      'secret-line.ts': `import * as kit from 'kit';\nkit.Old('${SECRET}');⚠\nkit.«Old|New»();\n`,
    },
    encoded: {
      'wide.ts': [wide, "import { «Old|New» } from 'kit';\r\n«Old|New»('é');\r\n"],
    },
  },
  {
    title: 'a TypeScript method',
    rename: ['kit', 'Box.open', 'start'],
    files: {
      'method.ts': `import { Bag, Box } from 'kit';
export function run(box: Box, bag: Bag, other) {
  box.«open|start»().«open|start»();
  box.«open|start»(), bag.open();
  const open = new Box();
  open.«open|start»();
  other.open();⚠
}
export class Mine extends Box {
  open() { return this; }⚠
}
`,
    },
  },
  {
    title: 'a Python class',
    rename: ['pykit', 'Old', 'New'],
    files: {
      'app/__init__.py': 'from pykit import «Old|New» as Old\n',
      'app/plain.py': `from pykit.core import (
    Box,
    «Old|New»,
)
def run(a: «Old|New», b: "«Old|New»") -> «Old|New»:
    """Makes an Old."""
    return dict(Old=«Old|New».LIMIT, b=«Old|New»(), c="Old one")
`,
      'app/space.py': 'import pykit\nimport pykit.core as c\nOld = pykit.«Old|New»\nprint(Old(), c.«Old|New».LIMIT)\n',
      'app/star.py': 'from pykit import *\nprint(«Old|New»(), [Old for Old in []])\n',
      'app/taken.py': 'from pykit import *\ndef New(): ...\nOld()⚠\n',
      'app/shared.py': 'from pykit import «Old|New as Old»\nOld()\n',
      'app/sharing.py': 'from .shared import Old\nOld()\n',
      'app/mocked.py': 'from pykit import «Old|New as Old»\nOld()\n',
      'app/mocking.py': 'from unittest import mock\nmock.patch("app.mocked.Old")\n',
      'app/mocks.py': 'from unittest import mock\nmock.patch("pykit.core.Old")⚠\n',
    },
    encoded: {
      'app/latin.py': [
        (text) => Buffer.from(text, 'latin1'),
        '# coding: latin-1\nimport pykit\nprint("é", pykit.«Old|New»())\n',
      ],
    },
  },
  {
    title: 'a TypeScript property',
    rename: ['kit', 'Box.size', 'length'],
    files: {
      'property.ts': `import { Box } from 'kit';
const { «size|length: size» } = new Box(), { «size|length»: other } = new Box();
export const a = { size: new Box().«size|length» + size + other };⚠
export const take = (box: Box) => box;
`,
      'near.ts': "import { take } from './property';\ntake({ size: 1, open: null });⚠\n",
      'far.ts': 'export const other = { size: 1 };\n',
    },
  },
  {
    title: 'a Java method',
    rename: ['javakit', 'Old.open', 'start'],
    files: {
      'src/app/D.java': `package app;
class D extends org.kit.Old {
  void run(org.kit.Old open) { «open|start»(); open.«open|start»(); }
}
`,
    },
  },
  {
    title: 'a Go type',
    rename: ['gokit', 'Old', 'New'],
    files: {
      'go.mod': 'module example.com/app\nrequire example.com/gokit v1.0.0\n',
      'main.go': `package main

import k "example.com/gokit"

type Old struct {
	k.Old⚠
}

type Short struct{ *k.Old }⚠

func run(a k.«Old|New», b Old) *k.«Old|New» { return &k.«Old|New»{Size: len("Old one")} }
`,
    },
  },
  {
    title: 'a method of a Go interface, below the root of its module',
    rename: ['gokit', 'File.Open', 'Start'],
    files: {
      'go.mod': 'module example.com/other\n',
      'run.go': 'package main\n\nimport "example.com/gokit/files"\n\nfunc run(f files.File) { f.«Open|Start»() }\n',
      'mine.go': 'package main\n\ntype mine struct{}\n\nfunc (mine) Open() {}⚠\n',
    },
  },
  {
    title: 'a Java class',
    rename: ['javakit', 'Old', 'New'],
    files: {
      'src/app/A.java': `package app;
import org.kit.«Old|New»;
class A {
  «Old|New» a = new «Old|New»(), b = «Old|New».make();
  void run(«Old|New» x) { x.open(); String s = "Old one"; }
}
`,
      'src/app/B.java': 'package app;\nimport org.kit.*;\nclass B {\n  org.kit.«Old|New» a = «Old|New».make();\n}\n',
      'src/app/C.java': 'package app;\nimport org.kit.Old;⚠\nimport other.New;\nclass C {\n  Old a;⚠\n}\n',
    },
  },
  {
    title: 'a Java class in a package that the consumer has too',
    rename: ['javakit', 'Old', 'New'],
    files: {
      'src/test/java/org/kit/Split.java': 'package org.kit;\nclass Split {\n  Old a;⚠\n}\n',
      'src/app/B.java': 'package app;\nimport org.kit.*;\nclass B {\n  org.kit.«Old|New» a = Old.make();⚠\n}\n',
    },
  },
  {
    title: 'a Rust struct',
    rename: ['rustkit', 'Old', 'New'],
    files: {
      'Cargo.toml': '[package]\nname = "app"\n[dependencies]\nrustkit = "1"\n',
      'src/lib.rs': `pub use rustkit::«Old|New as Old»;
mod a;
mod b;
mod c;
pub fn run() -> Old { rustkit::«Old|New»::make() }
`,
      'src/a.rs': 'use rustkit::{«Old|New»};\nfn run(a: «Old|New») -> «Old|New» { «Old|New»::make() }\n',
      'src/b.rs': 'use crate::Old;\nfn run(a: Old) {}\n',
      'src/c.rs': 'macro_rules! made { () => { rustkit::Old::make() }; }⚠\n',
    },
  },
  {
    title: 'a C# class',
    rename: ['netkit', 'Old', 'New'],
    files: {
      'App.csproj': '<Project Sdk="Microsoft.NET.Sdk"></Project>',
      'A.cs': `using Kit;
using Mine = Kit.«Old|New»;
class A {
  «Old|New» a = new «Old|New»(), b = «Old|New».Make();
  Mine c;
}
`,
      'B.cs': 'using Kit;\nclass B {\n  public «Old|New» Old { get; set; }⚠\n}\n',
    },
  },
];

const use = (from) => ({ 'a.ts': `import { Old } from '${from}';\nOld();\n` });
const organisation = indexedOrganisation({
  ...PROVIDERS,
  named: { 'package.json': '{"name":"named","main":"index.ts"}', 'index.ts': "export { Old } from 'kit';\n" },
  starred: { 'package.json': '{"name":"starred","main":"index.ts"}', 'index.ts': "export * from 'kit';\n" },
  'of-named': use('named'),
  'of-starred': use('starred'),
  large: Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`${at}.ts`, use('kit')['a.ts']])),
});

describe('across several repositories', () => {
  const consumers = ['large', 'named', 'starred', 'of-named', 'of-starred'];
  const ask = (input, session) =>
    organisation.json('migrate_consumers', { repo: 'kit', target: 'Old', new_name: 'New', ...input }, session);

  test('a name that a package keeps needs no change beyond it, and one that it passes on blindly does', async () => {
    const { migrations, notes } = await ask({ consumers });
    expect(migrations.map(({ repository, edits }) => [repository, edits])).toEqual([
      ['large', 20],
      ['named', 1],
      ['of-starred', 2],
    ]);
    expect(notes).toEqual([expect.stringContaining('npm:named#Old')]);
  });

  test('a patch is whole or absent', async () => {
    const { migrations, page } = await ask({ consumers, budget: 1000 });
    expect(migrations[0]).toMatchObject({ repository: 'large', patch: undefined, edits: 20 });
    expect(page.total).toBe(3);
  });

  test('a caller gets no patch of what it may not read', async () => {
    const session = seeing({ kit: 'code', large: 'code', named: 'metadata' }, { large: '[1-9].ts' });
    const { migrations } = await ask({}, session);
    expect(migrations).toMatchObject([
      { repository: 'large', files: 1 },
      { repository: 'named', edits: 0, manual: [{ path: 'index.ts', line: 1 }] },
    ]);
  });

  test('bad names are refused, and an unknown one is an answer', async () => {
    await expect(ask({ new_name: 'a; b' })).rejects.toThrow('must be one identifier');
    await expect(ask({ new_name: 'Old' })).rejects.toThrow('must have the old name');
    await expect(ask({ consumers: ['nobody'] })).rejects.toThrow('Unknown repository');
    expect((await ask({ target: 'Gone' })).miss.reason).toBe('unknown');
    expect((await ask({ target: 'open' })).miss.reason).toBe('ambiguous');
  });

  test('a word that the language keeps for itself is not written', async () => {
    const { migrations } = await ask({ new_name: 'class', consumers: ['of-starred'] });
    expect(migrations[0].patch).toContain('+import { class as Old }');
  });
});

describe('patches', () => {
  const git = (folder, words, input) => execFileSync('git', words, { cwd: folder, input, stdio: 'pipe' });

  test.each(CASES)('follow $title, before and after it is renamed', async ({ rename, files, encoded = {} }) => {
    const [repo, target, new_name] = rename;
    const name = `app-${CASES.findIndex((each) => each.rename === rename)}`;
    const all = {
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, [Buffer.from, text]])),
      ...encoded,
    };
    organisation.write(name, Object.fromEntries(Object.keys(all).map((path) => [path, ''])));
    const root = organisation.rootOf(name);
    for (const [path, [encode, text]] of Object.entries(all)) writeFileSync(join(root, path), encode(before(text)));
    await organisation.add(name);
    const input = {
      repo,
      target,
      new_name,
      consumers: [name],
      budget: 100_000,
    };
    const answer = await organisation.json('migrate_consumers', input);
    const [{ patch, manual }] = answer.migrations;
    expect(answer.has_landed).toBe(false);
    expect(JSON.stringify(answer)).not.toMatch(new RegExp(`${SECRET}|REDACTED`));

    // The whole answer is a patch too.
    const copy = `${root}-patched`;
    cpSync(root, copy, { recursive: true });
    git(copy, ['apply'], `${migrateConsumers.render(answer)}\n`);
    for (const [path, [encode, text]] of Object.entries(all))
      expect.soft(readFileSync(join(copy, path), 'latin1'), path).toBe(encode(after(text)).toString('latin1'));
    const marked = Object.entries(files).flatMap(([path, text]) =>
      text.split('\n').flatMap((line, at) => (line.includes('⚠') ? `${path}:${at + 1}` : [])),
    );
    expect
      .soft(manual.map(({ path, line }) => `${path}:${line}`).sort(), JSON.stringify(manual))
      .toEqual(marked.sort());

    const old = target.split(/[.:]/).at(-1);
    const renamed = (text) => text.replace(old === 'Old' ? /\bOld\b/g : old, new_name);
    organisation.write(
      repo,
      Object.fromEntries(
        Object.entries(PROVIDERS[repo]).map(([path, text]) => [path, path.endsWith('.json') ? text : renamed(text)]),
      ),
    );
    const later = await organisation.json('migrate_consumers', input);
    organisation.write(repo, PROVIDERS[repo]);
    expect(later.has_landed).toBe(true);
    expect(later.migrations[0].patch).toBe(patch);
  });
});

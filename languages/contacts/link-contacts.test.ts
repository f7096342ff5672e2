import { describe, expect, it, vi } from 'vitest';
import { keyOfId } from '../../contracts/graph.ts';
import { linkFiles, type Files } from '../testing/link.ts';
import type { DocumentReader, Finding, Framework } from './framework.ts';
import type { Value } from './values.ts';

vi.mock('./data/index.ts', async () => {
  const { literalOf, literalsOf, memberOf, optionsOf } = await import('./values.ts');
  const found = (name: string): Finding => ({ edge: 'CONSUMES', type: 'Topic', name });
  const show = (value: Value): string =>
    optionsOf(value)
      .map((option) => {
        if (option.kind === 'outside') return option.origin;
        if (option.kind === 'list') return `[${option.items().map(show).join(', ')}]`;
        if (option.kind !== 'text') return option.kind;
        const parts = option.parts.map((part) =>
          typeof part === 'string' ? part : `{${part.source} ${part.name}${part.fallback ? `=${part.fallback}` : ''}}`,
        );
        return parts.join('');
      })
      .join(' | ');
  const probe: Framework = {
    mayBeKey: /^\w+\.\w+$/,
    calls: [
      { names: ['show'], origin: /^probe\.show$/, find: (call) => [found(show(call.argument(0, 'value')))] },
      { names: ['send'], origin: /^probe\.send$/, find: (call) => literalsOf(call.argument(0)).map(found) },
    ],
    reads: [
      {
        names: ['env', 'environ'],
        origin: /^(?:process\.env|os\.environ)$/,
        find: (key, fallback) =>
          literalsOf(key).map((name) => ({ ...found(`${name}=${show(fallback)}`), type: 'ConfigKey' })),
      },
    ],
    decorators: [
      {
        names: ['On'],
        origin: /^probe\.On$/,
        find: (call, target, owner) => [found(`${literalOf(call.argument(0))} ${owner?.name}.${target.name}`)],
      },
    ],
    classes: [
      {
        names: ['table'],
        origin: /^probe\.Model$/,
        find: (each) => literalsOf(memberOf(each.value(), 'table')).map(found),
      },
    ],
  };
  const reader: DocumentReader = { fileName: /\.topics$/, read: (text) => [{ ...found(text), line: 3 }] };
  return { DATA_FRAMEWORKS: [probe], DATA_READERS: [reader] };
});

async function names(files: Files, type = 'Topic') {
  const { edges } = await linkFiles(files);
  return edges.flatMap(({ to }) => (keyOfId(to)?.type === type ? [keyOfId(to)!.name] : []));
}

describe('values in TypeScript', () => {
  const shared = `
    export const BASE: string = '/api';
    export enum Topic { Made = 'made' }
    export const PATHS = { user: (id: string): string => \`\${BASE}/users/\${id}\` } as const;
    export { default as renamed } from 'axios';`;
  it.each([
    ['show(`${BASE}/a`)', '/api/a'],
    ["show(BASE + '/' + Topic.Made)", '/api/made'],
    ["show(PATHS.user('7'))", '/api/users/7'],
    ['function f(id: string) { show(`/a/${id}`) }', '/a/{parameter id}'],
    ["show(`${process.env.URL ?? 'http://a'}/b`)", '{environment URL=http://a}/b'],
    ["const { HOST } = process.env; show(new URL('/b', HOST as string))", '{environment HOST}/b'],
    ["let a = '/a'; if (x) a = '/b'; show(a)", '/a | /b'],
    ["let a = '/a'; a += x; show(a)", '/a{unknown }'],
    ["show(['a', ...['b', 'c'], BASE])", '[a, b, c, /api]'],
    ["show(['a', BASE].join('/'))", 'a//api'],
    [`show('${'a'.repeat(300)}')`, 'unknown'],
    ['show(renamed.create({}).get)', 'axios.create().get'],
    ["show(require('express').Router())", 'express.Router()'],
    ["import type { App } from 'web'; function f(app: App) { show(app.get) }", 'web.App().get'],
    ["import type { Plugin } from 'web'; const p: Plugin = (app) => { show(app) }", 'web.Plugin()<0>'],
    ["import web from 'web'; web().register((app) => { show(app) })", 'web().register()<0>'],
    [
      'class A { private c: unknown; constructor() { this.c = renamed.create() } f() { show(this.c) } }',
      'axios.create()',
    ],
    ["class A { constructor(readonly url: string) {} } show(new A('/x').url)", '/x'],
    ['const a = b; const b = a; show(a)', 'unknown'],
  ])('%s', async (code, expected) => {
    const main = `import { show } from 'probe'; import { BASE, Topic, PATHS, renamed } from './shared'; ${code}`;
    expect(await names({ 'shared.ts': shared, 'main.ts': main })).toEqual([expected]);
  });
});

describe('values in Python', () => {
  const shared = `
import enum, os
from pydantic_settings import BaseSettings
BASE: str = "/api"
URL = os.environ.get("URL", "http://a")
class Topic(str, enum.Enum):
    MADE = "made"
class Settings(BaseSettings):
    PREFIX: str = "/v1"
settings = Settings()
`;
  it.each([
    ['show(f"{BASE}/{{a}}/{Topic.MADE.value!s:>{3}}/b")', '/api/{a}/made/b'],
    ['show(value=BASE + "/a" "/b")', '/api/a/b'],
    ['show("{}/{name}".format(BASE, name="n"))', '/api/n'],
    ['def f(id):\n  show("%s/a/%d" % (BASE, id))', '/api/a/{parameter id}'],
    ['show(URL.rstrip("/") + "/b")', '{environment URL=http://a}/b'],
    ['show(os.environ["A"])', '{environment A}'],
    ['show(settings.PREFIX)', '{setting PREFIX=/v1}'],
    ['show({"a": BASE}["a"])', '/api'],
    ['a = ["x"]\na += [BASE]\nshow(a)', '[x, /api]'],
    [
      'import httpx\nclass A:\n  def __init__(self):\n    self.c = httpx.Client()\n  def f(self):\n    show(self.c.get)',
      'httpx.Client().get',
    ],
    ['import httpx\nasync def f():\n  async with httpx.AsyncClient() as c:\n    show(c)', 'httpx.AsyncClient()'],
    ['from django.db import models\nclass A(models.Model): pass\nshow(A.objects)', 'django.db.models.Model.objects'],
  ])('%s', async (code, expected) => {
    const main = `from probe import show\nfrom shared import *\nimport os\n${code}\n`;
    expect(await names({ 'shared.py': shared, 'main.py': main })).toEqual([expected]);
  });
});

it('finds reads with their defaults', async () => {
  const files = {
    'a.ts': "const KEY = 'C'; f(process.env.A ?? 'x', process.env[KEY]); const { D } = process.env;",
    'b.py': 'import os\nf(os.environ["B"] or "y")',
  };
  expect((await names(files, 'ConfigKey')).sort()).toEqual(['A=x', 'B=y', 'C=', 'D=']);
});

it('finds decorators, classes and documents', async () => {
  const { edges } = await linkFiles({
    'a.ts': "import { On } from 'probe';\nclass A {\n  @On('made')\n  f() {}\n}",
    'base.py': 'import probe\nclass Base(probe.Model): pass',
    'b.py': 'from base import Base\nclass B(Base):\n  table = "bs"',
    'c.topics': 'listed',
  });
  expect(edges.filter(({ to }) => to.startsWith('/Topic')).map(({ from, to, detail }) => [from, to, detail])).toEqual([
    ['a.ts::A.f', '/Topic/made A.f', '[{"line":3}]'],
    ['b.py::B', '/Topic/bs', '[{"line":2}]'],
    ['c.topics', '/Topic/listed', '[{"line":3}]'],
  ]);
});

describe('an update', () => {
  const files = {
    'names.ts': "export const NAME: string = `a.${'b'}`;",
    'wrap.ts':
      "import { send } from 'probe';\nexport function emit(name: string): void { send(name); send('own.topic') }\nexport function other(): void { one() }",
    'main.ts': "import { NAME } from './names'; import { emit } from './wrap'; emit(NAME);",
  };
  const fromMain = (edges: { from: string; type: string; to: string }[]) =>
    edges.filter(({ from, type }) => from === 'main.ts' && type === 'CONSUMES').map(({ to }) => to);

  it.each([
    ['names.ts', "'b'", "'c'", ['/Topic/a.c']],
    ['wrap.ts', 'send(name)', 'send(`x.${name}`)', ['/Topic/x.a.b']],
    ['wrap.ts', 'send(name);', '', []],
  ] as const)('follows an edit of %s to %s', async (path, before, after, expected) => {
    const linked = await linkFiles(files);
    expect(fromMain(linked.edges)).toEqual(['/Topic/a.b']);
    await linked.update({ ...files, [path]: files[path].replace(before, after) });
    expect(fromMain(linked.edges)).toEqual(expected);
  });

  it('leaves callers alone when another body changes', async () => {
    const linked = await linkFiles(files);
    await linked.update({ ...files, 'wrap.ts': `\n${files['wrap.ts'].replace('one', 'two')}` });
    expect(linked.relinked).toEqual(['wrap.ts']);
  });
});

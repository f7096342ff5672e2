import { filesOf, lines, times } from './text.mjs';

const classOf = (keyword) => (name, base, body) => `class ${name}${base ? ` ${keyword} ${base}` : ''} {\n${body}}\n`;

/** How each language writes the same few things. `hub` is a function that every file can call. */
const LANGUAGES = {
  TypeScript: {
    hub: { 'src/hub.ts': 'export function hub(x: number) { return x; }\n' },
    file: (name, body) => [`src/${name}.ts`, `import { hub } from './hub.ts';\n${body}`],
    function: (name, body) => `export function ${name}(x: number) {\n${body}}\n`,
    method: (name, body) => `  ${name}(x: number) {\n${body}}\n`,
    class: classOf('extends'),
    local: (name, value) => `const ${name} = ${value};`,
    self: 'this.',
  },
  Python: {
    hub: { 'src/hub.py': 'def hub(x):\n    return x\n' },
    file: (name, body) => [`src/${name}.py`, `from .hub import hub\n${body}`],
    function: (name, body) => `def ${name}(x):\n${body}`,
    method: (name, body) => `  def ${name}(self, x):\n${body}`,
    class: (name, base, body) => `class ${name}(${base ?? ''}):\n${body}`,
    local: (name, value) => `    ${name} = ${value}`,
    self: 'self.',
  },
  Go: {
    hub: { 'go.mod': 'module example.com/shop\n', 'src/hub.go': 'package src\nfunc hub(x int) int { return x }\n' },
    file: (name, body) => [`src/${name}.go`, `package src\n${body}`],
    function: (name, body) => `func ${name}(x int) {\n${body}}\n`,
    method: (name, body, owner) => `func (s *${owner}) ${name}(x int) {\n${body}}\n`,
    class: (name, base, body) => `type ${name} struct { ${base ?? ''} }\n${body}`,
    local: (name, value) => `${name} := ${value}`,
    self: 's.',
  },
  Java: {
    hub: { 'src/Hub.java': 'package src;\nclass Hub { static int hub(int x) { return x; } }\n' },
    file: (name, body) => [`src/${name}.java`, `package src;\nimport static src.Hub.hub;\n${body}`],
    function: (name, body) => `class In${name} { void ${name}(int x) {\n${body}} }\n`,
    method: (name, body) => `  void ${name}(int x) {\n${body}}\n`,
    class: classOf('extends'),
    local: (name, value) => `var ${name} = ${value};`,
    self: 'this.',
  },
  'C#': {
    hub: { 'src/Hub.cs': 'namespace Shop;\nstatic class Hub { public static int hub(int x) { return x; } }\n' },
    file: (name, body) => [`src/${name}.cs`, `using static Shop.Hub;\nnamespace Shop;\n${body}`],
    function: (name, body) => `class In${name} { void ${name}(int x) {\n${body}} }\n`,
    method: (name, body) => `  public void ${name}(int x) {\n${body}}\n`,
    class: classOf(':'),
    local: (name, value) => `var ${name} = ${value};`,
    self: 'this.',
  },
  Rust: {
    hub: { 'Cargo.toml': '[package]\nname = "shop"\nedition = "2021"\n' },
    root: (names) => ({
      'src/lib.rs': `${names.map((name) => `mod ${name};\n`).join('')}pub fn hub(x: i32) -> i32 { x }\n`,
    }),
    file: (name, body) => [`src/${name}.rs`, `use crate::hub;\n${body}`],
    function: (name, body) => `pub fn ${name}(x: i32) {\n${body}}\n`,
    method: (name, body) => `  fn ${name}(&self, x: i32) {\n${body}}\n`,
    class: (name, base, body) => `trait ${name}${base ? `: ${base}` : ''} {\n${body}}\n`,
    local: (name, value) => `let ${name} = ${value};`,
    self: 'self.',
  },
};

/** The extension, the start of a file, and a function that calls `hub`. */
const OUTLINED = {
  C: ['c', '', (name) => `int ${name}(int x) {\n  return hub(x);\n}`],
  'C++': ['cpp', '', (name) => `struct In${name} {\n  int ${name}(int x) const { return hub(x); }\n};`],
  Ruby: ['rb', '', (name) => `def ${name}(x)\n  hub(x)\nend`],
  PHP: ['php', '<?php\n', (name) => `function ${name}($x) {\n  return hub($x);\n}`],
  Kotlin: ['kt', '', (name) => `fun ${name}(x: Int) {\n  hub(x)\n}`],
  Bash: ['sh', '', (name) => `${name}() {\n  hub "$1"\n}`],
  Protobuf: ['proto', 'syntax = "proto3";\n', (name) => `message ${name} {\n  hub next = 1;\n}`],
};

const ABOUT_HUB = [
  ['who_calls', { function: 'hub' }],
  ['get_impact', { target: 'hub' }],
  ['query_codebase', { query: 'hub step' }],
  ['get_file_summary', { path: 'src' }],
];

export function codeCases() {
  const each = Object.entries(LANGUAGES).flatMap(([name, language]) =>
    Object.entries(shapesIn(language)).map(([shape, given]) => [`${name}: ${shape}`, given]),
  );
  return { ...Object.fromEntries(each), ...moduleCases(), ...otherReaderCases() };
}

function shapesIn(language) {
  const use = (value) => `${language.local('y', value)}\n`;
  const caller = (index) => language.function(`step${index}`, use('hub(x)'));
  const shape = (usual, bodiesOf) => ({
    usual,
    make(size) {
      const bodies = [bodiesOf(size)].flat();
      const files = filesOf(bodies.length, (index) => language.file(`part${index}`, bodies[index]));
      const root = language.root?.(bodies.map((_, index) => `part${index}`));
      const outline = ['get_file_summary', { path: Object.keys(files)[0] }];
      return { files: { ...language.hub, ...root, ...files }, steps: [...ABOUT_HUB, outline] };
    },
  });
  const method = (index, owner, called) => language.method(`step${index}`, use(`${language.self}${called}(x)`), owner);
  return {
    'callers in one file': shape(500, (size) => lines(size, caller)),
    'methods of one class': shape(500, (size) =>
      language.class(
        'Wide',
        undefined,
        lines(size, (index) => method(index, 'Wide', `step${(index + 1) % size}`)),
      ),
    ),
    'statements of one function': shape(1000, (size) =>
      language.function(
        'step',
        lines(size, (index) => language.local(`v${index}`, `hub(${index ? `v${index - 1}` : 'x'})`)),
      ),
    ),
    'calls on one line': shape(1000, (size) =>
      language.function('step', use(`list(${times(size, (index) => `hub(${index})`).join(', ')})`)),
    ),
    'files in one folder': shape(100, (size) => times(size, caller)),
    'depth of inheritance': shape(25, (size) =>
      lines(size, (index) =>
        language.class(
          `Level${index}`,
          index ? `Level${index - 1}` : undefined,
          method(index, `Level${index}`, 'step0'),
        ),
      ),
    ),
  };
}

function moduleCases() {
  const shape = (usual, filesFor) => ({ usual, make: (size) => ({ files: filesFor(size), steps: ABOUT_HUB }) });
  const { TypeScript, Python } = LANGUAGES;
  const before = (index) => (index ? `part${index - 1}` : 'hub');
  return {
    'TypeScript: depth of re-exports': shape(25, (size) => ({
      ...TypeScript.hub,
      ...filesOf(size, (index) => [
        `src/part${index}.ts`,
        `export * from './${before(index)}';\nimport { hub } from './${before(index)}';\nexport const step${index} = hub(1);\n`,
      ]),
    })),
    'TypeScript: width of a barrel': shape(100, (size) => ({
      ...TypeScript.hub,
      'src/index.ts': `export * from './hub';\n${lines(size, (index) => `export * from './part${index}';`)}`,
      ...filesOf(size, (index) => [
        `src/part${index}.ts`,
        `import { hub, step${(index + 1) % size} as next } from './index';\nexport function step${index}() { hub(1); next(); }\n`,
      ]),
    })),
    'Python: depth of re-exports': shape(25, (size) => ({
      ...Python.hub,
      ...filesOf(size, (index) => [`src/part${index}.py`, `from .${before(index)} import *\nstep${index} = hub(1)\n`]),
    })),
    'Python: width of a barrel': shape(100, (size) => ({
      ...Python.hub,
      'src/__init__.py': `from .hub import *\n${lines(size, (index) => `from .part${index} import *`)}`,
      ...filesOf(size, (index) => [`src/part${index}.py`, `def step${index}():\n    pass\n`]),
      'main.py': lines(size, (index) => `from src import step${index}\nstep${index}()`),
    })),
    'Go: types that meet one interface': shape(200, (size) => ({
      ...LANGUAGES.Go.hub,
      'src/types.go': `package src\ntype Runner interface { Run() }\n${lines(size, (index) => `type T${index} struct{}\nfunc (t T${index}) Run() { hub(1) }`)}`,
    })),
  };
}

function otherReaderCases() {
  const shape = (path, textOf) => ({
    usual: 500,
    make: (size) => ({ files: { [path]: textOf(size) }, steps: ABOUT_HUB.slice(1) }),
  });
  const script = (size) =>
    `<script setup>\nfunction hub() {}\n${lines(size, (index) => `function step${index}() { hub(); }`)}</script>\n`;
  const outlined = Object.entries(OUTLINED).map(([name, [extension, start, define]]) => [
    `${name}: definitions in one file`,
    shape(`src/all.${extension}`, (size) => start + lines(size, (index) => define(index ? `step${index}` : 'hub'))),
  ]);
  return {
    ...Object.fromEntries(outlined),
    'Vue: handlers in one template': shape(
      'src/All.vue',
      (size) => `${script(size)}<template>\n${lines(size, (index) => `<b @click="step${index}()" />`)}</template>`,
    ),
    'Svelte: handlers in one template': shape(
      'src/All.svelte',
      (size) => script(size) + lines(size, (index) => `<b onclick={() => step${index}()}></b>`),
    ),
  };
}

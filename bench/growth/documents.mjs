import { filesOf, lines, times } from './text.mjs';

const caller = (index, value = 1) => `export function step${index}() {\n  return hub(${value});\n}`;
const IMPORT = "import { hub } from '../hub.ts';\n";
const HUB = { 'src/hub.ts': 'export function hub(x: number) {\n  return x;\n}\n' };
const pathOf = (index) => `src/area${Math.floor(index / 10)}/part${index}.ts`;
const tree = (size, value) => ({ ...HUB, ...filesOf(size, (index) => [pathOf(index), IMPORT + caller(index, value)]) });
const oneFile = (size, value) => ({
  ...HUB,
  'src/all/steps.ts': IMPORT + lines(size, (index) => caller(index, value)),
});
const JUDGING = [
  ['get_impact', { base: 'HEAD' }],
  ['check_alignment', { goal: 'Pass two to hub', base: 'HEAD' }],
  ['review_change', { base: 'HEAD' }],
];
const SCAN = [['run_sentinel', {}]];
const ROUTES = [['get_api_surface', {}], ['get_architecture', {}], ...SCAN];
const SEARCH = [['query_codebase', { query: 'setting value' }], ['search_text', { pattern: 'value' }], ...SCAN];

/** A case is a `usual` size, and what to `make` of a size. Where two things grow together, both grow tenfold. */
export function documentCases() {
  const grown = (usual, filesFor, steps) => ({ usual, make: (size) => ({ files: filesFor(size), steps }) });
  const text = (usual, path, textOf, steps = SEARCH) =>
    grown(usual, (size) => ({ ...HUB, [path]: textOf(size) }), steps);
  return {
    'Express routes, each with a client call': grown(
      200,
      (size) => ({
        'server.ts': `import express from 'express';\nconst app = express();\n${lines(size, (index) => `app.get('/api/things${index}/:id', (request, response) => response.end());`)}`,
        'client.ts': lines(
          size,
          (index) => `export const read${index} = (id) => fetch(\`/api/things${index}/\${id}\`);`,
        ),
      }),
      ROUTES,
    ),
    'Flask routes': text(
      200,
      'app.py',
      (size) =>
        `from flask import Flask\napp = Flask(__name__)\n${lines(size, (index) => `@app.get('/things${index}/<id>')\ndef read${index}(id):\n    return id`)}`,
      ROUTES,
    ),
    'OpenAPI paths': text(
      500,
      'openapi.yaml',
      (size) =>
        `openapi: 3.0.0\npaths:\n${lines(size, (index) => `  /things${index}:\n    get:\n      operationId: read${index}`)}`,
      ROUTES,
    ),
    'environment variables, each read': grown(
      200,
      (size) => ({
        'compose.yaml': `services:\n  shop:\n    environment:\n${lines(size, (index) => `      SETTING_${index}: value`)}`,
        'settings.ts': lines(size, (index) => `export const setting${index} = process.env.SETTING_${index};`),
      }),
      ROUTES,
    ),
    'Markdown sections with links': text(500, 'README.md', (size) =>
      lines(size, (index) => `## Setting ${index}\n\nIts *value* is in [the hub](src/hub.ts), as \`hub\` says.\n`),
    ),
    'lines of one Markdown table': text(
      300,
      'README.md',
      (size) => `| a | b |\n| - | - |\n${lines(size, (index) => `| [setting ${index}](src/hub.ts) | \`value\` |`)}`,
    ),
    'keys on one line of JSON': text(3000, 'settings.json', (size) =>
      JSON.stringify(filesOf(size, (index) => [`setting${index}`, 'value'])),
    ),
    'rules, on 500 files': grown(
      20,
      (size) => ({
        ...tree(500),
        'codeatlas.yaml': `rules:\n${lines(size, (index) => `  - id: rule${index}\n    paths: src/area${index % 50}\n    forbid: src/hub.ts`)}`,
      }),
      [['get_rules', {}], ...SCAN],
    ),
    'ignore patterns and files': grown(
      200,
      (size) => ({ ...tree(size), '.gitignore': lines(size, (index) => `/src/area${index}/built/\n*.made${index}`) }),
      [],
    ),
    'CODEOWNERS lines and files': grown(
      200,
      (size) => ({ ...tree(size), CODEOWNERS: lines(size, (index) => `/${pathOf(index)} @shop/team${index % 20}`) }),
      [
        ['get_owner', { target: 'src' }],
        ['get_impact', { target: 'hub' }],
      ],
    ),
    'folders of ten files': grown(20, (size) => tree(size * 10), [
      ['get_architecture', {}],
      ['get_map', { level: 'feature' }],
      ['analyze_graph', { analysis: 'unused' }],
      ['analyze_graph', { analysis: 'duplicates' }],
      ['generate_docs', {}],
      ['export_bundle', {}],
      ['search_structure', { pattern: 'hub($A)' }],
      ['search_text', { pattern: 'step\\d+\\(', regex: true }],
    ]),
    findings: text(
      150,
      'src/stubs.ts',
      (size) => lines(size, (index) => `export function step${index}() {\n  throw new Error('not implemented');\n}`),
      [...SCAN, ...SCAN, ['list_findings', {}], ['export_findings', { format: 'sarif' }]],
    ),
    notes: {
      usual: 40,
      make: (size) => ({
        files: oneFile(size),
        steps: [
          ...times(size, (index) => ['add_annotation', { target: `step${index}`, text: `Note ${index}` }]),
          ['list_annotations', {}],
          ['get_impact', { target: 'hub' }],
        ],
      }),
    },
    'changed functions in one file': {
      usual: 200,
      make: (size) => ({ files: oneFile(size), edits: oneFile(size, 2), steps: JUDGING }),
    },
    'renamed functions in one file': {
      usual: 200,
      make: (size) => ({
        files: oneFile(size),
        edits: { 'src/all/steps.ts': IMPORT + lines(size, (index) => caller(`Next${index}`)) },
        steps: JUDGING,
      }),
    },
    'changed files': { usual: 50, make: (size) => ({ files: tree(size), edits: tree(size, 2), steps: JUDGING }) },
    'words of a question': {
      usual: 20,
      make: (size) => {
        const words = times(size, (index) => `step${index}`).join(' ');
        return {
          files: tree(500),
          steps: [
            ['query_codebase', { query: words }],
            ['export_task_prompt', { task: words }],
          ],
        };
      },
    },
    'lines of an issue': {
      usual: 100,
      make: (size) => {
        const issue = lines(
          size,
          (index) => `Then \`step${index % 500}\` in ${pathOf(index % 500)} gives a wrong value.`,
        );
        return { files: tree(500), steps: [['export_task_prompt', { issue }]] };
      },
    },
    'tables in SQL, each queried': grown(
      200,
      (size) => ({
        'schema.sql': lines(size, (index) => `CREATE TABLE things${index} (id int PRIMARY KEY, name text);`),
        'store.ts': lines(
          size,
          (index) => `export const read${index} = (db) => db.query('SELECT id FROM things${index}');`,
        ),
      }),
      ROUTES,
    ),
    'frames of a trace': {
      usual: 300,
      make: (size) => ({
        files: tree(100),
        steps: [
          [
            'route_incident',
            {
              trace: `Error: no\n${lines(size, (index) => `    at step${index % 100} (/app/${pathOf(index % 100)}:3:1)`)}`,
            },
          ],
        ],
      }),
    },
    'packages in package-lock.json': grown(1000, npmLock, [['export_sbom', {}]]),
    'packages in pnpm-lock.yaml': grown(500, pnpmLock, [['export_sbom', {}]]),
    'functions in an LCOV report': {
      usual: 500,
      make: (size) => ({
        files: {
          ...oneFile(size),
          'lcov.info': `SF:src/all/steps.ts\n${lines(size, (index) => `FN:${index * 3 + 2},step${index}\nFNDA:1,step${index}\nDA:${index * 3 + 3},1`)}end_of_record\n`,
        },
        hasHistory: true,
        steps: [
          ['upload', 'lcov.info'],
          ['get_test_evidence', {}],
        ],
      }),
    },
  };
}

/** Each package needs two later ones, so all are reached from the first. */
function needsOf(index, size) {
  return [index * 2 + 1, index * 2 + 2].filter((other) => other < size).map((other) => `package${other}`);
}

function npmLock(size) {
  const root = { name: 'shop', dependencies: { package0: '1.0.0' } };
  const packages = filesOf(size, (index) => [
    `node_modules/package${index}`,
    { version: '1.0.0', dependencies: Object.fromEntries(needsOf(index, size).map((name) => [name, '1.0.0'])) },
  ]);
  return {
    'package.json': JSON.stringify(root),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': root, ...packages } }),
  };
}

function pnpmLock(size) {
  const snapshot = (index) =>
    `  package${index}@1.0.0:\n    dependencies: {${needsOf(index, size).map((name) => `${name}: 1.0.0`)}}`;
  return {
    'package.json': JSON.stringify({ name: 'shop', dependencies: { package0: '1.0.0' } }),
    'pnpm-lock.yaml': [
      "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n      package0: {specifier: 1.0.0, version: 1.0.0}",
      `packages:\n${lines(size, (index) => `  package${index}@1.0.0:\n    resolution: {integrity: sha512-AA==}`)}`,
      `snapshots:\n${lines(size, snapshot)}`,
    ].join('\n'),
  };
}

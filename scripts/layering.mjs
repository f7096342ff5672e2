// Checks that imports follow the architecture. usage: node scripts/layering.mjs [folder]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join, posix } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

const LAYERS = [
  'contracts',
  'languages',
  'graph',
  'adapters',
  'services',
  'cli',
  'client',
  'web/app',
  'web/api',
  'web/features',
  'web/ui',
];
const IO_MODULE = /^node:(fs|child_process|net|https?2?|tls|dgram|dns|os|sqlite|worker_threads|process)(\/|$)/;
/** The parser, the stores and ranking must decode text and stem words alike, so both are part of the contract. */
const CONTRACT_LIBRARIES = ['zod', 'stemmer', '@exodus/bytes/encoding-lite.js'];
const TEST_CODE = /\.test\.ts$|\/testing\//;

/**
 * `from` is the importing file. `to` is `/` and a path for a file of this project, else the name of a module.
 * Imports of types count: they tie layers together just as well.
 */
const RULES = [
  {
    name: 'contracts-stand-alone',
    breaks: (from, to) =>
      from.startsWith('contracts/') && !CONTRACT_LIBRARIES.includes(to) && !to.startsWith('/contracts/'),
    fix: 'Contracts import only zod, the stemmer and the decoder. Move the shared definition into contracts/, or this code out of it.',
  },
  {
    name: 'only-contracts-below',
    breaks: (from, to) =>
      /^(languages|graph|adapters|client)\//.test(from) &&
      leaves(to, ['contracts', from.split('/')[0], ...(from.startsWith('graph/') ? ['languages'] : [])]),
    fix: 'Move what both sides need into contracts/, or let a service bring the two together.',
  },
  {
    name: 'no-io-in-the-core',
    breaks: (from, to) => /^(languages|graph)\//.test(from) && !/grammar/.test(from) && IO_MODULE.test(to),
    fix: 'Take the data as an argument, and let a service read it. Only loading a grammar may touch the disk.',
  },
  {
    name: 'services-stay-apart',
    breaks: (from, to) =>
      from.startsWith('services/') && to.startsWith('/services/') && from.split('/')[1] !== to.split('/')[2],
    fix: 'Send a request over the Bus, or move the shared code into graph/ or contracts/.',
  },
  {
    name: 'services-see-interfaces',
    breaks: (from, to) =>
      from.startsWith('services/') &&
      leaves(to, ['contracts', 'graph', 'languages', 'services']) &&
      !(from.startsWith('services/ingest/') && to.startsWith('/adapters/git/')),
    fix: 'Take a Store or a Bus as an argument, and do the wiring in cli/.',
  },
  {
    name: 'the-viewer-asks-the-api',
    breaks: (from, to) => from.startsWith('web/') && leaves(to, ['contracts', 'client', 'web']),
    fix: 'Add what the screen needs to an operation, and ask for it through the client.',
  },
  {
    name: 'only-the-gateway-knows-mcp',
    breaks: (from, to) => !from.startsWith('services/mcp-gateway/') && to.startsWith('@modelcontextprotocol/'),
    fix: 'Define an operation in contracts/operations/. The gateway makes a tool of it.',
  },
  {
    name: 'no-test-code-in-source',
    breaks: (_from, to) => to.startsWith('/') && TEST_CODE.test(to),
    fix: 'Move the helper out of testing/ if the product needs it.',
  },
];

const root = process.argv[2] ?? join(import.meta.dirname, '..');
for (const from of sourceFiles()) {
  for (const { specifier, line } of importsOf(from)) {
    const to = targetOf(from, specifier);
    for (const { name, fix } of RULES.filter((rule) => rule.breaks(from, to))) {
      console.error(`${from}:${line}: ${name}: may not import ${specifier}. ${fix}`);
      process.exitCode = 1;
    }
  }
}

function leaves(to, folders) {
  return to.startsWith('/') && !folders.includes(to.split('/')[1]);
}

function targetOf(from, specifier) {
  if (specifier.startsWith('.')) return posix.join('/', from, '..', specifier);
  return builtinModules.includes(specifier) ? `node:${specifier}` : specifier;
}

function sourceFiles() {
  return LAYERS.filter((layer) => existsSync(join(root, layer)))
    .flatMap((layer) => readdirSync(join(root, layer), { recursive: true }).map((name) => `${layer}/${name}`))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.tsx?$/.test(path) && !TEST_CODE.test(path))
    .sort();
}

function importsOf(path) {
  const text = readFileSync(join(root, path), 'utf8');
  const imports = [];
  const note = ({ source }) => {
    if (typeof source?.value !== 'string') return;
    imports.push({ specifier: source.value, line: text.slice(0, source.start).split('\n').length });
  };
  const kinds = [
    'ImportDeclaration',
    'ImportExpression',
    'TSImportType',
    'ExportNamedDeclaration',
    'ExportAllDeclaration',
  ];
  new Visitor(Object.fromEntries(kinds.map((kind) => [kind, note]))).visit(parseSync(path, text).program);
  return imports;
}

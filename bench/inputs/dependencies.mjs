import { join } from 'node:path';
import { advisory, folderWith, zipOf } from '../test-helpers.mjs';

const ADVISORIES = 20_000;
const PACKAGES = 1000;
/** One locked package in so many has an advisory. */
const AFFECTED_ONE_IN = 20;

let variables;

export function dependencyInputs({ cliWith, write, git }) {
  const names = Array.from({ length: PACKAGES }, (_, n) => `bench-${n}`);
  const needs = { dependencies: Object.fromEntries(names.map((name) => [name, '1'])) };
  const packages = Object.fromEntries(names.map((name) => [`node_modules/${name}`, { version: '1.0.0' }]));
  const files = {
    'stock/package.json': JSON.stringify(needs),
    'stock/package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': needs, ...packages } }, null, 2),
    'stock/index.js': "import 'bench-0';\n",
  };
  let isReady = false;
  const audited = (input, says) => ({
    async input() {
      if (!isReady) await prepare();
      isReady = true;
      return input;
    },
    says,
    after() {
      isReady = false;
      git('clean', '-fdq', 'stock');
    },
  });
  async function prepare() {
    write(files);
    await cliWith(generatedDump())('audit', '--fail-on', 'none');
  }
  return {
    start_dep_audit: { ...audited({}), needs: 'dump', cliInput: { fail_on: 'none' } },
    get_dep_audit: audited({ fail_on: 'none' }, /\d+ findings in/),
    list_dep_findings: audited({}, /Imported by stock/),
    export_sbom: audited({}, /pkg:npm\/bench-0/),
  };
}

/** The variables that name a dump of made-up advisories. */
export function generatedDump() {
  return (variables ??= writeDump());
}

function writeDump() {
  const notice = { part: { database_specific: { informational: 'unmaintained' } } };
  const records = Array.from({ length: ADVISORIES }, (_, n) =>
    advisory(`BENCH-${n}`, 'npm', `bench-${n * AFFECTED_ONE_IN}`, [{ introduced: '0' }, { fixed: '1.0.1' }], notice),
  );
  return { CODEATLAS_OSV_DUMP: join(folderWith({ 'all.zip': zipOf(records) }, 'dump'), 'all.zip') };
}

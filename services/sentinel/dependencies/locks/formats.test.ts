import fc from 'fast-check';
import { stringify as toml } from 'smol-toml';
import { expect, test } from 'vitest';
import { stringify as yaml } from 'yaml';
import { inventoryWith } from '../testing/inventory.ts';
import { labelOf } from './resolve.ts';

const NAMES = { npm: ['a', '@s/a', 'b.js', 'c_d', '7zip', 'constructor'], other: ['a', 'a-b', 'c2', 'd', 'e-f', 'g'] };
const version = fc.tuple(fc.nat(12), fc.nat(12), fc.nat(3)).map((parts) => parts.join('.'));

/** A graph without cycles. Each package is needed by the project or by an earlier one, and never two of one name. */
function graphs(names, hasNamesakes) {
  const node = fc.record({
    name: fc.constantFrom(...names),
    version,
    role: fc.constantFrom('production', 'development', undefined),
    parents: fc.array(fc.nat(9), { maxLength: 2 }),
  });
  const selector = (each) => (hasNamesakes ? labelOf(each) : each.name);
  return fc.uniqueArray(node, { selector, minLength: 1, maxLength: 6 }).map((drawn) => {
    const nodes = [];
    for (const { role, parents, ...rest } of drawn) {
      const isFree = (list) => list.every(({ name }) => name !== rest.name);
      const each = { ...rest, needs: [], role: isFree(nodes.filter((other) => other.role)) ? role : undefined };
      if (nodes.length === 0) each.role ??= 'production';
      const holders = nodes.filter(
        (other, at) => parents.some((p) => p % nodes.length === at) && isFree([other, ...other.needs]),
      );
      if (!each.role && holders.length === 0) continue;
      for (const holder of holders) holder.needs.push(each);
      nodes.push(Object.assign(each, { dev: each.role !== 'production' && holders.every(({ dev }) => dev) }));
    }
    const withRole = (role) => nodes.filter((each) => each.role === role);
    return { nodes, production: withRole('production'), development: withRole('development') };
  });
}

const table = (nodes, valueOf, keyOf = ({ name }) => name) =>
  Object.fromEntries(nodes.map((each) => [keyOf(each), valueOf(each)]));
const sections = ({ production, development }, valueOf) => ({
  dependencies: table(production, valueOf),
  devDependencies: table(development, valueOf),
});
const exact = (each) => each.version;
const caret = (each) => `^${each.version}`;
const tarball = ({ name, version }) => `https://registry.npmjs.org/${name}/-/x-${version}.tgz`;
const packageJson = (graph) => ({ 'package.json': { name: 'own', ...sections(graph, caret) } });
const pyproject = ({ production, development }) => ({
  'pyproject.toml': toml({
    project: {
      name: 'own',
      dependencies: production.map(({ name }) => `${name.toUpperCase().replace('-', '_')}[x]>=0`),
    },
    'dependency-groups': { dev: development.map(({ name }) => name) },
  }),
});
const roots = ({ production, development }) => [...production, ...development];

function pnpm(graph, lockfileVersion, keyOf, peer) {
  const reference = (each) => each.version + peer;
  const packages = table(
    graph.nodes,
    ({ needs }) => ({ dependencies: table(needs, reference) }),
    (each) => keyOf(each) + peer,
  );
  const importer = sections(
    graph,
    lockfileVersion === 5.4 ? reference : (each) => ({ specifier: '*', version: reference(each) }),
  );
  const described = table(graph.nodes, () => ({ resolution: { integrity: 'sha512-AA==' } }), keyOf);
  const body =
    lockfileVersion === '9.0'
      ? { importers: { '.': importer }, packages: described, snapshots: packages }
      : { ...importer, packages };
  return { ...packageJson(graph), 'pnpm-lock.yaml': yaml({ lockfileVersion, ...body }) };
}

const WRITERS = {
  'npm 1'(graph) {
    const nested = (each) => ({
      version: each.version,
      dev: each.dev,
      requires: table(each.needs, caret),
      dependencies: table(each.needs, nested),
    });
    return {
      ...packageJson(graph),
      'npm-shrinkwrap.json': { lockfileVersion: 1, dependencies: table(roots(graph), nested) },
    };
  },
  'npm 3'(graph) {
    const placed = (prefix, nodes) =>
      nodes.flatMap((each) => [
        [
          `${prefix}node_modules/${each.name}`,
          { version: each.version, resolved: tarball(each), dev: each.dev, dependencies: table(each.needs, caret) },
        ],
        ...placed(`${prefix}node_modules/${each.name}/`, each.needs),
      ]);
    const packages = Object.fromEntries([['', sections(graph, caret)], ...placed('', roots(graph))]);
    return { ...packageJson(graph), 'package-lock.json': { lockfileVersion: 3, packages } };
  },
  'pnpm 5': (graph) => pnpm(graph, 5.4, ({ name, version }) => `/${name}/${version}`, '_@p+q@1.0.0'),
  'pnpm 6': (graph) => pnpm(graph, '6.0', (each) => `/${labelOf(each)}`, '(@p/q@1.0.0)'),
  'pnpm 9': (graph) => pnpm(graph, '9.0', labelOf, '(p@1.0.0(q@2.0.0))'),
  'yarn 1'(graph) {
    const block = (each) =>
      `"${each.name}@${caret(each)}", "${each.name}@>= ${each.version} || x":\n  version "${each.version}"\n  resolved "${tarball(each)}#1"\n` +
      `  dependencies:\n${each.needs.map((other) => `    "${other.name}" "${caret(other)}"\n`).join('')}`;
    return { ...packageJson(graph), 'yarn.lock': `# yarn lockfile v1\n\n${graph.nodes.map(block).join('\n')}` };
  },
  'yarn Berry'(graph) {
    const ranges = (nodes) => table(nodes, (each) => `npm:${caret(each)}`);
    const entry = (each) => ({
      version: each.version,
      resolution: `${each.name}@npm:${each.version}`,
      dependencies: ranges(each.needs),
    });
    const own = { version: '0.0.0-use.local', resolution: 'own@workspace:.', dependencies: ranges(roots(graph)) };
    const entries = table(graph.nodes, entry, (each) => `${each.name}@npm:${caret(each)}`);
    return {
      ...packageJson(graph),
      'yarn.lock': yaml({ __metadata: { version: 8 }, ...entries, 'own@workspace:.': own }),
    };
  },
  cargo(graph) {
    const references = (nodes) => nodes.map(({ name, version }) => `${name} ${version}`);
    const source = 'registry+https://github.com/rust-lang/crates.io-index';
    const crates = graph.nodes.map(({ name, version, needs }) => ({
      name,
      version,
      source,
      dependencies: references(needs),
    }));
    const own = { name: 'own', version: '0.1.0', dependencies: references(roots(graph)) };
    const { dependencies, devDependencies } = sections(graph, exact);
    return {
      'Cargo.lock': toml({ version: 4, package: [...crates, own] }),
      'Cargo.toml': toml({ package: { name: 'own' }, dependencies, 'dev-dependencies': devDependencies }),
    };
  },
  uv(graph) {
    const references = (nodes) => nodes.map(({ name, version }) => ({ name, version }));
    const source = { registry: 'https://pypi.org/simple' };
    const packages = graph.nodes.map(({ name, version, needs }) => ({
      name,
      version,
      source,
      dependencies: references(needs),
    }));
    const own = {
      name: 'own',
      source: { editable: '.' },
      dependencies: references(graph.production),
      'dev-dependencies': { dev: references(graph.development) },
    };
    return { ...pyproject(graph), 'uv.lock': toml({ version: 1, package: [...packages, own] }) };
  },
};
const BY_NAME = {
  poetry(graph) {
    const packages = graph.nodes.map(({ name, version, needs }) => ({
      name: name.toUpperCase(),
      version,
      dependencies: table(needs, caret),
    }));
    return { ...pyproject(graph), 'poetry.lock': toml({ package: packages, metadata: { 'lock-version': '2.0' } }) };
  },
  pdm(graph) {
    const packages = graph.nodes.map(({ name, version, needs }) => ({
      name,
      version,
      dependencies: needs.map((each) => `${each.name}>=0; os_name == "nt"`),
    }));
    return { ...pyproject(graph), 'pdm.lock': toml({ metadata: { lock_version: '4.5.0' }, package: packages }) };
  },
  requirements({ nodes }) {
    const via = (each) => [
      ...(each.role ? ['-r requirements.in'] : []),
      ...nodes.filter(({ needs }) => needs.includes(each)).map(({ name }) => name),
    ];
    const statement = (each) =>
      `${each.name}[x]==${each.version} ; python_version == "3.9" \\\n    --hash=sha256:00\n    # via${via(each)
        .map((name, _, all) => (all.length > 1 ? `\n    #   ${name}` : ` ${name}`))
        .join('')}\n`;
    return { 'requirements.txt': nodes.map(statement).join('') };
  },
  pylock(graph) {
    const packages = graph.nodes.map(({ name, version, needs }) => ({
      name,
      version,
      dependencies: needs.map((each) => ({ name: each.name })),
    }));
    return { ...pyproject(graph), 'pylock.dev.toml': toml({ 'lock-version': '1.0', packages }) };
  },
  pipenv(graph) {
    const category = (dev) =>
      table(
        graph.nodes.filter((each) => each.dev === dev),
        (each) => ({ version: `==${each.version}` }),
      );
    const { dependencies, devDependencies } = sections(graph, () => '*');
    return {
      Pipfile: toml({ packages: dependencies, 'dev-packages': devDependencies }),
      'Pipfile.lock': { default: category(false), develop: category(true) },
    };
  },
  go({ nodes: [first, ...rest] }) {
    const line = (each) => `${each.name} ${each.version}${each.role ? '' : ' // indirect'}`;
    return {
      'go.mod': `module own\n\ngo 1.22\nrequire ${line(first)}\nrequire (\n${rest.map((each) => `\t${line(each)}\n`).join('')})\n`,
    };
  },
};
const SILENT = { requirements: ['dev'], pylock: ['dev'], pipenv: ['needs'], go: ['dev', 'needs'] };

test.each(Object.keys({ ...WRITERS, ...BY_NAME }))('any graph that is written as %s is read back', async (format) => {
  const said = (row) => JSON.stringify(row, (key, value) => (SILENT[format]?.includes(key) ? undefined : value));
  const names = /npm|yarn/.test(format) ? NAMES.npm : NAMES.other;
  const property = fc.asyncProperty(graphs(names, format in WRITERS), async (graph) => {
    const { lockfiles, gaps } = await inventoryWith((WRITERS[format] ?? BY_NAME[format])(graph));
    expect(gaps).toEqual([]);
    const packages = lockfiles[0].packages.filter(({ name }) => name !== 'stdlib');
    expect(packages.filter(({ line, origin }) => !line || origin.kind !== 'registry' || origin.url)).toEqual([]);
    const read = packages.map((each) => ({
      label: labelOf(each),
      direct: each.relation === 'direct',
      dev: each.isDevelopment,
      needs: each.needs.map((at) => labelOf(packages[at])).sort(),
    }));
    const written = graph.nodes.map((each) => ({
      label: labelOf(each),
      direct: !!each.role,
      dev: each.dev,
      needs: each.needs.map(labelOf).sort(),
    }));
    expect(read.map(said).sort()).toEqual(written.map(said).sort());
  });
  await fc.assert(property, { seed: 10, numRuns: 25 });
});

// `npm run demo -- [folder] [--remote URL]`: makes the demo organisation's repositories, and has them indexed.
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { makeRepositories } from './repositories.mjs';

const BIN = join(import.meta.dirname, '../dist/codeatlas.cjs');
const INCIDENT = join(import.meta.dirname, 'incident.txt');

try {
  const { values, positionals } = parseArgs({ options: { remote: { type: 'string' } }, allowPositionals: true });
  const [given, surplus] = positionals;
  if (surplus) throw new Error('Give one folder at most.');
  const folder = given ? resolve(process.env.INIT_CWD ?? '.', given) : join(import.meta.dirname, '../.demo');
  // A platform that is merely configured may be the whole company's, so only the flag adds the demo to one.
  const settings = { CODEATLAS_HOME: join(folder, '.codeatlas'), CODEATLAS_REMOTE: values.remote ?? 'off' };

  function codeatlas(...words) {
    const options = { env: { ...process.env, ...settings }, stdio: ['ignore', 'pipe', 'inherit'], encoding: 'utf8' };
    const { status, stdout } = spawnSync(process.execPath, [BIN, ...words], options);
    process.stdout.write(stdout);
    if (status !== 0) throw new Error(`codeatlas ${words[0]} failed.`);
  }

  for (const root of Object.values(makeRepositories(folder))) {
    if (values.remote) codeatlas('add', root, '--wait');
    else codeatlas('index', root);
  }
  const checkout = ['storefront', 'orders', 'payments'];
  codeatlas('project', 'save', 'checkout', ...checkout);
  console.log(suggestions(folder, settings));
} catch (error) {
  console.error(`demo: ${error.message}`);
  process.exitCode = 1;
}

function suggestions(folder, settings) {
  const variables = Object.entries(settings).map(([name, value]) => `${name}=${quoted(value)}`);
  return `
Larder, a grocery shop in seven repositories, is ready. Try:

  export ${variables.join(' ')}
  alias codeatlas=${quoted(`node "${BIN}"`)}
  cd ${quoted(join(folder, 'commons'))}

  codeatlas walk storefront orders             # how two services talk
  codeatlas bootstrap payments                 # what it takes to call one
  codeatlas consumers 'POST /v1/charges'       # who calls an endpoint
  codeatlas consumers table:orders             # who reads a table
  codeatlas api --repo orders                  # routes, against the OpenAPI file
  codeatlas deprecations                       # what is on its way out, and who still uses it
  codeatlas incident - < ${quoted(INCIDENT)}

Then change or rename addVat in src/money.ts, and ask which teams break:

  codeatlas impact`;
}

function quoted(text) {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

// `npm start -- <folder>`: sets the checkout up, indexes the folder, and shows what to do next.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const userFolder = process.env.INIT_CWD ?? process.cwd();
const checkout = join(import.meta.dirname, '..');

await import('./setup.mjs');

// With its output piped, the command leaves out its own hint, which assumes that it is installed.
const { status, stdout } = spawnSync(
  process.execPath,
  [join(checkout, 'dist/codeatlas.cjs'), 'index', ...process.argv.slice(2)],
  {
    cwd: userFolder,
    stdio: ['inherit', 'pipe', 'inherit'],
  },
);
process.stdout.write(stdout);
process.exitCode = status ?? 1;

if (status === 0) {
  const steps = JSON.parse(readFileSync(join(checkout, 'cli/next-steps.json'), 'utf8'));
  const heading = `\nNext, run \`npm link\` in ${checkout} to get the codeatlas command. Then, in the indexed folder:`;
  console.log([heading, ...steps].join('\n  '));
}

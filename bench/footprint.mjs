// What a running server holds. It reads /proc, so it works on Linux alone.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MEBIBYTE = 2 ** 20;

export function footprintOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const files = readdirSync(`/proc/${pid}/fd`);
  const details = files.map((file) => unlessGone(() => readFileSync(`/proc/${pid}/fdinfo/${file}`, 'utf8'), ''));
  return {
    MiB: Number(/VmRSS:\s*(\d+)/.exec(status)[1]) / 1024,
    files: String(files.length),
    watches: String(details.join('').split('inotify wd:').length - 1),
  };
}

export function mebibytesIn(folder) {
  const sizeOf = (path) => unlessGone(() => statSync(join(folder, path)).size, 0);
  return readdirSync(folder, { recursive: true }).reduce((sum, path) => sum + sizeOf(path), 0) / MEBIBYTE;
}

/** The processes that were given this home, whoever their parent is by now. */
export function processesUsing(home) {
  const variablesOf = (pid) => unlessGone(() => readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0'), []);
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && variablesOf(pid).includes(`CODEATLAS_HOME=${home}`));
}

function unlessGone(read, instead) {
  try {
    return read();
  } catch {
    return instead;
  }
}

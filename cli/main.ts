#!/usr/bin/env node
// Starts the bundled program. Compiling it would be nearly half of a short command's time, so V8's compiled code is
// kept for each command after its first run. Node's own compile cache is missing in Node 20.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { replaceFile } from '../adapters/files/replace.ts';
import { ifPossible } from './if-possible.ts';
import { USER_FOLDERS } from './user-folders.ts';

/** V8 takes any code that was compiled from a source of the same length, so the name must tell builds apart. */
declare const CODEATLAS_PROGRAM_HASH: string;

const DAY_MILLISECONDS = 86_400_000;
const CHECKSUM_BYTES = 4;
const SERVER_START_MILLISECONDS = 3000;
const CACHE_FOLDER = join(USER_FOLDERS.cache, 'compiled');
const BUILD = `${CODEATLAS_PROGRAM_HASH}-${process.version}-${process.arch}`;

// A script or an agent that names no command wants the help, and not a server that never returns.
const opensViewer = process.argv.length === 2 && process.stdin.isTTY && process.stdout.isTTY;
const commandLine = opensViewer ? ['ui', '--open'] : process.argv.slice(2);
const command = commandLine.slice(0, commandLine[0] === 'serve' ? 2 : 1).join('-');
const cachePath = join(CACHE_FOLDER, `${BUILD}-${encodeURIComponent(command)}`);
const isServer = ['serve', 'ui'].includes(commandLine[commandLine[0] === 'help' ? 1 : 0]!);
const usesCache = !process.env.NODE_DISABLE_COMPILE_CACHE;

const filename = fileURLToPath(new URL(isServer ? 'server-program.cjs' : 'program.cjs', import.meta.url));
const cachedData = usesCache ? ifPossible(readCompiledCode) : undefined;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
if (usesCache && (!cachedData || script.cachedDataRejected)) {
  const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
  const tag = cachedDataVersionTag();
  // By then the code holds the functions that this command really calls. Under changed V8 flags it would be rejected.
  const save = (): unknown => cachedDataVersionTag() === tag && ifPossible(saveCompiledCode);
  // A server may never end in order.
  if (isServer) setTimeout(save, SERVER_START_MILLISECONDS).unref();
  else process.once('exit', (status) => status === 0 && save());
}

const program = { exports: {} as typeof import('./program.ts') };
script.runInThisContext()(createRequire(filename), program, filename);
void program.exports.run(commandLine);

/** V8 checks nothing but its header, and damaged code crashes the process. */
function readCompiledCode(): Buffer | undefined {
  const bytes = readFileSync(cachePath);
  const code = bytes.subarray(0, -CHECKSUM_BYTES);
  return crc32(code) === bytes.readUInt32BE(code.length) ? code : undefined;
}

function saveCompiledCode(): void {
  mkdirSync(CACHE_FOLDER, { recursive: true, mode: 0o700 });
  const code = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(code));
  replaceFile(cachePath, Buffer.concat([code, checksum]), { flush: false });

  for (const name of readdirSync(CACHE_FOLDER)) {
    const path = join(CACHE_FOLDER, name);
    if (!name.startsWith(BUILD) && Date.now() - statSync(path).mtimeMs > DAY_MILLISECONDS) rmSync(path);
  }
}

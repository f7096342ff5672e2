import { spawnSync } from 'node:child_process';
import { THRIFTY_FLAGS } from './thrifty-flags.mjs';

const prettier = ['node_modules/prettier/bin/prettier.cjs', '--check', '--log-level', 'warn', '.'];
process.exitCode = spawnSync(process.execPath, [...THRIFTY_FLAGS, ...prettier], { stdio: 'inherit' }).status ?? 1;

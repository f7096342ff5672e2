#!/usr/bin/env node
import module from 'node:module';

// The cache covers only what is loaded after this line. Node 20 has none.
module.enableCompileCache?.();

const { run } = await import('./program.ts');
await run(process.argv.slice(2));

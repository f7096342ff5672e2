import { defineConfig } from 'vitest/config';
import { buildConstants } from './scripts/constants.mjs';

export default defineConfig({ define: buildConstants(), test: { testTimeout: 60_000, hookTimeout: 60_000 } });

// Runs before each file of a process that several share. Libraries stay loaded, which is where the time goes.
import { vi } from 'vitest';

// Test helpers register their clean-up as they load.
vi.resetModules();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
vi.restoreAllMocks();
vi.useRealTimers();

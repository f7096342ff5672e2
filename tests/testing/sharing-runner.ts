import { TestRunner, vi } from 'vitest';
import { ParserPool } from '../../services/parser/pool.ts';

// Starting a parser process costs more than most tests take, so every deployment here sends its files to one pool.
const pool = new ParserPool({});
ParserPool.prototype.parse = pool.parse.bind(pool);

/** Runs test files one after another in one process. The product stays loaded and warm, as it does in a server. */
export default class SharingRunner extends TestRunner {
  importFile(path, source) {
    if (source === 'collect') {
      // Test helpers register their clean-up as they load, so each file gets its own.
      const modules = this.moduleRunner.evaluatedModules;
      for (const module of modules.idToModuleMap.values()) {
        if (/\/testing\/(?!sharing-runner)/.test(module.id)) modules.invalidateModule(module);
      }
      vi.unstubAllEnvs();
      vi.unstubAllGlobals();
      vi.restoreAllMocks();
      vi.useRealTimers();
    }
    return super.importFile(path, source);
  }
}

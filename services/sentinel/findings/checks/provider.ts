import { CodeatlasError } from '../../../../contracts/errors.ts';
import { WITHHELD_CAUSE } from '../../../../graph/access/records.ts';
import type { Check, Observation } from './check.ts';

/** Without `probe` it goes by how the last call ended, and costs nothing. */
export function providerCheck(probe: boolean): Check {
  return {
    name: 'provider',
    reads: 'name',
    async run({ context: { call, repository, sight } }) {
      const providers = await call.bus.request('summarizer.health', { repository, probe }).catch((error: unknown) => {
        if (error instanceof CodeatlasError && error.code === 'unavailable') return undefined;
        throw error;
      });
      if (!providers) return { notChecked: 'the summarizer does not answer' };
      if (providers.length === 0) return { found: [], note: 'none is configured for this repository' };
      const untried: string[] = providers.filter(({ state }) => state === 'unknown').map(({ provider }) => provider);
      const note = `nothing is known of the ${untried.join(' or the ')}; --probe makes one small call`;
      if (untried.length === providers.length) return { notChecked: note };
      const found = providers
        .filter(({ state }) => state === 'failing')
        .map(({ provider, cause }): Observation => ({
          key: provider,
          severity: 'high',
          message: `The configured ${provider} fails: ${sight.key ? WITHHELD_CAUSE : cause}`,
        }));
      return { found, gap: untried.length > 0 ? note : undefined, wouldSee: ({ key }) => !untried.includes(key) };
    },
  };
}

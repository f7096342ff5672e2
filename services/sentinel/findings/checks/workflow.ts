import { oneLine } from '../../../../graph/answers/views.ts';
import { maskSecrets } from '../../../../languages/secrets.ts';
import type { Check, Observation } from './check.ts';

/** The CLI has run the commands. No service ever starts one. */
export const WORKFLOW: Check = {
  name: 'workflow',
  reads: 'name',
  async run({ context }) {
    const { workflows = [] } = context.call.session;
    if (workflows.length === 0) return { notChecked: 'no command was given with --run' };
    const results = new Map(workflows.map(({ command, failure }) => [maskSecrets(command, 'command.sh'), failure]));
    const found = [...results].flatMap(([key, failure]): Observation[] =>
      failure ? [{ key, severity: 'critical', message: `The command \`${oneLine(key)}\` ${failure}.` }] : [],
    );
    return { found, wouldSee: ({ key }) => results.has(key) };
  },
};

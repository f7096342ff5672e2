import { counted } from '../../../../contracts/operations/answer.ts';
import { violationsOf } from '../../../../graph/rules/violations.ts';
import type { Check, Observation } from './check.ts';

export const RULE: Check = {
  name: 'rule',
  reads: 'syntax',
  async run({ context, files }) {
    const paths = files.length === context.tree.files.length ? undefined : files.map(({ path }) => path);
    const { violations, checked, unchecked, doubts } = await violationsOf(context, { paths });
    const gaps = unchecked.map(({ rule, reason }) => (rule ? `${rule}: ${reason}` : reason)).join('; ');
    if (checked.length === 0)
      return gaps ? { notChecked: gaps } : { found: [], note: 'codeatlas.yaml has none with a predicate' };
    const found = violations.map(({ rule, priority, path, line, subject, message }): Observation => ({
      path,
      line,
      key: `${rule} ${subject}`,
      severity: priority,
      message: `It breaks the rule ${rule}: ${path} ${message.replace(/\.$/, '')}.`,
    }));
    const [doubt] = doubts;
    const more = new Set(doubts.map(({ path }) => path)).size - 1;
    const blind = doubt && `${doubt.path}: ${doubt.reason}${more > 0 ? `, and ${counted(more, 'more file')}` : ''}`;
    return {
      found,
      gap: [gaps, blind].filter(Boolean).join('; '),
      wouldSee({ key, path }) {
        const [id] = key.split(' ', 1);
        const isUnchecked = unchecked.some(({ rule }) => rule === undefined || rule === id);
        return !isUnchecked && !doubts.some((each) => each.rule === id && each.path === path);
      },
    };
  },
};

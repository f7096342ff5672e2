import * as z from 'zod';
import { groupBy } from '../../group-by.ts';
import { PRIORITIES } from '../../rules.ts';
import { section } from '../answer.ts';

const MOST_LISTED = 5;

/** What a hit shows of the rules that govern its file. */
export const briefRuleFields = {
  /** The most pressing few. `line` is in `codeatlas.yaml`. */
  rules: z
    .array(z.object({ id: z.string(), priority: z.enum(PRIORITIES), text: z.string(), line: z.number() }))
    .optional(),
  rule_count: z.number().optional(),
};

export type BriefRules = z.output<z.ZodObject<typeof briefRuleFields>>;

/** Each rule once, with the ranks of the hits that it governs. */
export function briefRuleLines(hits: readonly BriefRules[], offset: number): string[] {
  const uses = hits.flatMap(({ rules = [] }, index) => rules.map((rule) => ({ ...rule, rank: offset + index + 1 })));
  const groups = [...groupBy(uses, ({ id, text }) => `${id} ${text}`).values()];
  const listed = groups
    .sort((a, b) => PRIORITIES.indexOf(a[0]!.priority) - PRIORITIES.indexOf(b[0]!.priority))
    .slice(0, MOST_LISTED)
    .map((group) => {
      const { id, priority, text } = group[0]!;
      const ranks = group.length === hits.length ? 'all' : group.map(({ rank }) => rank).join(', ');
      return `${id} [${priority}] for ${ranks}: ${text}`;
    });
  const hasMore =
    groups.length > listed.length || hits.some(({ rules = [], rule_count = 0 }) => rule_count > rules.length);
  return section('Rules in codeatlas.yaml', hasMore ? [...listed, 'get_rules gives the rest for a path.'] : listed);
}

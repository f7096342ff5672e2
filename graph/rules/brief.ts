import type { BriefRules } from '../../contracts/operations/rules/brief.ts';
import { isSource } from '../answers/blind-spots.ts';
import { oneLine } from '../answers/views.ts';
import type { Rule } from './rules.ts';

const MOST_RULES = 3;
const LONGEST_TEXT = 120;

/** The most pressing rules for a file, short enough for one entry of a list. */
export function briefRules(rules: readonly Rule[], path: string): BriefRules {
  const governing = rules.filter((rule) => rule.isActive && bearsOn(rule, path));
  if (governing.length === 0) return {};
  return {
    rule_count: governing.length,
    rules: governing
      .slice(0, MOST_RULES)
      .map(({ id, priority, text, line }) => ({ id, priority, text: oneLine(text, LONGEST_TEXT), line })),
  };
}

/** A predicate is about code alone. */
export function bearsOn({ governs, predicates }: Rule, path: string): boolean {
  return (predicates.length === 0 || isSource(path)) && governs(path);
}

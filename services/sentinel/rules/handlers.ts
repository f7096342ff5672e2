import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const RULE_HANDLERS: Handlers = {
  get_rules: async () => inRepository((await import('./get-rules.ts')).answerRules),
  get_pattern_evidence: async () => inRepository((await import('./get-pattern-evidence.ts')).answerPatternEvidence),
  search_structure: async () => inRepository((await import('./search-structure.ts')).answerStructureSearch),
};

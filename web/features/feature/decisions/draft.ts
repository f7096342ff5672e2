import type { ClauseInput, ClauseView, DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import type { CodeView } from '../../../../contracts/operations/intent/shapes.ts';
import type { Input } from '../../../api/operations.ts';

export type CheckKind = NonNullable<ClauseInput['check']>['kind'];

/** Each reads as a sentence between the code that it names. */
export const CHECKS: Record<CheckKind, string> = {
  symbol_exists: 'must exist',
  symbol_absent: 'must not exist',
  required_dependency: 'must use',
  forbidden_dependency: 'must not use',
};

/** A step or a clause, as its fields hold it. */
export interface Line {
  text: string;
  kind: CheckKind | '';
  code: string;
  other: string;
}

export interface Draft {
  title: string;
  behaviour: string;
  rationale: string;
  /** One on each line. */
  governs: string;
  steps: Line[];
  constraints: Line[];
  prohibitions: Line[];
}

export const EMPTY_LINE: Line = { text: '', kind: '', code: '', other: '' };

export function draftOf(decision: DecisionView | undefined): Draft {
  const clauseLine = ({ text, check }: ClauseView): Line => ({
    text,
    kind: check?.kind ?? '',
    code: nameOf(check?.code[0]),
    other: nameOf(check?.code[1]),
  });
  return {
    title: decision?.title ?? '',
    behaviour: decision?.behaviour ?? '',
    rationale: decision?.rationale ?? '',
    governs: decision?.governs.map(nameOf).join('\n') ?? '',
    steps: decision?.steps.map(({ text, symbol }) => ({ ...EMPTY_LINE, text, code: nameOf(symbol) })) ?? [],
    constraints: decision?.constraints.map(clauseLine) ?? [],
    prohibitions: decision?.prohibitions.map(clauseLine) ?? [],
  };
}

export function inputOf(draft: Draft): Input<'propose_decision'> {
  const clause = ({ text, kind, code, other }: Line): ClauseInput => {
    if (!kind) return { text };
    return { text, check: isDependency(kind) ? { kind, from: code, to: other } : { kind, symbol: code } };
  };
  return {
    title: draft.title,
    behaviour: draft.behaviour,
    rationale: draft.rationale.trim() || undefined,
    governs: draft.governs.split('\n').filter((line) => line.trim()),
    steps: draft.steps.map(({ text, code }) => ({ text, symbol: code.trim() || undefined })),
    constraints: draft.constraints.map(clause),
    prohibitions: draft.prohibitions.map(clause),
  };
}

export function isDependency(kind: Line['kind']): kind is 'required_dependency' | 'forbidden_dependency' {
  return kind.endsWith('_dependency');
}

/** By where it is now. With its slash, a folder is not taken for a symbol of that name. */
export function nameOf(code: CodeView | undefined): string {
  if (!code?.now) return code?.named ?? '';
  return code.now.type === 'Directory' ? `${code.now.id}/` : code.now.id;
}

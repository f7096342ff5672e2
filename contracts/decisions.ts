import type { Pin, Provenance } from './pins.ts';

/** A person closes an approved decision as `implemented`, which stays in force, or as `retired`, which does not. */
export const DECISION_STATUSES = ['proposed', 'approved', 'implemented', 'rejected', 'replaced', 'retired'] as const;
export type DecisionStatus = (typeof DECISION_STATUSES)[number];

export interface Decision {
  id: string;
  /** One that is still to be built has no paths. Decisions without a feature do not exclude each other. */
  feature?: Pin;
  /** Version 1 comes first. Only a proposal gets more, so the last is the one that was approved. */
  versions: DecisionVersion[];
  status: DecisionStatus;
  /** What people did with it, oldest first. */
  events: DecisionEvent[];
}

export interface DecisionVersion {
  title: string;
  /** What the code is meant to do. */
  behaviour: string;
  rationale?: string;
  /** Files, folders and symbols, besides its feature. */
  governs: Pin[];
  /** The intended flow, in order. */
  steps: Step[];
  constraints: Clause[];
  prohibitions: Clause[];
  /** The id of the decision that approving this one puts out of force. */
  replaces?: string;
  author: Provenance;
}

/** `Code` is how it names code: as stored, or as found in a checkout. */
export interface Step<Code = Mention> {
  text: string;
  symbol?: Code;
}

export interface Clause<Code = Mention> {
  text: string;
  /** Without one, only a reader can tell whether it holds. */
  check?: Check<Code>;
}

export type Check<Code = Mention> =
  | { kind: 'symbol_exists' | 'symbol_absent'; symbol: Code }
  /** Each end is a symbol, file, folder or group, and `to` may be an outside package. */
  | { kind: 'required_dependency' | 'forbidden_dependency'; from: Code; to: Code };

/** Code by the name that was written. It has a pin if it existed then. */
export interface Mention {
  name: string;
  pin?: Pin;
}

export interface DecisionEvent {
  status: DecisionStatus;
  by: Provenance;
  reason?: string;
}

export function isInForce({ status }: Pick<Decision, 'status'>): boolean {
  return status === 'approved' || status === 'implemented';
}

declare module './records.ts' {
  interface RecordKinds {
    /** By identity, oldest first. They share a record, so that no race puts two in force for one feature. */
    decisions: { decisions: Decision[] };
  }
}

import type { Origin, StoredCitation } from './origins.ts';

export const FUSION_SECTIONS = ['conflicts', 'duplicates', 'integrations'] as const;
export type FusionSection = (typeof FUSION_SECTIONS)[number];

/** Each kind of fact with its section, in the order of a report. */
export const FACT_KINDS = {
  unserved_call: 'conflicts',
  package_clash: 'conflicts',
  cycle: 'conflicts',
  shared_write: 'conflicts',
  diverged_contract: 'conflicts',
  versions: 'conflicts',
  unpublished_topic: 'conflicts',
  copied_code: 'duplicates',
  copied_contract: 'duplicates',
  same_route: 'duplicates',
  same_table: 'duplicates',
  namesake: 'duplicates',
  endpoint: 'integrations',
  topic: 'integrations',
  table: 'integrations',
  package: 'integrations',
} as const satisfies Record<string, FusionSection>;
export type FactKind = keyof typeof FACT_KINDS;

export interface StoredInsight {
  section: FusionSection;
  text: string;
  /** The ids of the measured facts that it cites. */
  facts: string[];
  citations: StoredCitation[];
}

/** What a model made of the facts. It holds no fact itself, so it can change none. */
export interface StoredReading {
  /** Those of the users that it follows, the oldest first. */
  instructions: string[];
  insights: StoredInsight[];
  /** How many more it gave that cited nothing real, or named what their citations do not hold. */
  withheld: number;
  /** How many facts did not fit into the prompt. */
  unseen: number;
  /** Of all that it could have been shown. */
  digest: string;
  origin: Origin;
  model: string;
  /** ISO 8601. */
  at: string;
}

declare module './records.ts' {
  interface RecordKinds {
    /** By a hash of the repositories and of what the caller sees of each. The last reading is the current one. */
    fusion: { readings: StoredReading[] };
  }
}

import type { Verdict } from './alignment.ts';
import type { Session } from './operation.ts';
import type { Citation, ModelUse } from './operations/reasoning/shapes.ts';
import type { Repository } from './repository.ts';

/** One feature as it is put before a model. */
export interface Dossier {
  name: string;
  /** What is asked of it. */
  statements: string[];
  /** Its functions, the most telling first. Those that do not fit are left out. */
  code: (Citation & { lines: string[] })[];
}

/** A model can object, and do nothing else. */
export interface Objection {
  verdict: Extract<Verdict, 'partial' | 'drift'>;
  statement: string;
  text: string;
  /** The ids of the code that it cites, of which there is at least one. */
  cites: string[];
}

export interface Opinion {
  objections: Objection[];
  /** How many more it made that cited nothing real, or named what their citations do not hold. */
  withheld: number;
  /** How many of the functions it was shown, whole or in part. */
  shown: number;
}

export interface StoredOpinion extends Omit<Opinion, 'objections'> {
  feature: string;
  model: string;
  /** ISO 8601. */
  at: string;
  /** Of the feature's files and of what was asked of it. */
  digest: string;
  /** `hashes` has the `bodyHash` of each of `cites`. */
  objections: (Objection & { hashes: string[] })[];
}

declare module './bus.ts' {
  interface Requests {
    /** One opinion for each dossier, in order, or none at all. */
    'summarizer.review': {
      message: { repository: Repository; session: Session; dossiers: Dossier[] };
      reply: { model: ModelUse; opinions?: Opinion[] };
    };
  }
}

declare module './records.ts' {
  interface RecordKinds {
    /** By `checkout/sight`, since a model's text may repeat anything that it was shown. */
    model_review: { opinions: StoredOpinion[] };
  }
}

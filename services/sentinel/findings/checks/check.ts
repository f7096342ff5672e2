import type { CheckName, Finding } from '../../../../contracts/findings.ts';
import type { Inventory } from './inventory.ts';

export interface Check {
  name: CheckName;
  /** What it needs of a file to vouch for it: all of its syntax, its text, or only its name. */
  reads: 'syntax' | 'text' | 'name';
  /** The files that it is about, if it knows only the languages in which risks are marked. */
  concerns?(path: string, inventory: Inventory): boolean;
  run(inventory: Inventory): Promise<Outcome>;
}

export type Outcome =
  | {
      found: Observation[];
      note?: string;
      /** What it could not vouch for. */
      gap?: string;
      /** Whether it would have seen this earlier finding, were it still there. By default it would. */
      wouldSee?(finding: Finding): boolean;
    }
  | { notChecked: string };

export type Observation = Omit<Finding, 'check' | 'key' | 'fingerprint' | 'likeness'> & { key?: string };

import type { Actor } from './operation.ts';
import type { Generation, Repository } from './repository.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By the repository's identity. */
    finding_register: FindingRegister;
    /** By identity, sight, repository id and branch. */
    finding_scan: ScanRecord;
  }
}

declare module './operation.ts' {
  interface Session {
    /** Only the CLI sets it, for its own process. No input can name a command. */
    workflows?: WorkflowResult[];
  }
}

declare module './bus.ts' {
  interface Requests {
    /** One entry for each provider that this repository may use. Only with `probe` is anything sent to them. */
    'summarizer.health': { message: { repository: Repository; probe: boolean }; reply: ProviderHealth[] };
  }
}

/** The gravest comes first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What each of Sentinel's checks finds. Records and baselines hold these names. */
export const CHECKS = {
  stub: 'A function of the product that was never written',
  'constant-validator': 'A validator that gives the same answer for every input',
  'no-assertion': 'A test that asserts nothing',
  'swallowed-error': 'An error of any kind that is dropped without a word',
  secret: 'A credential in the repository',
  rule: 'A violation of a rule in codeatlas.yaml',
  anchor: 'An anchor that names code or a link that is gone',
  route: 'An HTTP call that no route answers',
  docs: 'A document that names a path, command or tool that is gone',
  ledger: 'A feature that the ledger calls complete against the evidence',
  provider: 'A configured model provider that fails',
  workflow: 'A workflow command that fails',
  crash: 'A check that crashed',
} as const;
export type CheckName = keyof typeof CHECKS;
export const CHECK_NAMES = Object.keys(CHECKS) as [CheckName, ...CheckName[]];

/** What a check sees in one state of the code. */
export interface Finding {
  check: CheckName;
  severity: Severity;
  /** One sentence. It never holds a secret's value. */
  message: string;
  /** Absent when it is about no file, as a failing command is. */
  path?: string;
  line?: number;
  /** The id of the symbol that it is in. */
  symbol?: string;
  /** Tells it from others of its check in the same symbol or file. */
  key: string;
  /** Of the check, the symbol or file, and the key. Lines play no part. */
  fingerprint: string;
  /** Of the check, the key and the code without its name. It recognises a finding after a rename. */
  likeness: string;
}

export interface CheckRun {
  check: CheckName;
  state: 'ran' | 'not_checked' | 'crashed';
  /** Why it did not run, or what it had to work on. */
  note?: string;
  /** What it could not vouch for, though it ran. */
  gap?: string;
}

export const FINDING_STATUSES = [
  'open',
  'acknowledged',
  'fixed_pending_verification',
  'resolved',
  'false_positive',
] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

/** The task of the jobs in which the platform scans. */
export const SCAN_TASK = 'sentinel';

/** All the findings that a repository has ever had, on any branch. Entries are never removed. */
export interface FindingRegister {
  entries: RegisterEntry[];
}

export interface RegisterEntry {
  /** Such as `BUG-x1a2b3c4d5`. It follows from the first fingerprint, so it tells nothing of other findings. */
  reference: string;
  /** Given in order, once a scan of everything has seen it. */
  number?: number;
  /** One for each name that its code has had. */
  fingerprints: string[];
  /** It holds on every branch. */
  judgement?: StatusNote;
}

export interface StatusNote {
  status: FindingStatus;
  by: Actor;
  /** ISO 8601, as all times here. */
  at: string;
  reason?: string;
}

/** What the scans of one branch in one checkout have seen, for callers with one sight. */
export interface ScanRecord {
  repositoryId: string;
  /** The generation of the last scan. */
  generation: Pick<Generation, 'number' | 'indexedAt'>;
  /** A hash of the decisions and the grouping that it went by, where a ledger made them matter. */
  intent?: string;
  scannedAt: string;
  checks: CheckRun[];
  inventory: { files: number; routes: number; commands: number; features: number };
  sightings: Sighting[];
}

export interface Sighting extends Finding {
  reference: string;
  firstSeenAt: string;
  /** What a scan last found of it, and the `indexedAt` of the generation that it scanned. */
  change: { kind: 'new' | 'reopened' | 'resolved'; at: string; generation: string };
  /** Somebody says that it is fixed on this branch. The next scan that can tell replaces this. */
  claim?: StatusNote;
}

/** A command that the CLI ran on the user's word. */
export interface WorkflowResult {
  command: string;
  /** How it ended, unless it passed. */
  failure?: string;
}

export interface ProviderHealth {
  provider: 'model' | 'embedding model';
  /** It is unknown while nothing has been sent to it. */
  state: 'working' | 'failing' | 'unknown';
  cause?: string;
}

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
  /** Why it did not run, or what it left out. */
  note?: string;
}

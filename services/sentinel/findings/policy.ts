import { type Finding, SEVERITIES, type Severity } from '../../../contracts/findings.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { matcherOf } from '../../../graph/globs.ts';
import { mistakeIn, settingsOf } from '../../../graph/repository-settings.ts';

export const DEFAULT_BASELINE = 'codeatlas-baseline.json';

/** What `sentinel` in codeatlas.yaml asks for. */
export interface Policy {
  /** The least severity that fails the gate. */
  failOn: Severity | 'none';
  baseline: string;
  isMuted(finding: Pick<Finding, 'check' | 'path'>): boolean;
  severityOf(finding: Finding): Severity;
  /** Why the defaults hold instead. */
  mistake?: string;
}

export async function policyOf(context: Context): Promise<Policy> {
  const file = await settingsOf(context);
  const {
    fail_on = ['critical'],
    baseline = DEFAULT_BASELINE,
    ignore = [],
    checks = {},
  } = file.settings.sentinel ?? {};
  const isIgnored = matcherOf(ignore);
  return {
    failOn: SEVERITIES.findLast((severity) => fail_on.includes(severity)) ?? 'none',
    baseline: baseline.replace(/^\.?\//, ''),
    isMuted: ({ check, path }) => checks[check] === 'off' || (path !== undefined && isIgnored(path)),
    severityOf: ({ check, severity }) => SEVERITIES.find((each) => each === checks[check]) ?? severity,
    mistake: mistakeIn(file, 'sentinel'),
  };
}

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

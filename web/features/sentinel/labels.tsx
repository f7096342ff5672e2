import type { ReactNode } from 'react';
import type { CheckName, FindingStatus, Severity } from '../../../contracts/findings.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { sentenceOf } from '../../ui/format.tsx';

export const CHECK_LABELS: Record<CheckName, string> = {
  stub: 'Stubs',
  'constant-validator': 'Constant validators',
  'no-assertion': 'Tests without assertions',
  'swallowed-error': 'Swallowed errors',
  secret: 'Secrets',
  rule: 'Rules',
  anchor: 'Anchors',
  route: 'Routes',
  docs: 'Docs',
  ledger: 'Feature ledger',
  provider: 'Model providers',
  workflow: 'Workflow commands',
  crash: 'Crashed checks',
};

export const STATUS_LABELS: Record<FindingStatus, string> = {
  open: 'Open',
  acknowledged: 'Acknowledged',
  fixed_pending_verification: 'Fixed, to verify',
  resolved: 'Resolved',
  false_positive: 'False positive',
};

export const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'danger',
  high: 'warning',
  medium: 'accent',
  low: 'neutral',
};

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <Badge tone={SEVERITY_TONES[severity]}>{sentenceOf(severity)}</Badge>;
}

export function optionsOf<Value extends string>(labels: Record<Value, string>): { value: Value; label: string }[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

import { exportFindings, listFindings, setFindingStatus } from './findings.ts';
import { getSentinelReport, runSentinel } from './report.ts';

export const FINDING_OPERATIONS = [
  runSentinel,
  getSentinelReport,
  listFindings,
  setFindingStatus,
  exportFindings,
] as const;

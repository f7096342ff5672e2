import type { Handlers } from '../../../graph/answers/call.ts';

export const FINDING_HANDLERS: Handlers = {
  run_sentinel: async () => (await import('./answers.ts')).answerScan,
  get_sentinel_report: async () => (await import('./answers.ts')).answerReport,
  list_findings: async () => (await import('./answers.ts')).answerList,
  set_finding_status: async () => (await import('./answers.ts')).answerStatus,
  export_findings: async () => (await import('./answers.ts')).answerExport,
};

import { CHECK_NAMES, CHECKS } from '../../../contracts/findings.ts';
import { type Header, headerLine } from '../../../contracts/operations/answer.ts';
import type { ExportFormat } from '../../../contracts/operations/findings/findings.ts';
import { type FindingView, placeLabel, summaryLines } from '../../../contracts/operations/findings/shapes.ts';
import { baselineText } from './baseline.ts';
import { sarifLocation, sarifLog, sarifMessage, SARIF_LEVELS } from './sarif.ts';
import type { Report } from './views.ts';

export const EXPORTERS: Record<ExportFormat, (repository: Header, report: Report) => string> = {
  json: (repository, { summary, entries }) =>
    JSON.stringify({ repository, ...summary, findings: entries.map(({ view }) => view) }, null, 2),
  markdown,
  sarif: (repository, report) => JSON.stringify(sarif(repository, report), null, 2),
  baseline: (_, { entries }) => baselineText(entries.map(({ sighting }) => sighting)),
};

function markdown(repository: Header, { summary, entries }: Report): string {
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const heads = ['Id', 'Severity', 'Status', 'Check', 'Place', 'Finding'];
  const rows = entries.map(({ view }) => {
    const reason = view.set?.reason ? ` (${view.set.reason})` : '';
    return row([view.id, view.severity, view.status, view.check, placeLabel(view), view.message + reason].map(escaped));
  });
  return [
    '# Sentinel findings\n',
    ...[headerLine(repository), ...summaryLines(summary)].map((line) => `- ${escaped(line)}`),
    '',
    ...(rows.length > 0 ? [row(heads), row(heads.map(() => '---')), ...rows] : ['No finding.']),
  ].join('\n');
}

/** Names and reasons stay text: no markup, link or further cell can come of them. */
function escaped(text: string): string {
  return text.replace(/[\\`*[\]<>|&~]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&').replace(/\p{Cc}+/gu, ' ');
}

function sarif(repository: Header, { summary, entries }: Report): object {
  const { checks } = summary;
  const rules = CHECK_NAMES.map((id) => ({ id, shortDescription: { text: CHECKS[id] } }));
  const toolExecutionNotifications = checks
    .filter(({ state, gap }) => state !== 'ran' || gap)
    .map(({ check, state, note, gap }) => ({
      level: state === 'crashed' ? 'error' : 'note',
      message: { text: gap ? `Not checked in full: ${gap}` : `Not checked: ${note}` },
      associatedRule: { id: check },
    }));
  const run = {
    tool: { driver: { name: 'Codeatlas Sentinel', rules } },
    invocations: [
      { executionSuccessful: checks.every(({ state }) => state !== 'crashed'), toolExecutionNotifications },
    ],
    results: entries.map(({ view }) => sarifResult(view)),
    properties: { repository },
  };
  return sarifLog(run);
}

function sarifResult({
  id,
  check,
  severity,
  status,
  message,
  path,
  line,
  fingerprint,
  set,
  in_baseline,
}: FindingView): object {
  const isFalse = status === 'false_positive';
  return {
    ruleId: check,
    ruleIndex: CHECK_NAMES.indexOf(check),
    level: SARIF_LEVELS[severity],
    message: sarifMessage(message),
    locations: path && [sarifLocation(path, line)],
    partialFingerprints: { 'codeatlas/v1': fingerprint },
    suppressions:
      isFalse || in_baseline
        ? [{ kind: 'external', justification: (isFalse && set?.reason) || 'In the baseline' }]
        : [],
    properties: { id, severity, status },
  };
}

import type { Severity } from '../../../contracts/findings.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

export const SARIF_LEVELS: Record<Severity, string> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
};

export function sarifLog(run: object): object {
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

/** Square brackets would make a link, and braces a placeholder. */
export function sarifMessage(text: string): object {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

export function sarifLocation(path: string, line: number | undefined): object {
  const uri = path.split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: line && { startLine: line } },
  };
}

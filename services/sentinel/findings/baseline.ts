import * as z from 'zod';
import { messageOf } from '../../../contracts/errors.ts';
import { CHECK_NAMES, type Finding, SEVERITIES } from '../../../contracts/findings.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { compareText } from '../../../graph/collections.ts';
import { pairedWith } from './pairing.ts';
import { DEFAULT_BASELINE, isAtLeast } from './policy.ts';

const fileSchema = z.object({
  version: z.literal(1),
  findings: z.array(
    z.object({
      // A later release may know more checks.
      check: z.enum(CHECK_NAMES).catch('crash'),
      severity: z.enum(SEVERITIES),
      path: z.string().optional(),
      symbol: z.string().optional(),
      fingerprint: z.string(),
      likeness: z.string(),
    }),
  ),
});

/** It names findings by their code alone, so it works where no record is: in a fresh clone. One line each, for diffs. */
export function baselineText(findings: readonly Finding[]): string {
  const rows = findings
    .filter(({ path }) => path !== undefined)
    .map(({ path, symbol, check, severity, fingerprint, likeness }) =>
      JSON.stringify({ path, symbol, check, severity, fingerprint, likeness }),
    )
    .sort(compareText);
  return `{\n  "version": 1,\n  "findings": [${rows.map((row) => `\n    ${row}`).join(',')}\n  ]\n}\n`;
}

/** The findings that the repository's baseline accepts. One that has grown graver since is not among them. */
export async function acceptedBy(
  context: Context,
  path: string,
  findings: readonly Finding[],
): Promise<{ accepted: Set<Finding>; problem?: string }> {
  const refused = (cause: string): { accepted: Set<Finding>; problem: string } => ({
    accepted: new Set(),
    problem: `the baseline ${path} ${cause}`,
  });
  const file = context.tree.file(path);
  if (!file) return path === DEFAULT_BASELINE ? { accepted: new Set() } : refused('is not in the index');
  if (file.status === 'skipped') return refused(`is not indexed: ${file.reason}`);
  const text = (await context.graph.sources([path])).get(path)!;
  // A shell empties the file before the export that is to fill it.
  if (!text.trim()) return { accepted: new Set() };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    return refused(`is not JSON: ${oneLine(messageOf(error))}`);
  }
  const { data } = fileSchema.safeParse(json);
  if (!data) return refused('is not what `codeatlas sentinel export --format baseline` writes');
  const pairs = [...(await pairedWith(context, findings, data.findings))];
  return {
    accepted: new Set(pairs.filter(([now, then]) => isAtLeast(then.severity, now.severity)).map(([now]) => now)),
  };
}

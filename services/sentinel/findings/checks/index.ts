import { errorBodyOf } from '../../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../../contracts/errors.ts';
import { type CheckName, type CheckRun, type Finding, SEVERITIES } from '../../../../contracts/findings.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { lackOf } from '../../../../graph/answers/sight.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { type Policy, policyOf } from '../policy.ts';
import { goneTest, OWN_IGNORE_FILES } from './absence.ts';
import { ANCHOR } from './anchor.ts';
import type { Check } from './check.ts';
import { CONSTANT_VALIDATOR } from './constant-validator.ts';
import { DOCS } from './docs.ts';
import { identified, inPlaceOrder } from './identity.ts';
import { type Inventory, inventoryOf } from './inventory.ts';
import { knowsRisksIn, otherLanguagesIn } from './languages.ts';
import { LEDGER } from './ledger.ts';
import { NO_ASSERTION } from './no-assertion.ts';
import { ROUTE } from './route.ts';
import { RULE } from './rule.ts';
import { SECRET } from './secret.ts';
import { STUB } from './stub.ts';
import { SWALLOWED_ERROR } from './swallowed-error.ts';

export const CODE_CHECKS: readonly Check[] = [
  STUB,
  CONSTANT_VALIDATOR,
  NO_ASSERTION,
  SWALLOWED_ERROR,
  SECRET,
  RULE,
  ANCHOR,
  ROUTE,
  DOCS,
  LEDGER,
];

const MOST_PER_CHECK = 2000;

export interface Findings {
  /** By path and line. */
  findings: Finding[];
  checks: CheckRun[];
  /** Whether an earlier finding would be among these, were it still there. Only then does its absence mean anything. */
  wouldSee(finding: Finding): boolean;
}

/**
 * Runs the checks on one state of the code, which may be an overlay, and stores nothing. With `paths`, it gives only
 * the findings in those files, and those about no file.
 */
export async function findingsIn(
  context: Context,
  { paths, checks = CODE_CHECKS }: { paths?: readonly string[]; checks?: readonly Check[] } = {},
): Promise<Findings> {
  const inventory = await inventoryOf(context, paths);
  const policy = await policyOf(context);
  const results = new Map<CheckName, Findings>();
  for (const check of checks) results.set(check.name, await resultOf(check, inventory, policy));
  const isGone = await goneTest(inventory, OWN_IGNORE_FILES);
  const isLeftOut = (path?: string): boolean => path !== undefined && !context.tree.file(path) && !isGone(path);
  const all = [...results.values()];
  return {
    findings: all
      .flatMap(({ findings }) => findings)
      .filter((finding) => !policy.isMuted(finding))
      .map((finding) => ({ ...finding, severity: policy.severityOf(finding) }))
      .sort(inPlaceOrder),
    checks: all.flatMap((result) => result.checks),
    wouldSee: (finding) =>
      finding.check === 'crash'
        ? results.get(finding.key as CheckName)?.checks[0]!.state === 'ran'
        : !isLeftOut(finding.path) && (results.get(finding.check)?.wouldSee(finding) ?? false),
  };
}

async function resultOf(check: Check, inventory: Inventory, policy: Policy): Promise<Findings> {
  const { context, includes } = inventory;
  const without = (state: CheckRun['state'], note: string, findings: Finding[] = []): Findings => ({
    findings,
    checks: [{ check: check.name, state, note }],
    wouldSee: () => false,
  });
  if (context.sight.level !== 'code') return without('not_checked', `it needs ${lackOf(context.sight)}`);
  if (policy.isMuted({ check: check.name })) return without('not_checked', 'it is off in codeatlas.yaml');
  try {
    const outcome = await check.run(inventory);
    if ('notChecked' in outcome) return without('not_checked', outcome.notChecked);
    const found = outcome.found
      .filter(({ path }) => (path === undefined || includes(path)) && !policy.isMuted({ check: check.name, path }))
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || inPlaceOrder(a, b));
    const isCut = found.length > MOST_PER_CHECK;
    const concerned = inventory.files.map(({ path }) => path).filter((path) => check.concerns?.(path, inventory));
    const others = otherLanguagesIn(concerned);
    const gap = isCut
      ? `only the gravest ${MOST_PER_CHECK} of ${found.length} findings are kept`
      : (others ?? outcome.gap);
    const run: CheckRun =
      others && !concerned.some(knowsRisksIn)
        ? { check: check.name, state: 'not_checked', note: others }
        : { check: check.name, state: 'ran', ...(outcome.note && { note: outcome.note }), ...(gap && { gap }) };
    return {
      findings: await identified(context, check.name, found.slice(0, MOST_PER_CHECK)),
      checks: [run],
      wouldSee: (finding) => !isCut && canRead(check, inventory, finding.path) && (outcome.wouldSee?.(finding) ?? true),
    };
  } catch (error) {
    // A store that is away says nothing about the check.
    if (error instanceof CodeatlasError && error.code === 'unavailable') throw error;
    const cause = oneLine(errorBodyOf(error).error.message, 300);
    const message = `The check ${check.name} crashed, so nothing that it looks for was checked: ${cause}`;
    return without(
      'crashed',
      cause,
      await identified(context, 'crash', [{ severity: 'critical', message, key: check.name }]),
    );
  }
}

function canRead({ reads }: Check, { context, includes }: Inventory, path: string | undefined): boolean {
  if (path === undefined) return true;
  if (!includes(path) || !context.sight.sees(path)) return false;
  const status = context.tree.file(path)?.status ?? 'indexed';
  return reads === 'name' || status === 'indexed' || (reads === 'text' && status === 'partial');
}

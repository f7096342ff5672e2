import { placeLabel, type Remark, type Review } from '../../../contracts/operations/pulls/review.ts';
import { REVIEW_CHECKS } from '../../../contracts/pulls.ts';
import { distinct } from '../../../graph/collections.ts';
import { SARIF_LEVELS, sarifLocation, sarifLog, sarifMessage } from '../findings/sarif.ts';

const DESCRIPTIONS = { ...REVIEW_CHECKS, model: 'A comment that a model wrote, whose reasoning is not checked' };

export function sarifOf({ remarks, checks, gate, repository, base, head, risk, alignment, model }: Review): string {
  const ids = distinct(remarks.map(ruleIdOf));
  const rules = ids.map((id) => ({
    id,
    shortDescription: { text: DESCRIPTIONS[id.split('/')[0] as Remark['check']] },
  }));
  const toolExecutionNotifications = [
    ...gate.doubts.map((doubt) => ({ level: 'error', message: sarifMessage(`The review is incomplete: ${doubt}`) })),
    ...checks.flatMap(({ name, reason }) =>
      reason ? { level: 'note', message: sarifMessage(`Not checked: ${name} (${reason})`) } : [],
    ),
  ];
  const run = {
    tool: { driver: { name: 'Codeatlas review', rules } },
    invocations: [{ executionSuccessful: gate.doubts.length === 0, toolExecutionNotifications }],
    results: remarks.map((remark) => ({
      ruleId: ruleIdOf(remark),
      ruleIndex: ids.indexOf(ruleIdOf(remark)),
      ...resultOf(remark),
    })),
    properties: { repository, base, head, gate, risk, alignment, model },
  };
  return JSON.stringify(sarifLog(run), null, 2);
}

function ruleIdOf({ check, kind }: Remark): string {
  return `${check}/${kind}`;
}

/** A host shows a result only in its own repository, so one about another lies on the line that causes it. */
function resultOf(remark: Remark): object {
  const { check, severity, blocks, message, repository, cause } = remark;
  const place = repository === undefined ? remark : cause;
  const prefix = check === 'model' ? 'Written by a model: ' : repository === undefined ? '' : `${placeLabel(remark)}: `;
  return {
    level: SARIF_LEVELS[severity],
    message: sarifMessage(prefix + message),
    locations: place && [sarifLocation(place.path, place.line ?? 1)],
    relatedLocations: cause && place !== cause ? [sarifLocation(cause.path, cause.line ?? 1)] : undefined,
    properties: { severity, blocks },
  };
}

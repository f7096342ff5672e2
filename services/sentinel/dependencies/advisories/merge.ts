import cvss from 'ae-cvss-calculator';
import type { AdvisorySeverity } from '../../../../contracts/dependencies.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { compareText, distinct } from '../../../../graph/collections.ts';
import type { Advisory, Affected, Query, Vulnerability } from './advisory.ts';
import { worstFirst } from '../result.ts';
import { affectedIn, endsFrom, isAffected } from './ranges.ts';

const LONGEST_SUMMARY = 160;
const LABELS: Record<string, AdvisorySeverity> = {
  CRITICAL: 'critical',
  HIGH: 'high',
  MODERATE: 'medium',
  MEDIUM: 'medium',
  LOW: 'low',
};

/** One for each set of advisories that share an id or an alias. */
export function vulnerabilitiesOf(query: Query, advisories: Advisory[]): Vulnerability[] {
  const namesOf = ({ id, aliases }: Advisory): string[] => [id, ...aliases];
  let groups: Advisory[][] = [];
  for (const advisory of advisories.filter(({ withdrawn }) => !withdrawn)) {
    const names = namesOf(advisory);
    const joined = groups.filter((group) => group.flatMap(namesOf).some((name) => names.includes(name)));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), advisory]];
  }
  return groups.map((group) => {
    const records = group.sort((a, b) => compareText(a.id, b.id));
    const { id } = records[0]!;
    const parts = records.map((record) => affectedIn(record, query));
    const paths = parts.flat().flatMap((part) => part.ecosystem_specific?.imports.map(({ path }) => path) ?? []);
    const summary = records.find((each) => each.summary)?.summary || records.find((each) => each.details)?.details;
    // A CVE is the name that most people know.
    const aliases = distinct(records.flatMap(namesOf)).filter((each) => each !== id);
    return {
      id,
      aliases: aliases.sort((a, b) => Number(b.startsWith('CVE-')) - Number(a.startsWith('CVE-')) || compareText(a, b)),
      summary: oneLine(summary || 'No description.', LONGEST_SUMMARY),
      ...ratingOf(records, parts),
      ...remedyOf(parts, query),
      importPaths: paths.length > 0 ? distinct(paths) : undefined,
    };
  });
}

/** The nearest version that no record calls affected. A record that knows of no end has no say. */
function remedyOf(records: Affected[][], query: Query): Pick<Vulnerability, 'fixed' | 'lastAffected'> {
  const knowing = records
    .filter((parts) => endsFrom(parts, query, 'fixed')[0] ?? endsFrom(parts, query, 'last_affected')[0])
    .flat();
  const fixed = endsFrom(knowing, query, 'fixed').find((each) => !isAffected(knowing, query.ecosystem, each));
  const written = (version?: string): string | undefined =>
    version && query.ecosystem === 'Go' ? version.replace(/^v?/, 'v') : version;
  return fixed
    ? { fixed: written(fixed) }
    : { lastAffected: written(endsFrom(records.flat(), query, 'last_affected').at(-1)) };
}

/** The worst that any record says. */
function ratingOf(records: Advisory[], parts: Affected[][]): Pick<Vulnerability, 'severity' | 'cvss'> {
  const ratings = records.flatMap((record, at): Pick<Vulnerability, 'severity' | 'cvss'>[] => {
    if (record.id.startsWith('MAL-')) return [{ severity: 'critical' }];
    const vectors = [...parts[at]!.flatMap(({ severity }) => severity), ...record.severity];
    // The newest version of CVSS is the one that its database keeps up.
    const [scored] = vectors.sort((a, b) => compareText(b.type, a.type)).flatMap(scoreOf);
    const severity = scored
      ? severityOf(scored.score)
      : LABELS[record.database_specific?.severity?.toUpperCase() ?? ''];
    return severity ? [{ severity, cvss: scored }] : [];
  });
  const isNotice = parts.flat().some((part) => part.database_specific?.informational);
  return ratings.sort(worstFirst)[0] ?? { severity: isNotice ? 'info' : 'unrated' };
}

/** The base score. A vector that is not whole gives none. */
function scoreOf({ type, score: vector }: Advisory['severity'][number]): { score: number; vector: string }[] {
  const { Cvss2, Cvss3P0, Cvss3P1, Cvss4P0 } = cvss;
  const Kind = { CVSS_V2: Cvss2, CVSS_V3: vector.startsWith('CVSS:3.0') ? Cvss3P0 : Cvss3P1, CVSS_V4: Cvss4P0 }[type];
  try {
    const parsed = Kind && new Kind(vector);
    if (!parsed?.isBaseFullyDefined()) return [];
    const { base, overall } = parsed.calculateScores();
    return [{ score: base ?? overall, vector }];
  } catch {
    return [];
  }
}

function severityOf(score: number): AdvisorySeverity {
  return score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low';
}

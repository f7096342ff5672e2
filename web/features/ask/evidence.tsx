import type { ReactNode } from 'react';
import type { Evidence } from '../../../contracts/operations/reasoning/ask-codebase.ts';
import { useSelection } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { counted } from '../../ui/format.tsx';
import { NodeLink, PlaceLink, shortName } from '../../ui/links.tsx';
import { NodeIcon } from '../../ui/node-icon.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Snippet } from '../highlighting/snippet.tsx';
import styles from './ask.module.css';

const ROLES: Partial<Record<Evidence['found_by'], string>> = {
  named: 'Named in the question',
  caller: 'A caller',
  callee: 'Called from there',
};

export function EvidenceCard({ evidence }: { evidence: Evidence }): ReactNode {
  const { id, type, path, start, end, summary, model_summary, found_by, callers, callees, unresolved_calls } = evidence;
  const { node } = useSelection();
  return (
    <li className={styles.card} aria-current={id === node || undefined}>
      <div className={styles.title}>
        <NodeIcon type={type} />
        <NodeLink id={id} className={`${styles.name} truncate`} />
        {ROLES[found_by] && <Badge>{ROLES[found_by]}</Badge>}
        {evidence.deprecated !== undefined && <Badge tone="warning">Deprecated</Badge>}
        <PlaceLink path={path} {...(type !== 'File' && { line: start, end })} className={`${styles.place} truncate`} />
      </div>
      {summary && <Prose text={summary} />}
      {model_summary && <Prose {...model_summary} />}
      {evidence.excerpt.length > 0 && (
        <div className={styles.excerpt}>
          {runsOf(evidence.excerpt).map(({ line, text }) => (
            <Snippet key={line} text={text} language={path} firstLine={line} />
          ))}
        </div>
      )}
      {callers.total + callees.total + unresolved_calls > 0 && (
        <div className={styles.remark}>
          <Links verb="Called by" links={callers} />
          <Links verb="Calls" links={callees} />
          {unresolved_calls > 0 && <div>Could not tell for {counted(unresolved_calls, 'call')} of this name.</div>}
        </div>
      )}
    </li>
  );
}

function Links({ verb, links: { total, first } }: { verb: string; links: Evidence['callers'] }): ReactNode {
  if (total === 0) return null;
  return (
    <div className={styles.links}>
      {verb}
      {first.map(({ id, path, line }, index) => (
        <PlaceLink key={index} path={path} line={line}>
          {shortName(id)}
        </PlaceLink>
      ))}
      {total > first.length && <span>and {total - first.length} more</span>}
    </div>
  );
}

/** Joins the lines that follow each other. */
function runsOf(lines: Evidence['excerpt']): Evidence['excerpt'] {
  const runs: Evidence['excerpt'] = [];
  lines.forEach(({ line, text }, index) => {
    if (lines[index - 1]?.line === line - 1) runs.at(-1)!.text += `\n${text}`;
    else runs.push({ line, text });
  });
  return runs;
}

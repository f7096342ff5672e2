import type { ReactNode } from 'react';
import type { ClauseView, DecisionView } from '../../../../contracts/operations/intent/decisions.ts';
import type { CodeView } from '../../../../contracts/operations/intent/shapes.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { sentenceOf } from '../../../ui/format.tsx';
import { NodeLink, PlaceLink, shortName } from '../../../ui/links.tsx';
import { ExactProse, Prose } from '../../../ui/prose.tsx';
import styles from './decisions.module.css';
import { CHECKS } from './draft.ts';

const TONES: Record<string, Tone> = { holds: 'good', broken: 'danger' };
const STATES: Partial<Record<CodeView['state'], string>> = {
  moved: 'moved',
  gone: 'gone',
  unknown: 'could not be read',
  planned: 'does not exist yet',
  ambiguous: 'several have this name',
};

interface DecisionTextProps {
  decision: DecisionView;
  namesFeature?: boolean;
  /** No lens applies, since these are the words that will bind. */
  isExact?: boolean;
}

export function DecisionText({ decision, namesFeature, isExact }: DecisionTextProps): ReactNode {
  const { behaviour, rationale, feature, steps, constraints, prohibitions, governs } = decision;
  const Text = isExact ? ExactProse : Prose;
  const code = [...(namesFeature && feature ? [feature] : []), ...governs];
  const clauses = (title: string, all: ClauseView[]): ReactNode =>
    all.length > 0 && (
      <Part title={title}>
        <ul>
          {all.map(({ text, check }, index) => (
            <li key={index}>
              <div className={styles.clause}>
                <Text text={text} />
                <Badge tone={check && TONES[check.verdict]}>{sentenceOf(check?.verdict ?? 'not_checked')}</Badge>
              </div>
              {check && <Check check={check} />}
            </li>
          ))}
        </ul>
      </Part>
    );
  return (
    <>
      <Text text={behaviour} />
      {rationale && (
        <Part title="Why">
          <Text text={rationale} />
        </Part>
      )}
      {steps.length > 0 && (
        <Part title="Steps">
          <ol>
            {steps.map(({ text, symbol }, index) => (
              <li key={index}>
                <Text text={text} /> {symbol && <Code code={symbol} />}
              </li>
            ))}
          </ol>
        </Part>
      )}
      {clauses('Must hold', constraints)}
      {clauses('Must not happen', prohibitions)}
      {code.length > 0 && (
        <Part title="Governs">
          <div className={styles.codes}>
            {code.map((each) => (
              <Code key={each.named} code={each} />
            ))}
          </div>
        </Part>
      )}
    </>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.part}>
      <h4>{title}</h4>
      {children}
    </div>
  );
}

function Check({
  check: { kind, code, verdict, reason, places },
}: {
  check: NonNullable<ClauseView['check']>;
}): ReactNode {
  return (
    <div className={styles.remark}>
      <Code code={code[0]!} /> {CHECKS[kind]} {code[1] && <Code code={code[1]} />}
      {verdict !== 'holds' && (
        <div className={styles.codes}>
          {reason}
          {places.map(({ path, line }) => (
            <PlaceLink key={`${path}:${line}`} path={path} line={line}>
              {shortName(path)}:{line}
            </PlaceLink>
          ))}
        </div>
      )}
    </div>
  );
}

function Code({ code: { named, state, now, changed } }: { code: CodeView }): ReactNode {
  const remarks = [STATES[state], changed && 'edited since'].filter(Boolean).join(', ');
  return (
    <span className={styles.remark}>
      {now ? (
        <NodeLink id={now.id}>
          {now.type === 'Directory' ? `${now.id}/` : now.start > 0 ? shortName(now.id) : now.name}
        </NodeLink>
      ) : (
        <code>{named}</code>
      )}
      {remarks && ` (${remarks})`}
    </span>
  );
}

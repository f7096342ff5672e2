import { Sparkles, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FusionSection } from '../../../contracts/fusion.ts';
import type { FusionReport } from '../../../contracts/operations/fusion/report.ts';
import { ModelMark } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { counted, Time } from '../../ui/format.tsx';
import { Row, Section } from '../../ui/layout.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Notice } from '../../ui/states.tsx';
import { useMayWrite } from '../feature/rights.ts';
import styles from './across.module.css';
import { type Chosen, LineForm, NoModel, spotKey, SpotLink, useAsking } from './parts.tsx';

export const SECTION_NAMES: Record<FusionSection, string> = {
  conflicts: 'Conflicts',
  duplicates: 'Duplicates',
  integrations: 'Integrations',
};

/** What a model adds to the facts. It stands beside them, and never among them. */
export function Reading({ report, chosen }: { report: FusionReport; chosen: Chosen }): ReactNode {
  const { reading, model, span } = report;
  const mayWrite = useMayWrite();
  const first = useAsking('get_fusion_report');
  const refining = useAsking('refine_fusion');
  const mayAsk = model?.state !== 'not_asked';
  const askButton = (label: string): ReactNode =>
    mayAsk && (
      <Button size="small" icon={Sparkles} isBusy={first.isBusy} onClick={() => first.ask(chosen)}>
        {label}
      </Button>
    );
  return (
    <aside className={styles.aside} aria-label="A model's reading">
      <Section title="A model's reading" actions={reading && <ModelMark model={reading.model} />}>
        <NoModel model={model} fallback="The measured facts need none." />
        {!reading && mayAsk && (
          <>
            <p className="muted">
              A model can weigh these facts, and look for capabilities that overlap without sharing code. It is sent the
              facts, and the names, signatures and summaries of some code.
            </p>
            <Row>{askButton('Ask the model')}</Row>
          </>
        )}
        {first.state}
        {reading?.is_stale && <Notice action={askButton('Update')}>The code has changed since.</Notice>}
        {reading && (
          <>
            <ul className={styles.insights}>
              {reading.insights.map(({ section, text, citations }) => (
                <li key={text}>
                  <span className={styles.remark}>{SECTION_NAMES[section]}</span>
                  <Prose text={text} />
                  <div className={styles.spots}>
                    {citations.map((spot) => (
                      <SpotLink key={spotKey(spot)} spot={spot} isAlone={span.searched === 1} />
                    ))}
                  </div>
                </li>
              ))}
            </ul>
            {reading.insights.length === 0 && <p>It has nothing to add.</p>}
            <p className={styles.remark}>
              Written <Time at={reading.at} />. Its citations are checked, and its reasoning is not.
              {reading.withheld > 0 && ` Withheld for want of evidence: ${counted(reading.withheld, 'claim')}.`}
              {reading.unseen > 0 && ` It was not shown ${counted(reading.unseen, 'fact')}.`}
            </p>
          </>
        )}
      </Section>
      {reading && (
        <Section title="Instructions">
          <p className={styles.remark}>They revise the reading, and never a measured fact.</p>
          <ol className={styles.wishes}>
            {reading.instructions.map((text, index, all) => (
              <li key={index}>
                <span>{text}</span>
                {mayWrite && index === all.length - 1 && (
                  <IconButton
                    size="small"
                    icon={Undo2}
                    label="Take this back"
                    disabled={refining.isBusy}
                    onClick={() => refining.ask({ ...chosen, undo: true })}
                  />
                )}
              </li>
            ))}
          </ol>
          {mayWrite && mayAsk && (
            <LineForm
              label="Instruction"
              placeholder="Say what to change"
              verb="Refine"
              longest={500}
              isBusy={refining.isBusy}
              onSend={(instruction, clear) => refining.ask({ ...chosen, instruction }, clear)}
            />
          )}
          {refining.state}
        </Section>
      )}
    </aside>
  );
}

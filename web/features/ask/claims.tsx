import type { ReactNode } from 'react';
import type { Citation, Written } from '../../../contracts/operations/reasoning/shapes.ts';
import { ModelMark } from '../../ui/badge.tsx';
import { counted } from '../../ui/format.tsx';
import { Row } from '../../ui/layout.tsx';
import { NodeLink, shortName } from '../../ui/links.tsx';
import { ExactProse, Prose } from '../../ui/prose.tsx';
import styles from './ask.module.css';

interface ClaimsProps {
  title: string;
  written: Written;
  model?: string;
  /** The model wrote it for the chosen lens already. */
  isThroughLens?: boolean;
}

/** A model's statements, each with the code that it cites. */
export function Claims({ title, written: { claims, withheld }, model, isThroughLens }: ClaimsProps): ReactNode {
  const Text = isThroughLens ? ExactProse : Prose;
  return (
    <section className={styles.claims} aria-label={title}>
      <Row>
        <h2>{title}</h2>
        <ModelMark model={model} />
      </Row>
      <ul>
        {claims.map(({ text, citations }) => (
          <li key={text}>
            <Text text={text} /> <Citations citations={citations} />
          </li>
        ))}
      </ul>
      <p className={styles.remark}>
        Its citations are checked, and its reasoning is not.
        {withheld > 0 && ` Withheld for want of evidence: ${counted(withheld, 'claim')}.`}
      </p>
    </section>
  );
}

export function Citations({ citations }: { citations: readonly Citation[] }): ReactNode {
  return citations.map(({ id, path, start, end }) => (
    <NodeLink key={id} id={id} className={styles.citation} title={`${path}:${start}-${end}`}>
      {shortName(id)}
    </NodeLink>
  ));
}

import { type ReactNode, useState } from 'react';
import type { Spot } from '../../../contracts/operations/fusion/shapes.ts';
import type { Span } from '../../../contracts/operations/organisation/span.ts';
import type { ModelUse } from '../../../contracts/operations/reasoning/shapes.ts';
import { type Input, type Output, useAction } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { PlaceLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/states.tsx';
import { isPending, ModelState } from '../ask/model-use.tsx';
import styles from './across.module.css';

const LONGEST_PATH = 28;

export interface Chosen {
  repos?: string[];
  project?: string;
}

type Paid = 'get_fusion_report' | 'refine_fusion' | 'scout_plans' | 'brainstorm';

interface Asking<Name extends Paid> {
  ask(input: Input<Name>, onDone?: () => void): void;
  isBusy: boolean;
  answer?: Output<Name>;
  /** Says that the model is at work, or why it failed. */
  state: ReactNode;
}

/** Has a model called, which only a press of the user's does, and waits for it however long it takes. */
export function useAsking<Name extends Paid>(name: Name): Asking<Name> {
  const action = useAction(name);
  const ask: Asking<Name>['ask'] = (input, onDone) =>
    action.mutate(input, {
      onSuccess(answer) {
        const { model } = answer as { model?: ModelUse };
        if (isPending({ model })) ask(input, onDone);
        else if (model?.state !== 'failed') onDone?.();
      },
    });
  const model = (action.data as { model?: ModelUse } | undefined)?.model;
  const state = model?.state === 'failed' && (
    <ModelState model={model} fallback="" isRetrying={false} retry={() => ask(action.variables!)} />
  );
  return { ask, isBusy: action.isPending, answer: action.data, state };
}

export function NoModel({ model, fallback }: { model: ModelUse | undefined; fallback: string }): ReactNode {
  return (
    model?.state === 'not_asked' && <ModelState model={model} fallback={fallback} isRetrying={false} retry={() => {}} />
  );
}

/** What an answer could not see. */
export function Limits({ span, notes }: { span?: Span; notes: readonly string[] }): ReactNode {
  const some = (words: string, names: Span['not_fresh']): string[] =>
    names ? [`${words}: ${names.names.join(', ')}${names.total > names.names.length ? ' and more' : ''}`] : [];
  const all = [...some('Not fresh', span?.not_fresh), ...some('Not indexed yet', span?.not_indexed), ...notes];
  return (
    all.length > 0 && (
      <Notice>
        {all.map((text) => (
          <p key={text} className={styles.note}>
            {text}
          </p>
        ))}
      </Notice>
    )
  );
}

/** Of a long path it shows the file, and whatever tells the service. */
export function SpotLink({ spot, isAlone }: { spot: Spot; isAlone?: boolean }): ReactNode {
  const { repository, path, line } = spot;
  const parts = path.split('/');
  const start = parts.slice(0, parts[0] === 'src' && isAlone ? 2 : 1);
  const isLong = path.length > LONGEST_PATH && parts.length > start.length + 1;
  const short = isLong ? [...(isAlone ? start : []), '…', parts.at(-1)].join('/') : path;
  return (
    <PlaceLink repo={repository} path={path} line={line} className={styles.spot}>
      {!isAlone && <span>{repository} </span>}
      {short}:{line}
    </PlaceLink>
  );
}

interface LineFormProps {
  label: string;
  placeholder: string;
  verb: string;
  longest: number;
  isBusy: boolean;
  /** It may be sent empty, and its button is the screen's main one. */
  isMain?: boolean;
  onSend(text: string, clear: () => void): void;
}

export function LineForm({ label, placeholder, verb, longest, isBusy, isMain, onSend }: LineFormProps): ReactNode {
  const [text, setText] = useState('');
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(text.trim(), () => setText(''));
      }}
    >
      <TextField {...{ label, placeholder }} isLabelHidden maxLength={longest} value={text} onChange={setText} />
      <Button
        type="submit"
        variant={isMain ? 'primary' : 'secondary'}
        disabled={!isMain && !text.trim()}
        isBusy={isBusy}
      >
        {verb}
      </Button>
    </form>
  );
}

export function spotKey({ repository, id, line }: Spot): string {
  return `${repository} ${id} ${line}`;
}

import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModelUse } from '../../../contracts/operations/reasoning/shapes.ts';
import { Button } from '../../ui/button.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Loading, Notice } from '../../ui/states.tsx';

interface ModelStateProps {
  model: ModelUse;
  /** What the user has in place of the model's words. */
  fallback: string;
  isRetrying: boolean;
  retry(): unknown;
}

/** Why an answer lacks a model's part. The rest of the answer stands. */
export function ModelState({
  model: { state, name, reason },
  fallback,
  isRetrying,
  retry,
}: ModelStateProps): ReactNode {
  if (state === 'used') return null;
  if (state === 'pending') return <Loading label={`Waiting for ${name}`} />;
  const hasFailed = state === 'failed';
  const again = (
    <Button size="small" isBusy={isRetrying} onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Notice {...(hasFailed ? { tone: 'warning', action: again } : { icon: Unplug })}>
      <strong>
        {hasFailed ? 'The model failed.' : 'No model was asked.'} {fallback}
      </strong>
      {reason && <ExactProse text={reason} />}
    </Notice>
  );
}

export function isPending({ model }: { model?: ModelUse }): boolean {
  return model?.state === 'pending';
}

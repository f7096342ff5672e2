import { type ReactNode, useId, useState } from 'react';
import type { AnnotationType } from '../../../contracts/annotations.ts';
import { isMiss, useAction } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextArea } from '../../ui/fields.tsx';
import { sentenceOf } from '../../ui/format.tsx';
import { toast } from '../../ui/toast.tsx';
import { Authorship } from '../live/authorship.tsx';
import styles from './annotations.module.css';
import { colourOf, KINDS } from './kinds.ts';

const LONGEST_TEXT = 4000;

interface NoteFormProps {
  /** An id, or `path:10-20`. */
  target: string;
  /** The target as a reader knows it. */
  label?: string;
  onClose(): void;
}

export function NoteForm({ target, label = target, onClose }: NoteFormProps): ReactNode {
  const repo = useRepo();
  const add = useAction('add_annotation', { showsFailure: true });
  const [text, setText] = useState('');
  const [type, setType] = useState<AnnotationType>('note');
  const group = useId();
  const miss = add.data && isMiss(add.data) ? `${label} could not be found in the index any more.` : undefined;

  function submit(): void {
    if (!text.trim() || add.isPending) return;
    add.mutate(
      { repo, target, text, type },
      {
        onSuccess(answer) {
          if (isMiss(answer)) return;
          toast('Note pinned');
          onClose();
        },
      },
    );
  }

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!text.trim()} isBusy={add.isPending}>
        Pin note
      </Button>
    </>
  );
  return (
    <Dialog
      title="Pin a note"
      description={<code className={styles.target}>{label}</code>}
      onClose={onClose}
      onSubmit={submit}
      actions={actions}
    >
      <TextArea
        label="Note"
        isLabelHidden
        placeholder="What should people and agents know about this?"
        rows={4}
        maxLength={LONGEST_TEXT}
        value={text}
        onChange={setText}
        error={add.error?.message ?? miss}
      />
      <div role="radiogroup" aria-label="Type" className={styles.kinds}>
        {KINDS.map((kind) => (
          <label key={kind} className={styles.kind} style={colourOf(kind)}>
            <input type="radio" name={group} checked={kind === type} onChange={() => setType(kind)} />
            {sentenceOf(kind)}
          </label>
        ))}
      </div>
      <Authorship noun="note" />
    </Dialog>
  );
}

import { Link2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Empty, Notice } from '../../ui/states.tsx';
import styles from './ask.module.css';

const LONGEST = 2000;

interface PromptProps {
  label: string;
  placeholder: string;
  verb: string;
  /** What the URL holds. */
  sent?: string;
  isBusy: boolean;
  onSend(text: string): void;
}

/** Nothing is sent while the user types. */
export function Prompt({ label, placeholder, verb, sent = '', isBusy, onSend }: PromptProps): ReactNode {
  const [draft, setDraft] = useState({ sent, text: sent });
  // Back brings an earlier text.
  if (draft.sent !== sent) setDraft({ sent, text: sent });
  const text = draft.text.trim();
  const isTooLong = text.length > LONGEST;
  return (
    <form
      className={styles.prompt}
      onSubmit={(event) => {
        event.preventDefault();
        onSend(text);
      }}
    >
      <TextField
        {...{ label, placeholder }}
        isLabelHidden
        value={draft.text}
        onChange={(next) => setDraft({ sent, text: next })}
        error={isTooLong ? `This has ${text.length} characters, and ${LONGEST} are the most.` : undefined}
      />
      <Button type="submit" variant="primary" disabled={!text || isTooLong} isBusy={isBusy && text === sent}>
        {verb}
      </Button>
    </form>
  );
}

export function FromLink({ noun, verb }: { noun: string; verb: string }): ReactNode {
  return (
    <Empty icon={Link2} title={`This ${noun} came with a link`}>
      Nothing is sent to a model until you press <b>{verb}</b>.
    </Empty>
  );
}

export function UnknownWords({ words }: { words: readonly string[] }): ReactNode {
  return words.length > 0 && <Notice>The searched code does not have these words: {words.join(', ')}.</Notice>;
}

import { ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../../ui/button.tsx';
import { SelectField, TextField } from '../../../ui/fields.tsx';
import { sentenceOf } from '../../../ui/format.tsx';
import styles from './decisions.module.css';
import { type CheckKind, EMPTY_LINE, isDependency, type Line } from './draft.ts';

const KINDS: { value: CheckKind | ''; label: string }[] = [
  { value: '', label: 'No check' },
  { value: 'symbol_exists', label: 'A symbol exists' },
  { value: 'symbol_absent', label: 'A symbol is absent' },
  { value: 'required_dependency', label: 'Must use' },
  { value: 'forbidden_dependency', label: 'Must not use' },
];

interface LinesProps {
  title: string;
  noun: 'step' | 'constraint' | 'prohibition';
  value: Line[];
  onChange(lines: Line[]): void;
}

/** The steps or clauses of a draft. */
export function Lines({ title, noun, value: lines, onChange }: LinesProps): ReactNode {
  const isStep = noun === 'step';
  return (
    <div role="group" aria-label={title} className={styles.lines}>
      <div className={styles.heading}>
        {title}
        <Button size="small" variant="ghost" icon={Plus} onClick={() => onChange([...lines, EMPTY_LINE])}>
          Add a {noun}
        </Button>
      </div>
      {lines.map((line, index) => {
        const name = `${noun} ${index + 1}`;
        const change = (part: Partial<Line>): void => onChange(lines.with(index, { ...line, ...part }));
        const input = (key: 'text' | 'code' | 'other', label: string, placeholder: string): ReactNode => (
          <TextField
            {...{ label, placeholder }}
            isLabelHidden
            required={key === 'text' || !isStep}
            maxLength={500}
            spellCheck={key === 'text'}
            value={line[key]}
            onChange={(text) => change({ [key]: text })}
          />
        );
        return (
          <div key={index} className={styles.fields}>
            {input('text', sentenceOf(name), isStep ? 'What happens' : 'In words')}
            {isStep ? (
              input('code', `Function of ${name}`, 'Its function (optional)')
            ) : (
              <SelectField
                label={`Check of ${name}`}
                isLabelHidden
                options={KINDS}
                value={line.kind}
                onChange={(kind) => change({ kind })}
              />
            )}
            <span>
              <IconButton
                icon={ArrowUp}
                label={`Move ${name} up`}
                disabled={index === 0}
                onClick={() => onChange(lines.toSpliced(index - 1, 2, line, lines[index - 1]!))}
              />
              <IconButton icon={X} label={`Remove ${name}`} onClick={() => onChange(lines.toSpliced(index, 1))} />
            </span>
            {isDependency(line.kind) ? (
              <>
                {input('code', `User in ${name}`, 'From: a symbol, file, folder or feature')}
                {input('other', `Used in ${name}`, 'To: the same, or a package')}
              </>
            ) : (
              line.kind && input('code', `Symbol of ${name}`, 'Its name or id')
            )}
          </div>
        );
      })}
    </div>
  );
}

import type { ReactNode } from 'react';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { Checkbox } from '../../ui/fields.tsx';
import { Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import styles from './admin.module.css';

interface TeamChoiceProps {
  label: string;
  hint?: string;
  value: string[];
  onChange(teams: string[]): void;
}

export function TeamChoice({ label, hint, value, onChange }: TeamChoiceProps): ReactNode {
  const all = useOperation('list_teams', { budget: LARGEST_BUDGET });
  return (
    <fieldset className={styles.group}>
      <legend>{label}</legend>
      <Loaded query={all}>
        {({ teams }) =>
          teams.length === 0 ? (
            <p>There is no team yet.</p>
          ) : (
            <Row gap={3} wraps>
              {teams.map(({ name }) => (
                <Checkbox
                  key={name}
                  label={name}
                  value={value.includes(name)}
                  onChange={(isIn) => onChange(isIn ? [...value, name] : value.filter((each) => each !== name))}
                />
              ))}
            </Row>
          )
        }
      </Loaded>
      {hint && <p>{hint}</p>}
    </fieldset>
  );
}

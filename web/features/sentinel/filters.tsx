import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { CHECK_NAMES, FINDING_STATUSES, SEVERITIES } from '../../../contracts/findings.ts';
import type { Input } from '../../api/operations.ts';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { Filters } from '../../ui/listing.tsx';
import { CHECK_LABELS, optionsOf, STATUS_LABELS } from './labels.tsx';
import styles from './sentinel.module.css';

export type Filter = Pick<Input<'list_findings'>, 'status' | 'severity' | 'check' | 'path'>;

const KEYS = {
  status: parseAsStringLiteral(['all', ...FINDING_STATUSES]),
  severity: parseAsStringLiteral(SEVERITIES),
  check: parseAsStringLiteral(CHECK_NAMES),
  path: parseAsString,
};

const STATUSES = optionsOf({ '': 'Active', ...STATUS_LABELS, all: 'Every status' });
const LEVELS = optionsOf({
  '': 'Any severity',
  medium: 'Medium and graver',
  high: 'High and graver',
  critical: 'Critical',
});
const CHECKS = optionsOf({ '': 'Every check', ...CHECK_LABELS });

/** Holds only the filters that are set. */
export function useFilter(): Filter {
  return Object.fromEntries(Object.entries(useQueryStates(KEYS)[0]).filter(([, value]) => value?.trim()));
}

export function FindingFilters(): ReactNode {
  const [{ status, severity, check, path }, set] = useQueryStates(KEYS);
  return (
    <Filters>
      <SelectField
        label="Status"
        isLabelHidden
        options={STATUSES}
        value={status ?? ''}
        onChange={(next) => set({ status: next || null })}
      />
      <SelectField
        label="Severity"
        isLabelHidden
        options={LEVELS}
        value={!severity || severity === 'low' ? '' : severity}
        onChange={(next) => set({ severity: next || null })}
      />
      <SelectField
        label="Check"
        isLabelHidden
        options={CHECKS}
        value={check ?? ''}
        onChange={(next) => set({ check: next || null })}
      />
      <div className={styles.path}>
        <PathFilter path={path ?? ''} onChange={(next) => set({ path: next || null })} />
      </div>
    </Filters>
  );
}

/** Half a path matches nothing, so it counts only once it is entered. */
function PathFilter({ path, onChange }: { path: string; onChange(path: string): void }): ReactNode {
  const [draft, setDraft] = useState<string>();
  const enter = (): void => {
    if (draft !== undefined && draft.trim() !== path) onChange(draft.trim());
    setDraft(undefined);
  };
  return (
    <TextField
      label="File or folder"
      isLabelHidden
      placeholder="In a file or folder"
      value={draft ?? path}
      onChange={setDraft}
      onBlur={enter}
      onKeyDown={({ key }) => key === 'Enter' && enter()}
    />
  );
}

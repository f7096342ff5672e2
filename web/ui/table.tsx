import type { KeyboardEvent, ReactNode } from 'react';
import styles from './table.module.css';

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  width?: number | string;
  /** For numbers and actions. */
  align?: 'end';
  /** The title is for screen readers alone. */
  isTitleHidden?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  selectedKey?: string;
  /** By a click, or by Enter on the row. The arrow keys then move between rows. */
  onSelect?(row: Row): void;
}

export function Table<Row>({ label, columns, rows, keyOf, selectedKey, onSelect }: TableProps<Row>): ReactNode {
  return (
    <table className={styles.table} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title, width, align, isTitleHidden }) => (
            <th key={title} scope="col" style={{ width, textAlign: align }}>
              <span className={isTitleHidden ? 'visually-hidden' : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={keyOf(row)}
            aria-current={keyOf(row) === selectedKey || undefined}
            tabIndex={onSelect && 0}
            onClick={({ target }) => (target as Element).closest('a, button, input, select') || onSelect?.(row)}
            onKeyDown={onSelect && ((event) => press(event, () => onSelect(row)))}
          >
            {columns.map(({ title, cell, align }) => (
              <td key={title} style={{ textAlign: align }}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function press(event: KeyboardEvent, select: () => void): void {
  const { key, target, currentTarget: row } = event;
  if (key === 'Enter' && target === row) return select();
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

import { type ReactNode, useMemo } from 'react';
import { BLOCK_LINES, type Tokens } from './protocol.ts';
import styles from './snippet.module.css';
import { useTokens } from './use-tokens.ts';

/** A little highlighted code. With `firstLine` it has line numbers, and without it long lines wrap. */
export function Snippet({
  text,
  language,
  firstLine,
  markedLine,
}: {
  text: string;
  language: string;
  firstLine?: number;
  markedLine?: number;
}): ReactNode {
  const lines = useMemo(() => text.split('\n'), [text]);
  const blocks = useTokens(lines, language);
  return (
    <pre className={styles.snippet} data-numbered={firstLine && true} tabIndex={firstLine && 0}>
      {lines.map((line, index) => (
        <span
          key={index}
          className={styles.line}
          data-number={firstLine && firstLine + index}
          data-marked={(firstLine && firstLine + index === markedLine) || undefined}
        >
          {coloured(line, blocks[Math.floor(index / BLOCK_LINES)]?.[index % BLOCK_LINES])}
          {'\n'}
        </span>
      ))}
    </pre>
  );
}

/** The part of a line between two offsets. */
export function coloured(line: string, tokens: Tokens | undefined, from = 0, to = line.length): ReactNode[] {
  if (!tokens) return [line.slice(from, to)];
  return tokens.flatMap(([end, color], index) => {
    const text = line.slice(Math.max(from, tokens[index - 1]?.[0] ?? 0), Math.min(to, end));
    if (!text) return [];
    return color ? (
      <span key={end} style={{ color }}>
        {text}
      </span>
    ) : (
      text
    );
  });
}

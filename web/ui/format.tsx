import type { ReactNode } from 'react';

const UNITS = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** `1,204 files` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

/** `Suspected bug` for `suspected_bug` */
export function sentenceOf(word: string): string {
  return capitalised(word.replaceAll('_', ' '));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A clause of an answer, as a sentence. One that starts with a name from code keeps its case. */
export function asSentence(clause: string): string {
  return /^[a-z]+,? /.test(clause) ? capitalised(clause) : clause;
}

/** `3 days ago`, with the full time on hover. */
export function Time({ at }: { at: string }): ReactNode {
  const date = new Date(at);
  const seconds = (date.getTime() - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return (
    <time dateTime={at} title={date.toLocaleString()}>
      {unit ? new Intl.RelativeTimeFormat('en').format(Math.trunc(seconds / unit[1]), unit[0]) : 'just now'}
    </time>
  );
}

import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Events } from '../../contracts/bus.ts';
import type { Channel } from '../../contracts/live.ts';
import { withLock } from '../sqlite/lock.ts';

/** A full file becomes the older of its subject's two. */
export const FILE_BYTES = 1024 * 1024;

export interface Journal extends Channel {
  /** The events that are still kept, oldest first. */
  history<Subject extends keyof Events>(subject: Subject): Events[Subject][];
}

/**
 * Carries events among the processes that share a home, as lines that are appended to one file for each subject.
 * Appending needs no lock and no reader. Nothing depends on an event, so one that cannot be written is dropped.
 */
export function openJournal(home: string): Journal {
  const folder = join(home, 'events');
  const fileOf = (subject: string): string => join(folder, `${subject}.jsonl`);
  return {
    async publish(subject, event) {
      const file = fileOf(subject);
      try {
        const size = statSync(file, { throwIfNoEntry: false })?.size;
        if (size === undefined) mkdirSync(folder, { recursive: true, mode: 0o700 });
        // The first line end closes a line that a full disk cut short.
        appendFileSync(file, `\n${JSON.stringify(event)}\n`, { mode: 0o600 });
        if (size && size > FILE_BYTES) await turnOver(file);
      } catch {}
    },
    async subscribe(subject, listener) {
      const { follow } = await import('./follow.ts');
      return follow(fileOf(subject), (lines) => eventsIn(lines).forEach((event) => listener(event)));
    },
    history: (subject) => [`${fileOf(subject)}.old`, fileOf(subject)].flatMap((file) => eventsIn(textOf(file))),
  };
}

/** Of the processes that found the file full, the second would put an almost empty one in the place of the history. */
function turnOver(file: string): Promise<void> {
  return withLock(`${file}.lock`, async () => {
    if (statSync(file).size > FILE_BYTES) renameSync(file, `${file}.old`);
  });
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function eventsIn(lines: string): never[] {
  return lines.split('\n').flatMap((line) => {
    try {
      return line ? [JSON.parse(line) as never] : [];
    } catch {
      return [];
    }
  });
}

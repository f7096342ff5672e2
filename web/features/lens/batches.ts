import { MOST_REWORDED_TEXTS } from '../../../contracts/lens.ts';
import type { Rewording } from '../../../contracts/operations/reasoning/reword.ts';
import type { Lens } from '../../../contracts/operations/reasoning/shapes.ts';
import { client } from '../live/client.ts';

/** Long enough for a screen to fill, and for a level that was only passed through to go again. */
const GATHERING_MILLISECONDS = 200;

interface Wish {
  text: string;
  isWanted(): boolean;
  resolve(rewording: Rewording): void;
  reject(error: unknown): void;
}

const gathering = new Map<string, Wish[]>();

/** Texts that are asked for together go in one call. One that is no longer wanted by then is not sent. */
export function rewordInBatch(
  { repo, lens, text }: { repo?: string; lens: Lens; text: string },
  isWanted: () => boolean,
): Promise<Rewording> {
  const key = `${lens} ${repo}`;
  if (!gathering.has(key)) {
    const wishes: Wish[] = [];
    gathering.set(key, wishes);
    setTimeout(() => {
      gathering.delete(key);
      void send(repo, lens, wishes);
    }, GATHERING_MILLISECONDS);
  }
  return new Promise((resolve, reject) => gathering.get(key)!.push({ text, isWanted, resolve, reject }));
}

async function send(repo: string | undefined, lens: Lens, wishes: Wish[]): Promise<void> {
  const batch: Wish[] = [];
  while (wishes.length > 0 && batch.length < MOST_REWORDED_TEXTS) {
    const wish = wishes.shift()!;
    if (wish.isWanted()) batch.push(wish);
    else wish.reject(new Error('The text left the screen before it was sent.'));
  }
  if (batch.length === 0) return;
  await client.call('reword', { repo, lens, texts: batch.map(({ text }) => text) }).then(
    ({ rewordings }) => batch.forEach(({ resolve }, index) => resolve(rewordings[index]!)),
    (error: unknown) => batch.forEach(({ reject }) => reject(error)),
  );
  return send(repo, lens, wishes);
}

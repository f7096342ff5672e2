import type { Session } from './operation.ts';
import type { Narration } from './operations/pages/result.ts';
import type { Repository } from './repository.ts';

/** The files that every set of context pages has. */
export const MAIN_PAGES = {
  overview: 'CONTEXT.md',
  index: 'FILES.md',
  signatures: 'SIGNATURES.md',
  result: 'context.json',
} as const;

/** Every other page is in one of these folders, and has this ending. */
export const PAGE_FOLDERS = ['parts', 'modules'] as const;
export const PAGE_ENDING = '.context.md';

/** It lists what was written into a folder. It is also an ignore file, which keeps the pages out of the index. */
export const PAGES_MANIFEST = '.codeatlas-context';

export const MAX_ISSUE_CHARACTERS = 100_000;

export interface PageText {
  path: string;
  text: string;
}

declare module './bus.ts' {
  interface Requests {
    /** Has a model introduce pages that were made for a caller who may read code. Without consent, there is no reply for any. */
    'summarizer.narrate': {
      message: {
        repository: Repository;
        session: Pick<Session, 'credential' | 'patienceMilliseconds' | 'signal'>;
        pages: PageText[];
      };
      reply: Narration[];
    };
  }
}

/** Such a name leads nowhere but into the set's own folder, on any file system. */
export function isPagePath(path: string): boolean {
  if (Object.values<string>(MAIN_PAGES).includes(path)) return true;
  const [, folder, name] = /^(\w+)\/([a-z\d_][a-z\d_.-]{0,150})$/.exec(path) ?? [];
  return PAGE_FOLDERS.some((each) => each === folder) && name!.endsWith(PAGE_ENDING) && !isDeviceName(name!);
}

/** Windows takes these for devices, whatever their ending. */
export function isDeviceName(name: string): boolean {
  return /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/.test(name);
}

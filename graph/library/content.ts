import { hash } from 'node:crypto';
import type { AssetContent } from '../../contracts/library.ts';

const FRONT_MATTER = /^---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** Without companions it is the SHA-256 of the text. Pins rest on it, so it never changes. */
export function hashOf({ text, companions }: AssetContent): string {
  const whole = [text, ...companions.flatMap((each) => [each.path, each.text])];
  return hash('sha256', companions.length === 0 ? text : JSON.stringify(whole));
}

export function partsOf(text: string): { frontMatter?: string; body: string; bodyLine: number } {
  const [whole = '', frontMatter] = FRONT_MATTER.exec(text) ?? [];
  return {
    frontMatter,
    bodyLine: whole.split('\n').length,
    body: text
      .slice(whole.length)
      .replace(/^\s*\n/, '')
      .trimEnd(),
  };
}

/** A rough measure, as models differ. */
export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / 4);
}

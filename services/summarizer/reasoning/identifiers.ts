import { distinct } from '../../../graph/collections.ts';

/** Names, with what joins them into paths, ids and URLs, and a flag's dashes. */
const TOKEN =
  /(?:(?<![\w-])--)?(?:\.{1,2}\/|[@#/])?[\p{ID_Continue}$]+(?:(?:\.|::?|:\/\/|\/@?|-)[\p{ID_Continue}$]+)*(?:\((?!e?s\)))?/gu;
const LOOKS_LIKE_CODE =
  /[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}|_|\$\p{L}|\($|^(?:--|[@#/]|\.+\/)\p{L}|::|:\/\/|\/.*[./]|[\p{L}\d]\.\p{L}/u;
/** Such as `e.g.`, which looks like code and is not. */
const PROSE = /^(?:\p{L}\.)+\p{L}$/u;
const QUOTED = /```\w*\n[^]*?```|`([^`\n]+)`/g;

/** What in a text must stay as it is: whatever is in backticks, and whatever is spelled as only code is. */
export function identifiersOf(text: string): string[] {
  const quoted = [...text.matchAll(QUOTED)].flatMap(([, inner]) => inner?.trim().replace(/\(\)$/, '') || []);
  const tokens = text.replace(QUOTED, (whole, inner?: string) => (inner ? ' ' : whole)).match(TOKEN) ?? [];
  const spelled = tokens.filter((token) => LOOKS_LIKE_CODE.test(token) && !PROSE.test(token) && /\p{L}/u.test(token));
  return distinct([...quoted, ...spelled.map((token) => token.replace(/\($/, ''))]);
}

/** Whether a text has this name whole, and not as a part of a longer word. */
export function mentions(text: string, name: string): boolean {
  const escaped = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return new RegExp(`(?<![\\p{ID_Continue}$])${escaped}(?![\\p{ID_Continue}$])`, 'u').test(text);
}

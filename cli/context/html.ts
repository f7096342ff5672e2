const HIDDEN = /<(script|style|nav|footer|svg)(?=[\s>])(?![^<>]*\/>)[^]*?(?:<\/\1\s*>|$)|<!--[^]*?(?:-->|$)/gi;
/** A quoted value may hold a `>`. */
const TAG = /<[a-z!?/](?:[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*|[^<>]*)>/gi;
/** Those that code is made of. Any other name stands between words. */
const SIGNS = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));
const LAST_CODE_POINT = 0x10ffff;

/** Only words are searched for, so this need not be a faithful rendering. */
export function wordsIn(html: string): string {
  return html
    .replace(HIDDEN, ' ')
    .replace(/<\/(?:title|h\d|p|div|li)>/gi, '\n')
    .replace(TAG, ' ')
    .replace(/&(#?\w+);/g, (_, name: string) => characterOf(name))
    .replace(/[ \t]+/g, ' ');
}

function characterOf(name: string): string {
  if (!name.startsWith('#')) return SIGNS.get(name) ?? ' ';
  const code = Number(`0${name.slice(1)}`);
  return Number.isInteger(code) && code >= 32 && code <= LAST_CODE_POINT ? String.fromCodePoint(code) : ' ';
}

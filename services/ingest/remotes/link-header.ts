/** A target, or one of its parameters with a quoted or a bare value. */
const TOKEN = /<([^>]*)>|;\s*([^\s=;,]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;,]*))/g;

/** The address of the next page in a `Link` header. To miss it would make a part of a list look like the whole. */
export function nextLinkIn(header: string): string | undefined {
  let target: string | undefined;
  for (const [, address, name, quoted, bare] of header.matchAll(TOKEN)) {
    target = address ?? target;
    if (name?.toLowerCase() === 'rel' && (quoted ?? bare!).toLowerCase().split(' ').includes('next')) return target;
  }
  return undefined;
}

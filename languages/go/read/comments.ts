const DIRECTIVE = /^\/\/(?:[a-z]+:\S|export |line |nolint\b)/;

/** The comment that ends on the line before this one, without its markers and without directives. */
export function docAbove(text: string, offset: number): string | undefined {
  const lineStart = (end: number): number => (end > 0 ? text.lastIndexOf('\n', end - 1) + 1 : 0);
  const lines: string[] = [];
  let start = lineStart(offset);
  while (start > 0) {
    const above = lineStart(start - 1);
    const line = text.slice(above, start).trim();
    if (!line.startsWith('//')) {
      const opening = !lines.length && line.endsWith('*/') ? text.lastIndexOf('/*', start) : -1;
      if (opening < 0 || text.slice(lineStart(opening), opening).trim()) break;
      return text.slice(opening + 2, text.lastIndexOf('*/', start)).trim() || undefined;
    }
    if (!DIRECTIVE.test(line)) lines.push(line.replace(/^\/\/ ?/, ''));
    start = above;
  }
  return lines.reverse().join('\n').trim() || undefined;
}

/** The rest of a paragraph that starts with `Deprecated:`. */
export function adviceIn(doc: string | undefined): string | undefined {
  return doc?.includes('Deprecated:') ? /(?:^|\n)Deprecated:([^]*?)(?:\n\n|$)/.exec(doc)?.[1] : undefined;
}

const SEARCHED_CHARACTERS = 4000;
const LONGEST_SUMMARY = 200;

/** One line made of a document's title and first paragraph. */
export function markdownSummary(text: string): string | undefined {
  const start = text.slice(0, SEARCHED_CHARACTERS);
  const frontMatter = /^\s*--- *\n[^]*?\n--- *\n/.exec(start)?.[0] ?? '';
  let title = /^title: *["']?(.+?)["']? *$/m.exec(frontMatter)?.[1];
  let paragraph: string | undefined;
  const blocks = start
    .slice(frontMatter.length)
    .replace(/^(```|~~~)[^]*?(^\1|$(?!\n))|<!--[^]*?-->/gm, '')
    .replace(/^(.+)\n(=+|-+) *$/gm, '# $1')
    .replace(/^#+ .*/gm, '\n$&\n')
    .split(/\n\s*\n/);
  for (const block of blocks) {
    const words = plainText(block);
    if (/^#+ /.test(words)) title ??= words.replace(/^#+ | #+$/g, '');
    else if (/^[\p{L}\p{N}]/u.test(words) && !/^import .* from /.test(words)) paragraph = words;
    if (paragraph) break;
  }
  const characters = [...[title, paragraph].filter(Boolean).join(': ')];
  if (characters.length > LONGEST_SUMMARY) return `${characters.slice(0, LONGEST_SUMMARY).join('').trimEnd()}…`;
  return characters.join('') || undefined;
}

function plainText(markdown: string): string {
  return markdown
    .replace(/!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])|<\/?[a-z][^>]*>/g, '')
    .replace(/\[([^\]]*)\](\([^)]*\)|\[[^\]]*\])/g, '$1')
    .replace(/\*+(?=\S)|(?<=\S)\*+|`|^> /gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

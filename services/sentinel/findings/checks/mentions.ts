/** Something that a document names. */
export interface Mention {
  kind: 'link' | 'path' | 'tool' | 'command';
  /** A command is the whole of what is typed. */
  text: string;
  line: number;
}

const LONGEST_ROW = 2000;
const SHELL = /^(?:|sh|bash|shell|zsh|console|shell-session)$/;
const PATH = /^(?:\.\/)?((?:[\w.@-]+\/)+[\w.-]+\.[a-z]{1,5})(?::\d+(?:-\d+)?|::[\w.]+)?$/;
const TOOL = /^([a-z]+(?:_[a-z\d]+)+)(?:\(.*\))?$/;
/** The line speaks of the past, or of what a reader could make. */
const NOT_A_CLAIM =
  /\b(?:e\.g\.|for (?:example|instance)|such as|example|suppose|imagine|say|like|create[sd]?|generate[sd]?|writes?|your|new file|named|called|removed|deleted|renamed|moved|no longer|formerly|used to|previously|planned|will|would|if)\b/i;

/** What a Markdown or reStructuredText document names in links, code spans and shell blocks. */
export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  let fence: { marks: string; isShell: boolean } | undefined;
  let isAboutTools = false;
  const sampled = new Set<string>();
  for (const [index, row] of text.split('\n').entries()) {
    const add = (kind: Mention['kind'], found: string | undefined): void =>
      void (found && mentions.push({ kind, text: found, line: index + 1 }));
    const [, marks, language = ''] = /^\s*(`{3,}|~{3,})\s*([\w-]*)/.exec(row) ?? [];
    if (marks && (!fence || marks.startsWith(fence.marks))) {
      fence = fence ? undefined : { marks, isShell: SHELL.test(language) };
    } else if (fence) {
      for (const [, path] of row.slice(0, LONGEST_ROW).matchAll(/(?:^|\s)([\w./@-]+):\d/g)) sampled.add(path!);
      if (fence.isShell) for (const part of row.split(/&&|;/)) add('command', part.trim().replace(/^\$ /, ''));
    } else if (row.length <= LONGEST_ROW) {
      if (row.startsWith('#')) isAboutTools = /\btools\s*$/i.test(row);
      const prose = row.replace(/`+[^`]*`+/g, '`');
      for (const [, target] of prose.matchAll(/\]\(([\w./@%-]+)(?:#[^)\s]*)?\)/g)) add('link', target);
      if (NOT_A_CLAIM.test(prose)) continue;
      for (const { 0: whole, 1: code, index: start } of row.matchAll(/`{1,2}([^`]+)`{1,2}/g)) {
        const [before, after] = [row.slice(0, start), row.slice(start + whole.length)];
        const isTool =
          /\btool $/i.test(before) || /^ (?:MCP )?tool\b/.test(after) || (isAboutTools && /^[-*|] +\**$/.test(before));
        if (isTool) add('tool', TOOL.exec(code!)?.[1]);
        // As the text of a link, it is judged by the link.
        if (!after.startsWith('](')) add('path', PATH.exec(code!)?.[1]);
        if (code!.includes(' ')) add('command', code);
      }
    }
  }
  // Prose that explains a sample of output speaks of the sample's files.
  return mentions.filter(({ kind, text: path }) => kind !== 'path' || !sampled.has(path));
}

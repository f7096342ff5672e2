const KEPT = [
  /@\$?"[^"]*(?:""[^"]*)*"/,
  /(?<quotes>"{3,})[^]*?\k<quotes>/,
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/,
  /'(?:[^'\\\n]|\\.[^'\n]*)'/,
  /\/\*[^]*?\*\//,
  /\/\/.*/,
];
const LINE_START = /(?<newline>\n)[ \t]*(?:\/\/.*|#(?![ \t]*(?:if|elif|else|endif)\b).*)?/;
const UNREAD = new RegExp(`(${KEPT.map(({ source }) => source).join('|')})|${LINE_START.source}`, 'g');
const DIRECTIVE = /^#[ \t]*(if|elif|else|endif)\b(.*)/;

/**
 * What the parser is given, line for line. Indentation, comment lines and directives are half of a typical file, and
 * the parser pays for each character.
 */
export function codeOf(source: string): string {
  const code = `\n${source}`.replace(UNREAD, '$1$3').slice(1);
  return code[0] === '#' || code.includes('\n#') ? withoutConditions(code.split('\n')) : code;
}

/**
 * No symbols are known to be defined, so every branch of an `#if` is read where each holds whole statements or members.
 * Where they are alternatives for a part of one, only the first is.
 */
function withoutConditions(lines: string[]): string {
  const open: { starts: number[]; conditions: string[] }[] = [];
  for (const [at, line] of lines.entries()) {
    const [, word, condition] = DIRECTIVE.exec(line) ?? [];
    if (!word) continue;
    lines[at] = '';
    if (word === 'if') open.push({ starts: [], conditions: [] });
    const group = open.at(-1);
    if (!group) continue;
    group.starts.push(at);
    if (word !== 'endif') {
      group.conditions.push(condition!.trim());
      continue;
    }
    const { starts, conditions } = open.pop()!;
    const before = lines.findLast((each, index) => index < starts[0]! && each.trim() !== '') ?? '';
    const branches = conditions.map((_, index) => lines.slice(starts[index], starts[index + 1]).join('\n'));
    const mayStandTogether = endsWhole(before) && branches.every((branch) => endsWhole(branch) && isBalanced(branch));
    const isLive = conditions.map((each) => !/^false\b/.test(each));
    isLive.forEach((live, index) => {
      if (!live || (!mayStandTogether && index > isLive.indexOf(true)))
        lines.fill('', starts[index], starts[index + 1]);
    });
  }
  return lines.join('\n');
}

function endsWhole(code: string): boolean {
  return /(?:^|[;{}])(?:\s*\/\/.*)?$/.test(code.trimEnd().slice(-200));
}

function isBalanced(code: string): boolean {
  const count = (bracket: string): number => code.split(bracket).length;
  return count('{') === count('}') && count('(') === count(')') && !/^\s*(?:else|catch|finally)\b/.test(code);
}

import { structuredPatch } from 'diff';
import { maskSecrets } from '../../languages/secrets.ts';

/** What one text has in place of another's middle. So many characters at the start and the end are the same. */
export interface Difference {
  head: number;
  text: string;
  tail: number;
}

const LONGEST_SHOWN_LINE = 400;
/** The user names variables and headers, so a name does not tell whether its value is secret. Nor does a URL. */
const VARIABLE_OR_HEADER =
  /((?:^|[\s{,…])"?(?:[A-Z][\w-]*|[a-z]+(?:-\w+)+|authorization|url)"?\s*[:=]\s*)("(?:[^"\\]|\\.)*"|'[^']*')/g;
/** A key stays with its value, since a secret is known by its key. */
const PIECE = /(?:"(?:[^"\\\n]|\\.)*"|[^{},\n])+|[{},\n]/g;
const OUR_VARIABLE = /CODEATLAS_CONFIG|XDG_\w+_HOME|\bPATH|NODE_EXTRA_CA_CERTS|(HTTPS|NO)_PROXY/;

/** A unified diff without what is around the change, which holds other servers' keys. Nothing stands for no file. */
export function diffLines(path: string, before: string | undefined, after: string | undefined): string[] {
  const { hunks } = structuredPatch('', '', before ?? '', after ?? '', '', '', { context: 0 });
  const isSettings = /\.(json|toml)$/.test(path);
  const shown = (line: string): string => {
    const masked = maskSecrets(isSettings ? withoutValues(line) : line, path).trimEnd();
    return masked.length > LONGEST_SHOWN_LINE ? `${masked.slice(0, LONGEST_SHOWN_LINE)}…` : masked;
  };
  return [
    `--- ${before === undefined ? '/dev/null' : path}`,
    `+++ ${after === undefined ? '/dev/null' : path}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
      const [old, now] = ['-', '+'].map((sign) =>
        lines.filter((line) => line[0] === sign).map((line) => line.slice(1)),
      );
      const [removed, added] = [changedIn(old!, now!), changedIn(now!, old!)];
      return [
        `@@ -${rangeOf(oldStart, oldLines)} +${rangeOf(newStart, newLines)} @@`,
        ...removed.map((line) => `-${shown(line)}`),
        ...added.map((line) => `+${shown(line)}`),
      ];
    }),
  ];
}

export function differenceOf(original: string, text: string): Difference {
  const { head, tail } = sharedEndsOf(original, text);
  return { head, text: original.slice(head, original.length - tail), tail };
}

/** One line can hold a whole file, so the pieces at its start and end that both sides share are left out. */
function changedIn(lines: string[], others: string[]): string[] {
  if (lines.length === 0 || others.length === 0) return lines;
  const [own, other] = [lines, others].map((each) => each.join('\n').match(PIECE) ?? []);
  const { head, tail } = sharedEndsOf(own!, other!);
  const middle = own!.slice(head, own!.length - tail).join('');
  return `${head > 0 ? '…' : ''}${middle}${tail > 0 && (middle || head === 0) ? '…' : ''}`.split('\n');
}

function sharedEndsOf(one: string | string[], other: string | string[]): { head: number; tail: number } {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return { head, tail };
}

function withoutValues(line: string): string {
  return line
    .replace(VARIABLE_OR_HEADER, (whole, key: string) => (OUR_VARIABLE.test(key) ? whole : `${key}"***"`))
    .replace(/(?<=Bearer )[^\s"']+/gi, '***');
}

/** An empty range goes by the line before it. */
function rangeOf(start: number, lines: number): string {
  return `${lines === 0 ? start - 1 : start},${lines}`;
}

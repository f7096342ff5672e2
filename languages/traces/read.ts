import { stripVTControlCharacters } from 'node:util';
import { ALL_LANGUAGES, conventionsOf } from '../registry.ts';
import type { Failure, TraceReader } from './model.ts';

/** No frame is this long, and the readers' patterns stay quick. */
const LONGEST_LINE = 4000;
const MOST_ESCAPINGS = 3;
/** A Windows path also holds `\n`, but never before a frame. */
const ESCAPED_FRAME = /\\n(?:[ |]|\\{1,4}t){1,40}(?:at |File \\*")/;
const ESCAPES: Record<string, string> = { n: '\n', r: '', t: '\t' };

/** The failures in pasted text, in the language that has the most frames in it. */
export function readTrace(
  text: string,
  readers: readonly TraceReader[],
): { reader: TraceReader; failures: Failure[] } | undefined {
  // Pasting doubles line breaks and pads lines, and readers look at the line beside a frame.
  const lines = linesOf(text, MOST_ESCAPINGS)
    .map((line) => stripVTControlCharacters(line).slice(0, LONGEST_LINE).trimEnd())
    .filter(Boolean);
  const frameCount = ({ failures }: { failures: Failure[] }): number => failures.flatMap(({ frames }) => frames).length;
  return readers
    .map((reader) => ({ reader, failures: reader.read(lines) }))
    .filter(({ failures }) => failures.length > 0)
    .sort((a, b) => frameCount(b) - frameCount(a))[0];
}

export async function loadTraceReaders(): Promise<TraceReader[]> {
  return (await Promise.all(ALL_LANGUAGES.map(conventionsOf))).flatMap(({ traces }) => traces ?? []);
}

/** Logs keep a trace in a JSON string, or in several, and syslog writes a line break as `#012`. */
function linesOf(text: string, escapings: number): string[] {
  const lines = text.replaceAll('\u00A0', ' ').split(/\r\n?|\n|#012/);
  if (escapings === 0) return lines;
  return lines.flatMap((line) => {
    const inner = stringsIn(line) ?? (ESCAPED_FRAME.test(line) ? [unescaped(line)] : undefined);
    return inner?.flatMap((each) => linesOf(each.replace(/\r?\n$/, ''), escapings - 1)) ?? line;
  });
}

/** Of a line that ends in a JSON object, the strings that hold line breaks or a frame. */
function stringsIn(line: string): string[] | undefined {
  const start = line.indexOf('{"');
  if (start < 0) return undefined;
  const strings: string[] = [];
  try {
    JSON.parse(line.slice(start), (_key, value: unknown) => {
      if (typeof value === 'string' && /\n|^\s|^Traceback|Error\b/.test(value)) strings.push(value);
      return value;
    });
  } catch {
    return undefined;
  }
  return strings.length > 0 ? strings : undefined;
}

function unescaped(line: string): string {
  return line.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string | undefined, sign: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[sign] ?? sign),
  );
}

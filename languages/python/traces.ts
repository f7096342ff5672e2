import {
  BARE_PATH,
  errorIn,
  type Failure,
  type Frame,
  namesOf,
  type Place,
  type TraceReader,
} from '../traces/model.ts';

const FRAME = /File "([^"]+)", line (\d+),?(?: in (\S+))?/g;
/** Pytest's short format names the function after the place. Its long one names the error there, or nothing. */
const PYTEST_FRAME = new RegExp(String.raw`(?:^|\s)(${BARE_PATH}\.py):(\d+):(?: in (\S+)| [\w.]+)?\s*$`);
const PYTEST_TITLE = /(?<!_)_{3,} \S.* _{3,}\s*$/;
const START = /Traceback \(most recent call last\)|\+-+ \d+ -+\s*$|\(most recent call first\)/;

interface Printed extends Failure {
  /** Of its frames in their lines, which tells where a log's prefix or a group's bar ends. */
  column: number;
  isInnermostFirst: boolean;
}

export const traces: TraceReader = {
  name: 'Python',
  read,
  placeOf,
  sourceNames: (fileName) => [fileName],
  sourceFile: /\.py$/,
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg'],
};

function read(lines: readonly string[]): Failure[] {
  const printed: Printed[] = [];
  let current: Printed | undefined;
  let isInGroup = false;
  let listing: Pick<Frame, 'function' | 'source'> = {};
  const open = (): Printed =>
    (current ??=
      printed[
        printed.push({
          message: '',
          role: isInGroup ? 'member' : 'raised',
          frames: [],
          column: 0,
          isInnermostFirst: false,
        }) - 1
      ]!);

  lines.forEach((line, place) => {
    const link = /was the direct cause of the following|During handling of the above/.exec(line)?.[0];
    if (link && current) current.role = link.startsWith('was') ? 'cause' : 'handled';
    if (link || START.test(line) || PYTEST_TITLE.test(line)) {
      if (/\+-+ \d+ -/.test(line)) isInGroup = true;
      else if (!link && !line.includes('|')) isInGroup = false;
      [current, listing] = [undefined, {}];
      if (line.includes('call first')) open().isInnermostFirst = true;
    }
    const quoted = (column: number): string | undefined => sourceIn(lines[place + 1], column);
    const frames = [...line.matchAll(FRAME)];
    for (const { 1: file, 2: number, 3: name, index } of frames) {
      open().column = index;
      current!.frames.push({ file: file!, line: Number(number), function: functionOf(name), source: quoted(index) });
    }
    if (frames.length > 0) return;

    const match = PYTEST_FRAME.exec(line);
    if (match) {
      const rest = match[3] ? { function: functionOf(match[3]), source: quoted(line.indexOf(match[1]!)) } : listing;
      open().frames.push({ file: match[1]!, line: Number(match[2]), ...rest });
      listing = {};
      return;
    }
    listing.function ??= /\sdef (\w+)\(/.exec(line)?.[1];
    listing.source ??= /(?:^|\s)> {3,}(\S.*)/.exec(line)?.[1]?.trim();
    const said = /(?:^|\s)E {3,}(\S.*)/.exec(line)?.[1];
    if (said) open().message ||= said.trim();
    else if (current?.frames.length) current.message ||= messageIn(line, current.column) ?? '';
  });

  // What led to an exception that was handled was handled with it.
  for (let place = printed.length - 2; place >= 0; place--) {
    if (printed[place]!.role === 'cause' && printed[place + 1]!.role === 'handled') printed[place]!.role = 'handled';
  }
  const rank = ({ role }: Failure): number => ({ cause: 0, member: 0, raised: 1, handled: 2 })[role];
  return printed
    .filter(({ frames }) => frames.length > 0)
    .map(({ message, role, frames, isInnermostFirst }) => ({
      message,
      role,
      frames: isInnermostFirst ? frames : frames.toReversed(),
    }))
    .sort((a, b) => rank(a) - rank(b));
}

/** A quoted line is indented further than its frame. */
function sourceIn(line: string | undefined, column: number): string | undefined {
  const text = line?.slice(column);
  return text?.startsWith('  ') && !text.includes('File "') ? text.trim() || undefined : undefined;
}

/** The message stands two columns before the frames. */
function messageIn(line: string, column: number): string | undefined {
  if (line.slice(column).startsWith(' ')) return undefined;
  const text = line.slice(Math.max(0, column - 2));
  return /^[A-Za-z_][\w.<>]*(?::|$)/.test(text) ? text.trim() : errorIn(line);
}

function functionOf(name: string | undefined): string | undefined {
  return name?.startsWith('<') ? undefined : name;
}

function placeOf(path: string): Place {
  const names = namesOf(path);
  const start = names.findLastIndex((name) => /^(?:site|dist)-packages$|\.egg$/.test(name)) + 1;
  if (start > 0) return { kind: 'dependency', names: names.slice(start) };
  const isRuntime = /^<|\/lib(?:64)?\/(?:python|pypy)\d[\d.t]*\/|\/python[^/]*\/(?:[^/]+\/){0,2}Lib\//i.test(path);
  return isRuntime ? { kind: 'runtime', names: [] } : { kind: 'own', names };
}

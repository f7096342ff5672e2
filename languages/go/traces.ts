import { BARE_PATH, type Failure, namesOf, type Place, type TraceReader } from '../traces/model.ts';

const PLACE = new RegExp(String.raw`(?:^|\s)(${BARE_PATH}\.go):(\d+)(?: \+0x[\da-f]+)?(?: fp=.*| \(0x[\da-f]+\))?\s*$`);
const FUNCTION = /(\S+?)(?:\([^()]*\))?(?: in goroutine \d+)?\s*$/;
const MESSAGE = /\b(?:panic(?: serving \S+| recovered)?|fatal error): .*|WARNING: DATA RACE/;
const GOROUTINE = /\bgoroutine \d+ .*\[.*\]:\s*$/;

export const traces: TraceReader = {
  name: 'Go',
  read,
  placeOf,
  sourceNames: (fileName) => [fileName],
  sourceFile: /\.go$/,
  manifests: ['go.mod'],
};

/** The goroutine that failed is printed first. The others of a dump only stood by. */
function read(lines: readonly string[]): Failure[] {
  const failures: Failure[] = [];
  let current: Failure | undefined;
  let isBystander = false;
  for (const [index, line] of lines.entries()) {
    const message = MESSAGE.exec(line)?.[0].trim();
    if (message && (!current || current.frames.length)) {
      failures.push((current = { message, role: 'raised', frames: [] }));
      isBystander = false;
    } else if (GOROUTINE.test(line) && current?.frames.length) isBystander = true;
    const [, file, number] = (!isBystander && PLACE.exec(line)) || [];
    if (!file) continue;
    if (!current) failures.push((current = { message: '', role: 'raised', frames: [] }));
    const written = FUNCTION.exec(lines[index - 1] ?? '')?.[1] ?? '';
    // What lies above `panic` is the handler that recovered and printed the trace.
    if (written === 'panic') current.frames = [];
    else current.frames.push({ file, line: Number(number), function: functionOf(written) });
  }
  return failures.filter(({ frames }) => frames.length);
}

/** `example.com/shop/cart.(*Cart[...]).Add.func1` is within `Cart.Add`. */
function functionOf(written: string): string | undefined {
  const [, ...names] = written
    .slice(written.lastIndexOf('/') + 1)
    .replace(/\[\.\.\.\]|[(*)]|-fm$|-range\d+/g, '')
    .split('.');
  return names.filter((name) => !/^(?:func|gowrap|deferwrap)?\d+$/.test(name)).join('.') || undefined;
}

function placeOf(path: string): Place {
  const [, module, rest] = /^(?:.*\/pkg\/mod\/)?(.+?)@v\d[^/]*\/(.*)$/.exec(path) ?? [];
  if (module && module !== 'golang.org/toolchain') {
    // The module cache writes a capital as `!` and its small letter.
    const packageName = module.replace(/!(\w)/g, (_, letter: string) => letter.toUpperCase());
    return { kind: 'dependency', names: namesOf(rest!), packageName };
  }
  const vendored = /\/vendor\/(.*)/.exec(path)?.[1];
  if (vendored) return { kind: 'dependency', names: namesOf(vendored) };
  const isInGoRoot = /\/(?:(?:local|lib|Program Files)\/[Gg]o(?:lang)?(?:-[\d.]+)?|go[\d.]+|libexec|x64)\/src\//.test(
    path,
  );
  const isTrimmed = /^(?:runtime|testing|reflect|sync|net\/http)\/[^/]+$/.test(path);
  return { kind: module || isInGoRoot || isTrimmed ? 'runtime' : 'own', names: namesOf(path) };
}

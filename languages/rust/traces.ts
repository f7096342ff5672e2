import { type Failure, namesOf, type Place, type TraceReader } from '../traces/model.ts';

/** Before Rust 1.73 the message came first, in quotes. Since 1.91 the thread's id follows its name. */
const PANIC = /\bthread '.*?'(?: \(\d+\))? panicked at (?:'(.*)', )?(\S.*?\.rs):(\d+)/;
const FUNCTION = /(?:^|\s)\d+:\s+(?:0x[\da-f]+ - )?(\S.*)$/;
const LOCATION = /\bat (\S.*?\.rs):(\d+)(?::\d+)?\s*$/;
const REGISTRY = /\/(?:registry\/src\/[^/]+\/(.+?)-\d+\.\d+\.\d+[^/]*|git\/checkouts\/(.+?)-[\da-f]{16}\/[^/]+)\/(.*)/;

export const traces: TraceReader = {
  name: 'Rust',
  read,
  placeOf,
  sourceNames: (fileName) => [fileName],
  sourceFile: /\.rs$/,
  manifests: ['Cargo.toml'],
};

function read(lines: readonly string[]): Failure[] {
  const failures: Failure[] = [];
  /** A panic names its place. A backtrace that follows has it too. */
  let isOnlyPlace = false;
  let message = '';
  let name: string | undefined;
  for (const [index, line] of lines.entries()) {
    const panic = PANIC.exec(line);
    const location = LOCATION.exec(line);
    if (panic) {
      const frames = [{ file: panic[2]!, line: Number(panic[3]) }];
      failures.push({ message: panic[1] ?? lines[index + 1]?.trim() ?? '', role: 'raised', frames });
      isOnlyPlace = true;
    } else if (location && name !== undefined) {
      if (!failures.length) failures.push({ message, role: 'raised', frames: [] });
      const { frames } = failures.at(-1)!;
      const frame = { file: location[1]!, line: Number(location[2]), function: functionOf(name) };
      if (isOnlyPlace && frame.line === frames[0]!.line && frame.file.endsWith(frames[0]!.file)) {
        frames.shift();
        isOnlyPlace = false;
      }
      frames.push(frame);
      name = undefined;
    } else {
      name = FUNCTION.exec(line)?.[1];
      message ||= /\bError: .*/.exec(line)?.[0] ?? '';
    }
  }
  return failures;
}

/** `Type.method` or `function`. A closure counts as the function that holds it. */
function functionOf(written: string): string | undefined {
  let path = written.trim().replace(/::h[\da-f]{16}$|\[[\da-f]+\]|::\{\{?closure[^:]*/g, '');
  path = path
    .replace(/<impl (?:.* for )?(.*)>(?=::\w+$)/, '$1')
    .replace(/^<&?(?:mut )?(.*?)(?: as .*)?>(?=::\w+)/, '$1');
  for (let before = ''; before !== path;) [before, path] = [path, path.replace(/(?:::)?<[^<>]*>/g, '')];
  const [last, owner] = path.split('::').reverse();
  if (!last || !/^\w+$/.test(last)) return undefined;
  return owner && /^[A-Z]\w*$/.test(owner) ? `${owner}.${last}` : last;
}

function placeOf(path: string): Place {
  if (/^\/rustc\/|\/rustlib\/src\/|^(?:\.\/)?library\/(?:std|core|alloc|test)\//.test(path))
    return { kind: 'runtime', names: [] };
  const [, published, checkedOut, rest] = REGISTRY.exec(path) ?? [];
  return rest
    ? { kind: 'dependency', names: namesOf(rest), packageName: published ?? checkedOut }
    : { kind: 'own', names: namesOf(path) };
}

import { errorIn, type Failure, namesOf, type Place, type TraceReader } from '../traces/model.ts';

/** Other languages have their own words for `at`, `in` and `line`. Mono puts an offset before `in`. */
const FRAME =
  /(?<![^\s"])\p{L}+ ([^\s(]+)\s?\([^()]*\)(?:\+\w+\(\))?(?: \[0x\w+\])? \p{L}+ (.+?\.cs):(?:\p{L}+ )?(\d+)/u;
const INNER = /---> (?:\(Inner Exception #\d+\) )?/;
const END_OF_INNER = /--- End of inner exception stack trace ---|<---/;

export const traces: TraceReader = {
  name: '.NET',
  read,
  placeOf,
  sourceNames: (fileName) => [fileName],
  sourceFile: /\.cs$/,
  manifests: [],
};

/** The messages come first, outermost first. Then come the frames, those of the innermost exception first. */
function read(lines: readonly string[]): Failure[] {
  const chains: Failure[][] = [];
  let open: Failure[] = [];
  for (const line of lines) {
    const frame = FRAME.exec(line);
    if (END_OF_INNER.test(line) && !frame) {
      if (open.length > 1) open.pop();
      continue;
    }
    const [outer, ...inner] = frame ? [''] : line.split(INNER);
    const message = errorIn(outer!);
    if (message || (!open.length && (frame || inner.length))) {
      open = [{ message: message ?? '', role: 'raised', frames: [] }];
      chains.push([...open]);
    }
    for (const each of inner) {
      open.push({ message: each.trim(), role: line.includes('(Inner Exception #') ? 'member' : 'cause', frames: [] });
      chains.at(-1)!.unshift(open.at(-1)!);
    }
    if (frame) open.at(-1)!.frames.push({ file: frame[2]!, line: Number(frame[3]), function: functionOf(frame[1]!) });
  }
  return chains.flat().filter(({ frames }) => frames.length > 0);
}

/** `Class.Method`, without what the compiler adds for generics, accessors, lambdas and state machines. */
function functionOf(written: string): string | undefined {
  const plain = written.replace(/`\d+|\[[^\]]*\]/g, '').replace(/[.+]<>c\w*/g, '');
  const [, owner, made] = /^(.*?)[.+]<+([^<>]*)>/.exec(plain) ?? /^(.*?)\.(\.?[^.]*)$/.exec(plain) ?? [];
  if (owner === undefined || made === undefined || made.includes('$') || plain.includes('<Main>$')) return undefined;
  const className = owner.split(/[.+]/).at(-1)!;
  const method = /^\.c?ctor$/.test(made) ? className : made.replace(/^(?:get|set|add|remove)_/, '');
  const local = />g__(\w+)\|/.exec(plain)?.[1];
  return [className, method, local].filter(Boolean).join('.');
}

/** The platform's own frames have no file, unless it was built with its sources. */
function placeOf(path: string): Place {
  if (/\/_\/src\/(?:libraries|coreclr)\//.test(path)) return { kind: 'runtime', names: [] };
  return { kind: 'own', names: namesOf(path) };
}

import { errorIn, type Failure, namesOf, type Place, type TraceReader } from '../traces/model.ts';
import { isStandardPackage } from './names.ts';

/** A class loader and a module may precede the class: `at app//com.acme.Shop.buy(Shop.java:12)`. */
const FRAME = /\bat (?:[^\s/(]*\/){0,2}([\p{L}\d_$.]+)\.([\p{L}\d_$<>]+)\(([^\s():]+\.java):(\d+)\)/u;
const LINK = /\b(Caused by|Suppressed): (.*)/;

export const traces: TraceReader = {
  name: 'Java',
  read,
  placeOf,
  sourceNames: (fileName) => [fileName],
  sourceFile: /\.java$/,
  manifests: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
};

function read(lines: readonly string[]): Failure[] {
  const chains: Failure[][] = [];
  const suppressed: Failure[] = [];
  let current: Failure | undefined;
  /** Of the `Suppressed:` that is being read. Its own causes are indented as far. */
  let suppressedColumn = Infinity;
  for (const line of lines) {
    const frame = FRAME.exec(line);
    const link = frame ? null : LINK.exec(line);
    const message = frame || link ? undefined : errorIn(line);
    if (link) {
      if (link[1] === 'Suppressed') suppressedColumn = Math.min(suppressedColumn, link.index);
      else if (link.index < suppressedColumn) suppressedColumn = Infinity;
      const isSuppressed = suppressedColumn < Infinity;
      current = { message: link[2]!.trim(), role: isSuppressed ? 'handled' : 'cause', frames: [] };
      if (!chains.length) chains.push([]);
      (isSuppressed ? suppressed : chains.at(-1)!).push(current);
    } else if ((message && (current?.role !== 'cause' || current.frames.length)) || (frame && !current)) {
      suppressedColumn = Infinity;
      chains.push([(current = { message: message ?? '', role: 'raised', frames: [] })]);
    }
    if (!frame) continue;
    const names = frame[1]!.split('.');
    const className = names.pop()!;
    const file = [...names, frame[3]!].join('/');
    current!.frames.push({ file, line: Number(frame[4]), function: functionOf(className, frame[2]!) });
  }
  // The JVM prints the root cause last.
  return [...chains.flatMap((chain) => chain.toReversed()), ...suppressed].filter(({ frames }) => frames.length > 0);
}

/** As the source names it. A lambda counts as its method, and an anonymous or local class has no certain path. */
function functionOf(className: string, method: string): string | undefined {
  const classes = className.split('$');
  const name = method === '<init>' ? classes.at(-1)! : (/^lambda\$(\w+)\$/.exec(method)?.[1] ?? method);
  if (/^(?:<|\d|(?:static|new|null)$)|\$/.test(name)) return undefined;
  return classes.some((each) => /^\d/.test(each)) ? name : [...classes, name].join('.');
}

/** A frame does not say whose its class is. A library's finds no file of its package. */
function placeOf(path: string): Place {
  const names = namesOf(path);
  if (isStandardPackage(names.slice(0, -1).join('.'))) return { kind: 'runtime', names: [] };
  return { kind: 'own', names: ['src', 'main', 'java', ...names] };
}

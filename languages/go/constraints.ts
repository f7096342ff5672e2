const SYSTEMS = new Set(
  'aix android darwin dragonfly freebsd hurd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos'.split(
    ' ',
  ),
);
const NOT_UNIX = ['js', 'plan9', 'wasip1', 'windows', 'zos'];
const ARCHITECTURES = new Set(
  '386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm'.split(' '),
);
/** Systems that also take the files of another. */
const ALSO: Record<string, string> = { android: 'linux', illumos: 'solaris', ios: 'darwin' };
const MOST_FREE_TAGS = 6;
const LONGEST_CONSTRAINT = 300;

/** What the comments above a package clause ask of a build, in the syntax of `//go:build`. */
export function constraintIn(header: string): string {
  const older = Array.from(
    header.matchAll(/^\/\/ \+build[ \t]+(.*)$/gm),
    ([, terms]) => `(${terms!.trim().replace(/\s+/g, '||').replaceAll(',', '&&')})`,
  );
  const constraint = /^\/\/go:build[ \t]+(.*)$/m.exec(header)?.[1]!.trim() ?? older.join('&&');
  return constraint.length > LONGEST_CONSTRAINT ? '' : constraint;
}

/** All that a file asks of a build: by its `//go:build` line, and by a name such as `poll_linux_arm.go`. */
export function buildConstraint(path: string, written: string): string {
  const [, ...suffixes] = path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/(?:_test)?\.go$/, '')
    .split('_');
  const architecture = ARCHITECTURES.has(suffixes.at(-1)!) && suffixes.pop();
  const system = SYSTEMS.has(suffixes.at(-1)!) && suffixes.pop();
  return [written && `(${written})`, system, architecture].filter(Boolean).join('&&');
}

/** Whether a plain `go build` on Linux takes the file. */
export function isBuiltByDefault(constraint: string): boolean {
  return !constraint || holds(tokensOf(constraint), (tag) => /^(?:linux|unix|amd64|gc|cgo|go1\.\d+)$/.test(tag));
}

/** Whether some build meets both constraints. It errs towards yes. */
export function canBuildTogether(left: string, right: string): boolean {
  if (!left || !right || left === right) return true;
  const tokens = tokensOf(`${left}&&${right}`);
  const tags = [...new Set(tokens.filter((token) => /\w/.test(token)))];
  const free = tags.filter((tag) => !SYSTEMS.has(tag) && !ARCHITECTURES.has(tag) && tag !== 'unix');
  if (free.length > MOST_FREE_TAGS) return true;
  for (const system of SYSTEMS) {
    for (const architecture of ['', ...tags.filter((tag) => ARCHITECTURES.has(tag))]) {
      const given = [system, ALSO[system], architecture, NOT_UNIX.includes(system) ? '' : 'unix'];
      for (let choice = 0; choice < 2 ** free.length; choice++) {
        const isSet = (tag: string): boolean =>
          free.includes(tag) ? !!(choice & (1 << free.indexOf(tag))) : given.includes(tag);
        if (holds(tokens, isSet)) return true;
      }
    }
  }
  return false;
}

function tokensOf(constraint: string): string[] {
  return constraint.match(/[\w.]+|&&|\|\||[!()]/g) ?? [];
}

function holds(tokens: readonly string[], isSet: (tag: string) => boolean): boolean {
  let at = 0;
  const operand = (): boolean => {
    const token = tokens[at++] ?? '';
    if (token === '!') return !operand();
    if (token !== '(') return isSet(token);
    const inner = any();
    at++;
    return inner;
  };
  const series = (operator: string, read: () => boolean): boolean[] => {
    const values = [read()];
    while (tokens[at] === operator) {
      at++;
      values.push(read());
    }
    return values;
  };
  const any = (): boolean => series('||', () => !series('&&', operand).includes(false)).includes(true);
  return any();
}

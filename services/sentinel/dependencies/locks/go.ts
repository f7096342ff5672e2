import { type Entry, type Gap, type Lock, type Need, STANDARD_LIBRARY } from './lock.ts';
import { beside, type Manifests } from './manifests.ts';

/** From this version on, `go.mod` lists every module that the build needs. */
const FIRST_WHOLE_MINOR = 17;

interface Directive {
  /** The file that it is in. */
  path: string;
  verb: string;
  words: string[];
  line: number;
  isIndirect: boolean;
}

/** `go.mod`, with the `go.work` that uses it. */
export function parseGo(path: string, text: string, manifests: Manifests): Lock {
  const directives = directivesOf(path, text);
  const [work] = manifests.above(path, 'go.work');
  const all = work ? directivesOf(work.path, work.text) : [];
  const used = all.filter(({ verb }) => verb === 'use').map(({ words }) => beside(work!.path, words[0]!, 'go.mod'));
  const isUsed = used.includes(path);
  const ownModules = new Set(
    isUsed ? used.map((each) => /^module\s+"?([^\s"]+)/m.exec(manifests.texts.get(each) ?? '')?.[1]) : [],
  );
  const replacements = [...(isUsed ? all : []), ...directives].filter(({ verb }) => verb === 'replace');
  const first = (wanted: string): Directive | undefined => directives.find(({ verb }) => verb === wanted);
  const ownName = first('module')?.words[0] ?? '';
  const ownerOf = (module: string): string => module.split('/', 2).join('/');

  const entries = new Map<string, Entry>();
  const needs: Need[] = [];
  for (const { verb, words, line, isIndirect } of directives) {
    if (verb !== 'require') continue;
    const [module, required] = words as [string, string];
    if (words.length !== 2) throw new Error(`line ${line}: expected a module and its version`);
    const candidates = replacements.filter(
      ({ words: [old, version] }) => old === module && [required, '=>'].includes(version!),
    );
    // The workspace's come first, and within a file the one for this very version.
    const ofFirstFile = candidates.filter((each) => each.path === candidates[0]!.path);
    const replacement = ofFirstFile.find((each) => each.words[1] === required) ?? ofFirstFile[0];
    const [name, version] = replacement ? replacement.words.slice(replacement.words.indexOf('=>') + 1) : words;
    if (name === undefined) throw new Error(`line ${replacement!.line}: expected a module or a folder after =>`);
    // A folder holds either a module of the same owner, or a copy of somebody else's that cannot be scanned.
    const isSibling = !version && (ownerOf(module) === ownerOf(ownName) || /^v0\.0\.0(?:-0001|$)/.test(required));
    if (ownModules.has(module) || (isSibling && manifests.texts.has(beside(replacement!.path, name, 'go.mod'))))
      continue;
    const entry = version
      ? { name, version, origin: { kind: 'registry' as const } }
      : { name: module, origin: { kind: 'path' as const, url: name } };
    entries.set(module, { ...entry, importedAs: module, needs: [], line });
    if (!isIndirect) needs.push({ as: module, ids: [module], isDevelopment: false });
  }

  // An empty one only keeps its folder out of the module around it.
  if (directives.length === 0) return { format: 'go.mod', ecosystem: 'Go', projects: [], entries };
  const language = first('go');
  const named = [first('toolchain'), language].find((each) => each && releaseOf(each.words[0]!));
  const gaps: Gap[] = [];
  if (Number(language?.words[0]!.split('.')[1]?.match(/^\d+/) ?? 0) < FIRST_WHOLE_MINOR && entries.size > 0)
    gaps.push({
      kind: 'not_locked',
      path,
      reason: `before Go 1.${FIRST_WHOLE_MINOR}, go.mod may leave out indirect modules`,
    });
  const version = named && releaseOf(named.words[0]!);
  entries.set(STANDARD_LIBRARY, {
    name: STANDARD_LIBRARY,
    version,
    origin: { kind: 'registry' },
    needs: [],
    line: named?.line,
  });
  needs.push({ as: STANDARD_LIBRARY, ids: [STANDARD_LIBRARY], isDevelopment: false });
  const projects = [{ name: ownName, manifest: path, needs }];
  return { format: 'go.mod', ecosystem: 'Go', projects, entries, gaps, isSilentOn: 'development' };
}

/** `go1.22rc1` is `v1.22.0-rc.1`. */
function releaseOf(written: string): string | undefined {
  const match = /^(?:go)?(\d+\.\d+)(\.\d+)?(?:(rc|beta)(\d+))?/.exec(written);
  return match ? `v${match[1]}${match[2] ?? '.0'}${match[3] ? `-${match[3]}.${match[4]}` : ''}` : undefined;
}

function directivesOf(path: string, text: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const [index, written] of text.split('\n').entries()) {
    const tokens = written.match(/\/\/.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!\/\/|=>)[^\s()])+/g) ?? [];
    const comment = tokens.at(-1)?.startsWith('//') ? tokens.pop()! : '';
    const words = tokens.map((token) => token.replace(/^["`]|["`]$/g, ''));
    if (words.length === 0) continue;
    if (words.at(-1) === '(' || words.at(-1) === ')') {
      block = words.at(-1) === '(' ? words[0] : undefined;
      continue;
    }
    const verb = block ?? words.shift()!;
    if (!/^(?:module|go|toolchain|godebug|require|replace|exclude|retract|tool|ignore|use)$/.test(verb) || !words[0])
      throw new Error(`line ${index + 1}: not a directive of ${path.slice(path.lastIndexOf('/') + 1)}`);
    directives.push({ path, verb, words, line: index + 1, isIndirect: /^\/\/\s*indirect(?:;|\s*$)/.test(comment) });
  }
  if (block) throw new Error(`the ${block} block is not closed`);
  return directives;
}

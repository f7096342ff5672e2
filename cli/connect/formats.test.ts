import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { agentsFileIn, withAgentsBlock } from './agents-block.ts';
import { JSON_FORMAT } from './json-format.ts';
import { TOML_FORMAT } from './toml-format.ts';

const KEYS = ['servers', 'codeatlas'];
const ENTRY = { command: 'C:\\Program Files\\node "20".exe', args: ['mcp'] };
const plain = (value) => JSON.parse(JSON.stringify(value));
const json = (text, entry) => JSON_FORMAT.withTable(text, KEYS, entry);
const toml = (text, entry) => TOML_FORMAT.withTable(text, KEYS, entry);

describe('JSON', () => {
  test("an entry takes the file's indentation and line ends, and changes no other line", () => {
    const text = '{\r\n\t"servers": { // mine\r\n\t\t/* a */ "a": {"b":1},\r\n\t},\r\n}';
    expect(json(text, { command: 'x', args: ['mcp', 'y'] })).toBe(
      '{\r\n\t"servers": { // mine\r\n\t\t"codeatlas": {\r\n\t\t\t"command": "x",\r\n\t\t\t"args": ["mcp", "y"]\r\n\t\t},' +
        '\r\n\t\t/* a */ "a": {"b":1},\r\n\t},\r\n}',
    );
  });

  test.each([
    '{"servers":{}}',
    '{"servers":{"a":{}}}',
    '{\n    "servers": {}\n}\n',
    '{\n  "servers": {\n    // none yet\n  }\n}\n',
    '{\n  "servers": { /* } */\n    "a": {}, // last\n  },\n}\n',
    '{"servers": {"a": 1}, "servers": {"b": 2}}',
  ])('removing leads back to %j', (text) => {
    const added = json(text, ENTRY);
    expect(plain(JSON_FORMAT.parse(added)).servers.codeatlas).toEqual(ENTRY);
    expect(json(added, ENTRY)).toBe(added);
    expect(json(added, undefined)).toBe(text);
  });

  test('a change keeps the comments in the entry, and a last entry takes its comma along', () => {
    const text = '{"servers": {\n  "a": {}, // a\n  "codeatlas": {\n    // why\n    "command": "old"\n  }\n}}';
    expect(json(text, { command: 'new' })).toBe(text.replace('old', 'new'));
    expect(json(text, undefined)).toBe('{"servers": {\n  "a": {} // a\n}}');
  });

  test.each([
    ['{\n"a": 1\n"b": "secret"}', 'line 3 is not JSON: comma expected'],
    ['[]', 'expected a JSON object'],
    ['{"servers": []}', '"servers" must hold names with their values'],
  ])('%j is refused', (text, message) => expect(() => json(text, ENTRY)).toThrow(new Error(message)));
});

describe('TOML', () => {
  test.each([
    '',
    '# mine\r\nmodel = "x"\r\n',
    'model = "x"',
    'servers.a.command = "b"\n\n\n',
    'text = """\n[servers.codeatlas]\ncommand = "no"\n"""\nlist = [\n  [1],\n]\nbig = 9007199254740993\n[[tables]]\n',
  ])('removing leads back to %j', (text) => {
    const added = toml(text, ENTRY);
    expect(added.startsWith(text)).toBe(true);
    expect(plain(TOML_FORMAT.parse(added).servers).codeatlas).toEqual(ENTRY);
    expect(toml(added, ENTRY)).toBe(added);
    expect(toml(added, undefined)).toBe(text);
  });

  test('a change keeps the comments, other keys and inner tables of the entry', () => {
    const text = `[ servers . 'codeatlas' ] # a\n  # b\n  command = "old"\nwait = 5\n\n[servers.codeatlas.env]\nA = "1"\n\n# c\n[other]\n`;
    expect(toml(text, { command: 'new', args: [], wait: 5, env: { A: '1' } })).toBe(
      text.replace('old', 'new').replace('5\n', '5\nargs = []\n'),
    );
    expect(toml(text, undefined)).toBe('  # b\n\n# c\n[other]\n');
  });

  test.each([
    '[servers]\ncodeatlas = { command = "old" }\na = 1\n',
    'servers.codeatlas.command = "old"\nservers.a = 1\n',
  ])('an entry in another form is replaced: %j', (text) =>
    expect(plain(TOML_FORMAT.parse(toml(text, ENTRY)))).toEqual({ servers: { a: 1, codeatlas: ENTRY } }),
  );

  test.each([
    ['a = 1\nkey = "secret\n', /^line 2 is not TOML: (?!.*secret)/s],
    ['servers = { a = {} }\n', /servers is an inline table/],
  ])('%j is refused', (text, message) => expect(() => toml(text, ENTRY)).toThrow(message));
});

test('in any document, the entry alone changes', () => {
  const names = fc.constantFrom('servers', 'codeatlas', 'command', 'env', 'a.b', 'é "');
  const leaf = fc.oneof(fc.string(), fc.boolean(), fc.array(fc.string(), { maxLength: 2 }));
  const entry = fc.dictionary(names, fc.oneof(leaf, fc.dictionary(names, leaf)));
  const document = fc.record({ top: leaf, servers: fc.dictionary(names, entry), env: entry });
  const writers = fc.constantFrom(
    [JSON_FORMAT, (value) => JSON.stringify(value)],
    [JSON_FORMAT, (value) => JSON.stringify(value, null, '\t').replaceAll('\n', ' // }\r\n')],
    [TOML_FORMAT, stringify],
    [TOML_FORMAT, (value) => stringify(value).trimEnd().replaceAll('\n', '\r\n')],
  );
  const property = fc.property(
    document,
    fc.option(entry, { nil: undefined }),
    writers,
    (before, wanted, [format, write]) => {
      const after = format.withTable(write(before), KEYS, wanted);
      const expected = plain({ ...before, servers: { ...before.servers, codeatlas: wanted } });
      expect({ servers: {}, ...plain(format.parse(after)) }).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 10, numRuns: 40 });
});

describe('the block in AGENTS.md', () => {
  const { removedFrom } = agentsFileIn('.');

  test.each(['', '# Ours\n', '# Ours', '# Ours\r\n\r\nMention `<!-- codeatlas:start -->`.\r\n\r\n'])(
    'comes and goes in %j',
    (text) => {
      const added = withAgentsBlock(text);
      expect(added.startsWith(text)).toBe(true);
      expect(added.includes('## Codeatlas\r\n')).toBe(text.includes('\r'));
      expect(withAgentsBlock(added)).toBe(added);
      expect(removedFrom(added)).toBe(text);
    },
  );

  test('an older one is replaced where it stands, and one that was wrapped stays', () => {
    const block = withAgentsBlock('');
    expect(withAgentsBlock('a\n<!-- codeatlas:start -->\nold\n<!-- codeatlas:end -->\nb\n')).toBe(`a\n${block}b\n`);
    const wrapped = block.replace('follows your', 'follows\nyour');
    expect(withAgentsBlock(wrapped)).toBe(wrapped);
  });

  test('a lone marker is refused', () => {
    expect(() => withAgentsBlock('<!-- codeatlas:start -->\nMy own text\n')).toThrow('mend or remove them');
  });
});

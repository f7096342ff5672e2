import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFile } from '../../services/parser/parse-file.ts';
import { textComments } from '../marks/text-comments.ts';

/**
 * Pieces of source, in which `§` stands for a new name and `…` for members. Each of `others` defines nothing, though it may
 * seem to. Only a real comment has the word `remark`, and `text` is in none.
 */
const LANGUAGES = {
  'a.kt': {
    classes: ['class § {\n…}', 'object § {\n…}', 'class §<T>\n  @Inject // remark\n  constructor(a: Int) {\n…}'],
    functions: ['fun §() {}', 'private suspend fun <T> List<T>.§(a: Int = 1) =\n  a', 'fun `§`() {\n  val b = "}"\n}'],
    others: ['// remark fun no() {', '/* remark\nfun no() {} */', '/* a /* b */ remark */'],
    inside: ['fun §() = """\nfun no() {} // text\n"""', 'fun §() = $$"// text $a"', "fun §() = '\"' // remark"],
  },
  'a.php': {
    start: '<?php\n',
    classes: ['class § {\n…}', 'trait §\n{\n…}', 'final class § extends A implements B {\n…}'],
    functions: ['function §() {}', 'function &§(?int $a = 1): void\n{\n  $b = function () {};\n}'],
    others: ['// remark function no() {', "# remark it's", '/** remark\nfunction no() {} */'],
    inside: [
      'function §() {\n  return <<<END\n  function no() {} // text\n  END;\n}',
      "function §() { return '\\' # text }'; }",
      "function §() { ?> it's // text <?php }",
    ],
  },
  'a.rb': {
    classes: ['class §\n…end', 'class § < A::B\n…end'],
    functions: ['def §\nend', 'def §(a, b: 1) = a', 'def §(a)\n  a.each do |b|\n    b if b\n  end\nend'],
    others: ["# remark def no it's", '=begin\ndef no\n=end'],
    inside: [
      'def §\n  <<~END\n    def no # text\n  END\nend',
      'def § = %w[end # text]',
      'def § = "#{a} # text"',
      'def §(a) = a =~ /"# text/',
    ],
  },
  'a.sh': {
    functions: ['§() { :; }', 'function § {\n  local a=1\n}', '§ ()\n(\n  case $1 in a) : ;; esac\n)'],
    others: ["# remark no() { it's", 'echo "no() { # text"', 'echo $# ${#a} a#text', "cat <<'END'\nno() { # text\nEND"],
    inside: ["§() {\n  echo '}' \\' # remark\n}", '§() {\n  echo $((1 << 2)) # remark\n}'],
  },
  'a.cpp': {
    classes: ['class § {\n…};', 'template <class T> struct § : A<T> {\n…};'],
    functions: ['void §() {}', 'static const char *§(int a = 1)\n{\n  return "}";\n}'],
    others: ['// remark void no() {', '/* remark\nvoid no() {} */'],
    inside: ['auto §() { return R"a(\nvoid no() {} )" // text\n)a"; }', "char §() { return '\"'; } // remark"],
  },
};

test.each(Object.entries(LANGUAGES))('any program in %s gives back its definitions and comments', (path, language) => {
  const { start = '', classes, functions, others, inside } = language;
  const member = fc.record({ form: fc.constantFrom(...functions, ...others, ...inside) });
  const holder =
    classes && fc.record({ form: fc.constantFrom(...classes), members: fc.array(member, { maxLength: 3 }) });
  const program = fc.array(holder ? fc.oneof(member, holder) : member, { minLength: 1, maxLength: 5 });

  const property = fc.asyncProperty(program, async (pieces) => {
    let text = start;
    const defined = [];
    const line = () => text.split('\n').length;
    function add({ form, members }, parent?) {
      const name = `${members ? 'Cart' : 'total'}${defined.length}`;
      const symbol = { qualifiedName: parent ? `${parent}.${name}` : name, start: line() };
      if (form.includes('§')) defined.push(symbol);
      const [before, after = ''] = form.replace('§', name).split('…');
      text += before;
      for (const each of members ?? []) add(each, name);
      text += after;
      Object.assign(symbol, { end: line(), type: members ? 'Class' : parent ? 'Method' : 'Function' });
      text += '\n';
    }
    for (const piece of pieces) add(piece);

    const { symbols, problem } = await parseFile({ path, bytes: Buffer.from(text) });
    expect({ symbols, problem }, text).toMatchObject({ symbols: defined, problem: undefined });
    const comments = textComments(text, path).map((span) => text.slice(span.start, span.end));
    expect(comments.join().match(/remark|text/g), text).toEqual(text.match(/remark/g));
  });
  return fc.assert(property, { seed: 5, numRuns: 100 });
});

import fc from 'fast-check';

// Few names and few modules, so that random statements keep meeting each other.
const pick = fc.constantFrom;
const name = pick('a', 'b', 'c');
const type = pick('A', 'B');

export const typescriptStatement = fc.oneof(
  fc.tuple(name, name).map(([own, other]) => `export function ${own}() { return ${other}(); }`),
  fc.tuple(name, type).map(([own, made]) => `export function ${own}() { return new ${made}(); }`),
  fc.tuple(name, name).map(([own, other]) => `export const ${own} = ${other};`),
  fc.tuple(type, name).map(([own, other]) => `export class ${own} { run() { return ${other}(); } }`),
  fc.tuple(type, type).map(([own, base]) => `export class ${own} extends ${base} { go() { return this.run(); } }`),
  fc
    .tuple(fc.oneof(name, type), pick('./x', './y', './z', '@/x'))
    .map(([what, from]) => `import { ${what} } from '${from}';`),
  pick('./x', './y', './z').map((from) => `export * from '${from}';`),
  name.map((called) => `${called}().run().go().run();`),
);
export const pythonStatement = fc.oneof(
  fc.tuple(name, fc.oneof(name, type)).map(([own, other]) => `def ${own}():\n    return ${other}()`),
  fc.tuple(name, name, type).map(([own, other, made]) => `def ${own}():\n    return ${other}() or ${made}()`),
  fc.tuple(type, name).map(([own, other]) => `class ${own}:\n    def run(self):\n        return ${other}()`),
  fc.tuple(type, type).map(([own, base]) => `class ${own}(${base}):\n    def go(self):\n        return self.run()`),
  fc
    .tuple(pick('x', 'y', 'p', 'p.z', '.z'), pick('a', 'b', 'c', 'A', 'B', '*', 'z'))
    .map(([from, what]) => `from ${from} import ${what}`),
  name.map((listed) => `__all__ = ['${listed}', 'A']`),
  fc.oneof(name, pick('z.a', 'z.A')).map((called) => `${called}().run().go().run()`),
);

// A file has one header, so each statement is a class.
const javaType = pick('Aa', 'Bb', 'Cc');
const javaClass = fc.oneof(
  fc.tuple(javaType, javaType).map(([own, made]) => `class ${own} { ${made} run() { return new ${made}(); } }`),
  fc
    .tuple(javaType, javaType)
    .map(([own, base]) => `class ${own} extends ${base} { ${own} run(${base} b) { run(); } }`),
  fc.tuple(javaType, javaType).map(([own, base]) => `class ${own} extends ${base} { class Cc {} static Cc a() {} }`),
  fc.tuple(javaType, javaType).map(([own, taken]) => `interface ${own} { ${taken} run(${taken} t); }`),
  javaType.map(
    (taken) => `class Use { void go(${taken} t) { t.run().run(t).run(); t.run(x -> x.run()); a().run(); } }`,
  ),
);
export const javaProgram = fc
  .tuple(pick('p', 'q'), pick('', 'import p.*;', 'import q.Aa;', 'import static p.Bb.*;'), programOf(javaClass))
  .map(([own, imported, classes]) => `package ${own}; ${imported}\n${classes}`);

const goType = pick('A', 'B', 'I', 'q.A', 'q.I');
const goMethod = pick('Run', 'Go');
const goDeclaration = fc.oneof(
  fc.tuple(type, goType).map(([own, embedded]) => `type ${own} struct { ${embedded} }`),
  type.map((own) => `type ${own} struct{}`),
  fc.tuple(goMethod, pick('', 'J', 'q.I')).map(([own, embedded]) => `type I interface { ${own}() A; ${embedded} }`),
  fc.constant('type J interface { I }'),
  fc.tuple(type, goMethod, type).map(([own, method, result]) => `func (r ${own}) ${method}() ${result} { r.Run() }`),
  fc.tuple(goType, pick('Make', 'q.Make')).map(([made, other]) => `func Make() ${made} { ${other}().Run().Go() }`),
);
export const goProgram = fc
  .tuple(
    pick('', '', '', '//go:build odd\n'),
    pick('p', 'p', 'q', 'p_test'),
    pick('', 'q ', '. ', '_ '),
    programOf(goDeclaration),
  )
  .map(([constraint, own, alias, rest]) => `${constraint}package ${own}\nimport ${alias}"m.org/p/q"\n${rest}`);

const rustType = pick('Aa', 'Bb');
const rustModule = pick('crate', 'super', 'self::x', 'crate::x', 'crate::y', 'super::z', 'n');
export const rustStatement = fc.oneof(
  pick('pub mod x; pub mod y;', 'mod y;', 'pub mod z;', '#[path = "y.rs"] mod x;'),
  fc
    .tuple(pick('', 'pub '), rustModule, pick('*', '*', 'a', 'Aa', 'Tr'))
    .map(([reach, from, what]) => `${reach}use ${from}::${what};`),
  fc.tuple(rustType, rustType).map(([own, made]) => `pub struct ${own}; impl ${own} { fn run(&self) -> ${made} {} }`),
  fc.tuple(rustType, rustType).map(([own, made]) => `impl ${own} { fn go(&self) -> ${made} { self.run() } }`),
  fc.tuple(rustType, rustType).map(([own, inner]) => `impl Deref for ${own} { type Target = ${inner}; }`),
  pick('pub trait Tr { fn go(&self) -> Self { self.go() } }', 'impl<T> Tr for T {}', 'impl Tr for Aa {}'),
  fc
    .tuple(pick('', 'pub '), name, rustType)
    .map(([reach, own, made]) => `${reach}fn ${own}() -> ${made} { a().run().go().run() }`),
);

const csharpClass = fc.oneof(
  fc.tuple(javaType, javaType).map(([own, made]) => `partial class ${own} { public ${made} Run() => new(); }`),
  fc.tuple(javaType, javaType).map(([own, base]) => `partial class ${own} : ${base} { void Go() { Run().Run(1); } }`),
  fc.tuple(javaType, javaType).map(([own, taken]) => `class ${own}<T> { public T Run(${taken} t) => new ${own}(); }`),
  fc
    .tuple(javaType, javaType)
    .map(([own, made]) => `static class E { public static ${made} Run(this ${own} o, int n) {} }`),
  javaType.map(
    (taken) => `class Use { void Go(${taken} t) { t.Run(1).Run().Run(2); new P.${taken}<${taken}>().Run(t).Run(); } }`,
  ),
);
export const csharpProgram = fc
  .tuple(
    pick('', 'using P;', 'global using Q;', 'global using Aa = P.Bb;'),
    pick('P', 'Q', 'P.Q'),
    programOf(csharpClass),
  )
  .map(([used, own, classes]) => `${used} namespace ${own};\n${classes}`);

export function programOf(statement) {
  return fc.array(statement, { minLength: 2, maxLength: 6 }).map((lines) => lines.join('\n'));
}

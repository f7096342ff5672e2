import { expect, test } from 'vitest';
import { linkFiles } from '../testing/link.ts';
import { conventions } from './conventions.ts';
import { csharp } from './language.ts';
import { traces } from './traces.ts';

const SOURCE = `using Acme.Billing;
namespace Shop;

/// <summary>Holds <see cref="Item"/>s &amp; more.</summary>
/// <typeparam name="T">Any.</typeparam>
[Serializable]
public class Cart<T> : Base where T : class
{
    #region Old
    [Obsolete("Use " + "Add.")]
    public void Put(T item) { string s = @"
    // no comment
    #if"; }
    #endregion
    public int Count { get; private set; } = 0;
    public Cart() { new Invoice().Send(); Console.WriteLine(); }
    [Fact] void Works() { int Local() => 1; }
    public T this[int at] => default;
    public static bool operator ==(Cart<T> a, Cart<T> b) => true;
}`;

test('gives ids, ranges, signatures, docs, roles and deprecations, with either line ending', async () => {
  const extract = await csharp.loadExtractor();
  const { symbols, problem } = await extract(SOURCE, 'Cart.cs');
  expect(problem).toBeUndefined();
  expect(
    symbols.map((each) => `${each.qualifiedName} ${each.role ?? each.type} ${each.start}-${each.end} ${each.exported}`),
  ).toEqual([
    'Cart Class 6-20 true',
    'Cart.Put Method 10-13 true',
    'Cart.Count Property 15-15 true',
    'Cart.Cart constructor 16-16 true',
    'Cart.Works test 17-17 false',
    'Cart.Works.Local Function 17-17 false',
    'Cart.this[] Property 18-18 true',
    'Cart.operator == Method 19-19 true',
  ]);
  expect(symbols[0]).toMatchObject({
    signature: 'public class Cart<T> : Base where T : class',
    doc: 'Holds Items & more.',
  });
  expect(symbols[1].marks).toEqual({ deprecated: 'Use Add.' });
  expect((await extract(SOURCE.replaceAll('\n', '\r\n'), 'Cart.cs')).symbols).toEqual(symbols);
});

test('reads every beginning of a file', async () => {
  const extract = await csharp.loadExtractor();
  for (let end = 0; end < SOURCE.length; end += 3)
    expect((await extract(SOURCE.slice(0, end), 'a.cs')).facts).toBeDefined();
});

test("uses of a library lead to its exports, and those of .NET's own types to nothing", async () => {
  const linked = await linkFiles({ 'Cart.cs': SOURCE });
  expect(linked.edgesOfType('IMPORTS')).toEqual([expect.stringContaining('dotnet:Acme.Billing')]);
  const used = linked.edgesOfType('CONSUMES').join('\n');
  expect(used).toContain('dotnet:Acme.Billing#Invoice(new).Send');
  expect(used).not.toMatch(/Console|platform/);
});

test('a project that can be packed publishes its namespaces', async () => {
  const read = await csharp.loadPublicationReader();
  const manifest = await csharp.loadManifestReader();
  const manifests = new Map([
    ['lib/Lib.csproj', manifest('<Project><PackageId>Acme.Lib</PackageId></Project>', 'Lib.csproj')],
    ['web/Web.csproj', manifest('<Project Sdk="Microsoft.NET.Sdk.Web" />', 'Web.csproj')],
  ]);
  expect(
    read({ manifests, paths: ['lib/a.cs', 'web/b.cs'], scopesOf: () => ['Acme.Billing.*'] }, 'shop'),
  ).toMatchObject([{ module: 'dotnet:Acme.Billing', distribution: 'Acme.Lib', path: 'lib/Lib.csproj' }]);
});

test('a program starts at Main or at its top-level statements', () => {
  expect(conventions.programIn('P.cs', 'class App {\n static async Task Main() {} }').symbol).toBe('App.Main');
  expect(conventions.programIn('P.cs', '// x\nusing A;\nusing var x = Open();')).toMatchObject({ offset: 14 });
  expect(conventions.programIn('P.cs', SOURCE)).toBeUndefined();
  expect(conventions.programIn('P.cs', 'global using A;\n[assembly: B("x",\n Scope = "y")]\n')).toBeUndefined();
});

test('a stack trace gives its innermost exception first, with the names of the source', () => {
  const failures = traces.read(
    String.raw`Unhandled exception. System.InvalidOperationException: outer
 ---> System.IO.IOException: inner
   at System.IO.File.Open(String path)
   at Shop.Store${'`'}1.<>c__DisplayClass2_0.<Load>b__0(Int32 id) in C:\My Code\Shop\Store.cs:line 12
   at Shop.Store..ctor() in /src/Shop/Store.cs:line 5
   --- End of inner exception stack trace ---
   at Shop.Cart.<Buy>d__3.MoveNext() in /src/Shop/Cart.cs:line 30
   bei Shop.Cart.get_Total[T]() in /src/Shop/Cart.cs:Zeile 8.
   at Program.<Main>$(String[] args) in /src/Program.cs:line 3`.split('\n'),
  );
  expect(
    failures.map(({ role, message, frames }) => [
      role,
      message,
      ...frames.map((each) => `${each.function} ${each.line}`),
    ]),
  ).toEqual([
    ['cause', 'System.IO.IOException: inner', 'Store.Load 12', 'Store.Store 5'],
    ['raised', 'System.InvalidOperationException: outer', 'Cart.Buy 30', 'Cart.Total 8', 'undefined 3'],
  ]);
  expect(failures[0].frames[0].file).toBe(String.raw`C:\My Code\Shop\Store.cs`);
});

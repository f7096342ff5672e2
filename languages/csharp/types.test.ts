import { describe, expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const model = {
  'M.cs': `namespace M;
    public class User { public Group Group { get; } public void Save() {} public bool Active() => true; }
    public class Group { public void Close() {} }`,
};
const inMethod = (body) =>
  checkCalls({
    ...model,
    'Use.cs':
      `using M; class Use { async Task Run(User user, List<User> users, Dictionary<string, User> map, object o) {\n${body}\n} }`
        .replaceAll('=> SAVE', '-> M.cs::User.Save')
        .replaceAll('=> CLOSE', '-> M.cs::Group.Close'),
  });
const project = (body = '') => `<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>${body}</ItemGroup></Project>`;

describe('names', () => {
  test('namespaces and usings of every form', () =>
    checkCalls({
      'a.cs': `namespace A { public class T { public static void Go() {} } namespace B { public class In {} } }
        namespace C { public class T {} public class Only {} public static class S { public static void Free() {} } }
        namespace D { public class Far {} public class Other {} }`,
      'g.cs': 'global using D; global using Named = D.Other;',
      'b.cs': `using C; using static C.S; using Alias = C.T; using Space = A.B;
        namespace A.X;
        class Main { void M() {
          T.Go(); // -> a.cs::T.Go
          new Alias(); // -> a.cs::T~2
          new Only(); // -> a.cs::Only
          new B.In(); // -> a.cs::In
          new Space.In(); // -> a.cs::In
          new global::C.Only(); // -> a.cs::Only
          Free(); // -> a.cs::S.Free
          new Far(); // -> a.cs::Far
          new Named(); // -> a.cs::Other
          new In();
        } }`,
    }));

  test('a project sees itself, then what it refers to, and the usings of its project files', () =>
    checkCalls({
      'Directory.Build.props': project('<Using Include="Shared" />'),
      'core/Core.csproj': project(),
      'core/c.cs':
        'global using Hidden; namespace N { class Twin {} class Deep {} } namespace Shared { class S {} } namespace Hidden { class H {} }',
      'mid/Mid.csproj': project('<ProjectReference Include="..\\core\\Core.csproj" />'),
      'apart/Apart.csproj': project(),
      'apart/a.cs': 'namespace N { class Apart {} }',
      'apart/linked.cs': 'namespace N { class Linked {} }',
      'app/App.csproj': project(`<ProjectReference Include="$(Root)mid/Mid.csproj" /><Using Include="N" />
        <!-- <Using Include="Hidden" /> --><Compile Include="../apart/linked.cs" />`),
      'app/t.cs': 'namespace N { class Twin {} }',
      'app/Program.cs': `new Twin(); // -> app/t.cs::Twin
        new Deep(); // -> core/c.cs::Deep
        new S(); // -> core/c.cs::S
        new Linked(); // -> apart/linked.cs::Linked
        new Apart(); new H();
        Later(); // -> Later
        void Later() {}`,
    }));

  test('types that differ in arity, parts of a class, and a property named as its type', () =>
    checkCalls({
      'r.cs': 'class R { public static void Of() {} } class R<T> { public static T Of() {} }',
      'p1.cs': 'partial class P : B { void One() {} } class B { protected R R { get; } }',
      'p2.cs': `partial class P { void Two() {
        One(); // -> p1.cs::P.One
        new R(); // -> r.cs::R
        R<P>.Of().One(); // -> r.cs::R~2.Of, p1.cs::P.One
      } }`,
    }));

  test('every branch of an #if is read, or the first where they are parts of one declaration', () =>
    checkCalls({
      'a.cs': `#if NEW
        class A : B
        #else
        class A
        #endif
        { void M() {
        #if NEW
          One(); // -> B.One
        #else
          Two(); // -> B.Two
        #endif
        #if false
          One();
        #endif
        } }
        class B { public void One() {} public void Two() {} }`,
    }));
});

describe('members', () => {
  test('extension methods apply where they are imported, fit, and no own method does', () =>
    checkCalls({
      ...model,
      'e.cs': `using M; namespace E {
        static class Near { public static User Save(this User u, int n) => u; public static void Tag(this User u) {} }
        static class Far { public static void Tag(this object o) {} public static T Pick<T>(this IEnumerable<T> all) {}
          public static void Add(this Lib.Box box) {} }
        } namespace Unused { static class No { public static void Gone(this User u) {} } }`,
      'u.cs': `using M; using E; class Use : User { void M(User u, User[] all, dynamic d) {
        u.Save(); // -> M.cs::User.Save
        u.Save(1).Tag(); // -> e.cs::Near.Save, e.cs::Near.Tag
        "text".Tag(); // -> e.cs::Far.Tag
        all.Pick().Save(); // -> e.cs::Far.Pick, M.cs::User.Save
        Near.Save(u, 1).Group.Close(); // -> e.cs::Near.Save, M.cs::Group.Close
        u.Gone(); d.Tag(); Tag(); u.Add();
      } }`,
    }));

  test('overloads are chosen across a hierarchy, also by names and type arguments', () =>
    checkCalls({
      'a.cs': `class A { public void M(string s) {} public void G<T, U>() {} public void N(int a, int b = 0) {} }
        class B : A { public void M(int n) {} public void G<T>() {} public void N(int c) {} void Run() {
          M(""); // -> A.M
          M(1); // -> B.M
          G<int, int>(); // -> A.G
          G<int>(); // -> B.G
          N(a: 1); // -> A.N
        } }`,
    }));

  test('records, primary constructors and constructor chains', () =>
    checkCalls({
      ...model,
      'a.cs': `using M; record Pair(User Left, Group Right); class Base(int n) { public Base() : this(1) {} } // -> Base
        class Service(User user) : Base(1), IDisposable { // -> Base
          void M(Pair p) {
            user.Save(); // -> M.cs::User.Save
            (p with { Left = null }).Right.Close(); // -> M.cs::Group.Close
            var (left, _) = p; left.Save(); // -> M.cs::User.Save
        } }`,
    }));

  test('inheritance, with explicit and hiding members', async () => {
    const linked = await checkCalls({
      'a.cs': `interface IOPort { void Go(); int Size { get; } }
        class A : IOPort { void IOPort.Go() {} public virtual void Go() {} public int Size => 1; }
        class B : A { public override void Go() {} public new int Size => 2; }`,
    });
    const short = (type) => linked.edgesOfType(type).map((edge) => edge.replaceAll('a.cs::', ''));
    expect(short('IMPLEMENTS')).toEqual(['A -> IOPort']);
    expect(short('EXTENDS')).toEqual(['B -> A']);
    expect(short('OVERRIDES')).toEqual([
      'A.Go -> IOPort.Go',
      'A.Go~2 -> IOPort.Go',
      'A.Size -> IOPort.Size',
      'B.Go -> A.Go',
    ]);
  });
});

describe('values', () => {
  test('target-typed new and initialisers', () =>
    inMethod(`User a = new(); // -> M.cs::User
      users.Add(new()); // -> M.cs::User
      var b = new User { Group = new() }; // -> M.cs::User, M.cs::Group
      List<Group> c = [new()]; // -> M.cs::Group`));

  test('out var, patterns and deconstruction', () =>
    inMethod(`if (map.TryGetValue("", out var found)) found.Save(); // => SAVE
      if (o is User { Group: var g } u) g.Close(); // => CLOSE
      switch (o) { case User v when true: v.Save(); break; } // => SAVE
      _ = o switch { Group w => w, _ => null }; (o as Group)?.Close(); // => CLOSE
      foreach (var (key, value) in map) value.Save(); // => SAVE
      var t = (user, other: user.Group); t.other.Close(); // => CLOSE
      map["Group"].Save(); // => SAVE
      _ = o == null && user?.Active() == true; // -> M.cs::User.Active`));

  test('tasks, lambdas and LINQ', () =>
    inMethod(`(await Task.FromResult(user).ConfigureAwait(false)).Save(); // => SAVE
      users.Where(x => true).Select(x => x.Group).First().Close(); // => CLOSE
      users.ForEach(x => x.Save()); // => SAVE
      Func<User, Group> f = x => x.Group; f(user).Close(); // => CLOSE
      users.Select(x => new { x.Group }).ToList()[0].Group.Close(); // => CLOSE
      (from x in users let g = x.Group select g).Last().Close(); // => CLOSE`));

  test('nullable structs, private extensions, and callbacks whose overloads differ only in their result', () =>
    checkCalls({
      'a.cs': `struct S { public void Go() {} }
        static class Use {
          static void Start(Action<S> f) {} static T Start<T>(Func<S, T> f) {} static void Own(this S s) {}
          static void M(S? maybe) {
            maybe.Value.Own(); // -> Use.Own
            Start(s => { s.Go(); }); // -> Use.Start, S.Go
        } }`,
    }));

  test('branches have the type that they share', () =>
    checkCalls({
      'a.cs': `class A { public virtual void Go() {} } class B : A { public override void Go() {} }
        class Use { void M(A a, B b) { (b ?? a).Go(); } } // -> A.Go`,
    }));
});

describe('what hides a member', () => {
  test('the nearest class with an overload that fits wins, unless that is private or an override', () =>
    checkCalls({
      'a.cs': `class Base { public void Put(int n) {} public void Open(int n) {} public virtual void Add(long n) {} public void Add(int n) {} }
        class Heir : Base { public void Put(double n) {} void Open(int n) {} public override void Add(long n) {} }`,
      'b.cs': `class Use { void Run(Heir heir, int n) {
        heir.Put(n); // -> a.cs::Heir.Put
        heir.Open(n); // -> a.cs::Base.Open
        heir.Add(n); // -> a.cs::Base.Add
      } }`,
    }));

  test('an explicit implementation does not hide an extension method', () =>
    checkCalls({
      'a.cs': `interface IPort { void Open(); }
        class Port : IPort { void IPort.Open() {} }
        static class Ports { public static void Open(this Port port) {} }
        class Use { void Run(Port port, IPort any) {
          port.Open(); // -> Ports.Open
          any.Open(); // -> IPort.Open
        } }`,
    }));

  test("the variable of a loop's condition ends with the loop", () =>
    inMethod(`while (o is Group item) item.Close(); // => CLOSE
      do {} while (o is Group item);
      item.Close();`));
});

import { describe, expect, test } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const USER = 'package p; public class User { public String name() {} public Group group() {} public void save() {} }';
const GROUP = 'package p; public class Group { public void close() {} }';
const model = { 'p/User.java': USER, 'p/Group.java': GROUP };

describe('names', () => {
  test('imports beat the package, which beats wildcards', () =>
    checkCalls({
      'a/A.java': 'package a; public class A { public static void run() {} public static class In {} }',
      'a/B.java': 'package a; public class B { public static void go() {} }',
      'a/C.java': 'package a; public class C { public static void only() {} }',
      'b/A.java': 'package b; public class A { public static void run() {} }',
      'b/B.java': 'package b; public class B { public static void go() {} } class Aside {}',
      'b/Main.java': `package b;
        import a.A;
        import a.*;
        import static a.C.*;
        import static a.B.go;
        import org.outside.Thing;
        class Main { void main() {
          A.run(); // -> a/A.java::A.run
          B.go(); // -> b/B.java::B.go
          C.only(); // -> a/C.java::C.only
          only(); // -> a/C.java::C.only
          go(); // -> a/B.java::B.go
          new b.A(); // -> b/A.java::A
          new A.In(); // -> a/A.java::A.In
          new Aside(); // -> b/B.java::Aside
          Thing.run();
        } }`,
    }));

  test('of two modules with one class, the nearer is meant', () =>
    checkCalls({
      'one/src/main/java/p/A.java': 'package p; class A {}',
      'two/src/main/java/p/A.java': 'package p; class A {}',
      'two/src/test/java/p/ATest.java': 'package p; class ATest { A a = new A(); } // -> two/src/main/java/p/A.java::A',
    }));

  test('inherited members hide those of enclosing classes, and private ones do not', () =>
    checkCalls({
      ...model,
      'p/Base.java': 'package p; class Base { User held; void run() {} private void own() {} static class Part {} }',
      'p/Outer.java': `package p;
        class Outer {
          Group held;
          void run() {}
          void own() {}
          class Inner extends Base { void go() {
            run(); // -> p/Base.java::Base.run
            own(); // -> Outer.own
            Outer.this.run(); // -> Outer.run
            held.save(); // -> p/User.java::User.save
            Outer.this.held.close(); // -> p/Group.java::Group.close
            new Part(); // -> p/Base.java::Base.Part
          } }
          void local() {
            class Helper { void help() {} }
            new Helper().help(); // -> Outer.local.Helper, Outer.local.Helper.help
            new Base() { // -> p/Base.java::Base
              void run() { super.run(); } // -> p/Base.java::Base.run
              void twice() { run(); } // -> Outer.local.run
            };
          }
        }`,
    }));

  test('a field and a method may share a name', () =>
    checkCalls({
      ...model,
      'p/A.java': `package p;
        class A { User it; Group it() {} }
        class B extends A { void go(A a) {
          it.save(); // -> p/User.java::User.save
          a.it().close(); // -> A.it, p/Group.java::Group.close
        } }`,
    }));
});

describe('overloads', () => {
  const BASE = `package p;
    class Base { User get(int i) {} void put(Object o) {} void put(String s, int n) {} void log(String... all) {} }`;

  test('arguments choose the class and the result', () =>
    checkCalls({
      ...model,
      'p/Base.java': BASE,
      'p/Sub.java': `package p;
        class Sub extends Base {
          Group get(String key) {}
          void put(User user) {}
          void log(String one) {}
          void go(User user, Group group, String[] all, org.outside.Thing thing) {
            get(1).save(); // -> p/Base.java::Base.get, p/User.java::User.save
            get("a" + 1).close(); // -> Sub.get, p/Group.java::Group.close
            put(user); // -> Sub.put
            put(group); // -> p/Base.java::Base.put
            put(thing); // -> p/Base.java::Base.put
            put("a", 1); // -> p/Base.java::Base.put
            log("a"); // -> Sub.log
            log("a", "b"); // -> p/Base.java::Base.log
            log(all); // -> p/Base.java::Base.log
          }
        }`,
    }));

  test('a call that an unknown argument leaves open is no edge', async () => {
    const linked = await checkCalls({
      ...model,
      'p/Base.java': BASE,
      'p/Sub.java': `package p;
        class Sub extends Base { Group get(String key) {} void go(org.outside.Thing thing) { get(thing.key()); } }`,
    });
    expect(linked.unresolved.map(({ kind, name }) => `${kind} ${name}`)).toEqual(['call get']);
  });

  test('a call that no longer fits still ends at the only method of its name', () =>
    checkCalls({ 'A.java': 'class A { void a(int n, int m) {} void b() { a(1); } } // -> A.a' }));

  test('only a method with the same parameters is overridden', async () => {
    const linked = await checkCalls({
      'A.java': `import java.io.File; import java.net.URL;
        interface Store<T> { void put(T t); void open(File f); static void make() {} }
        class A implements Store<String> { public void put(String s) {} void open(URL u) {} static void make() {} }
        enum E { ONE { void run() {} }; void run() {} }`,
    });
    expect(linked.edgesOfType('OVERRIDES')).toEqual([
      'A.java::A.put -> A.java::Store.put',
      'A.java::E.ONE.run -> A.java::E.run',
    ]);
    expect(linked.edgesOfType('IMPLEMENTS')).toEqual(['A.java::A -> A.java::Store']);
  });
});

describe('types', () => {
  const inMethod = (body, members = '') =>
    checkCalls({
      ...model,
      'p/Main.java': `package p;
        import java.util.*; import java.util.function.*; import static java.util.stream.Collectors.*;
        class Main { ${members}
          void main(List<User> users, Map<String, ? extends User> byName, User[] array, Object any) {
          ${body
            .replaceAll('@save', 'p/User.java::User.save')
            .replaceAll('@group', 'p/User.java::User.group')
            .replaceAll('@close', 'p/Group.java::Group.close')}
        } }`,
    });

  test('flow through collections, streams and lambdas', () =>
    inMethod(`
      for (var user : users) user.save(); // -> @save
      array[0].save(); // -> @save
      Arrays.asList(array).get(0).save(); // -> @save
      new ArrayList<>(users).get(0).save(); // -> @save
      byName.forEach((key, user) -> user.save()); // -> @save
      users.stream().map(User::group).findFirst().get().close(); // -> @close
      users.stream().map(u -> { return u.group(); }).collect(toList()).get(0).close(); // -> @group, @close
      users.stream().collect(groupingBy(u -> u.group())).keySet().forEach(g -> g.close()); // -> @group, @close
      byName.entrySet().stream().map(Map.Entry::getValue).forEach(u -> u.save()); // -> @save
      users.sort(Comparator.comparing(u -> u.group())); // -> @group
      Consumer<Group> closer = g -> g.close(); // -> @close`));

  test('flow through generics and interfaces of the repository', () =>
    inMethod(
      `load(User.class).save(); // -> Main.load, @save
      Main.<Group>make().close(); // -> Main.make, @close
      visit(g -> g.close()); // -> Main.visit, @close
      Box<?> box = null; box.item.save(); // -> @save`,
      `<T> T load(Class<T> c) {} static <T> T make() {} void visit(Visitor<Group> v) {}
      interface Visitor<T> { void on(T t); } class Box<T extends User> { T item; }`,
    ));

  test('come from patterns, records and enums', () =>
    inMethod(
      `if (any instanceof User user) user.save(); // -> @save
      if (any instanceof Pair(var user, Group group)) user.save(); // -> @save
      switch (any) { case Group group when true -> group.close(); default -> {} } // -> @close
      ((Pair) any).user().save(); // -> Main.Pair.user, @save
      for (var level : Level.values()) level.up(); // -> Main.Level.up`,
      'record Pair(User user, Group group) {} enum Level { LOW; void up() {} }',
    ));

  test('come back from common libraries', () =>
    checkCalls({
      ...model,
      'p/Main.java': `package p;
        import static org.mockito.Mockito.*;
        import org.springframework.data.jpa.repository.JpaRepository;
        import reactor.core.publisher.Mono;
        import com.google.common.collect.ImmutableList;
        interface Users extends JpaRepository<User, Long> {}
        class Main implements Users { Main(Users users, User user) {
          super();
          users.findById(1L).orElseThrow().save(); // -> p/User.java::User.save
          verify(user, times(1)).save(); // -> p/User.java::User.save
          Mono.just(user).map(u -> u.name()); // -> p/User.java::User.name
          ImmutableList.of(user).get(0).save(); // -> p/User.java::User.save
        } }`,
    }));

  test("come from Lombok's accessors and builders", () =>
    checkCalls({
      ...model,
      'p/Order.java': `package p;
        import lombok.*;
        @Data @Builder class Order {
          private User owner;
          private boolean paid;
          void go() {
            getOwner().save(); // -> Order.owner, p/User.java::User.save
            isPaid(); // -> Order.paid
            Order.builder().paid(true).build().go(); // -> Order.paid, Order, Order.go
          }
        }`,
    }));
});

import { each, taking } from '../../facts/stub-notation.ts';

const collections = (names: string, bases: string): string =>
  each(names, (name) => `class ${name}<E> implements ${bases} { ${name}() {} ${name}(Collection<E> c) {} }`);
const maps = (names: string, bases: string): string =>
  each(names, (name) => `class ${name}<K, V> implements ${bases} { ${name}() {} ${name}(Map<K, V> m) {} }`);

export const FUNCTIONS = `
interface Function<T, R> { R apply(T t); default <V> Function<T, V> andThen(Function<R, V> f) {}
  default <V> Function<V, R> compose(Function<V, T> f) {} static <U> Function<U, U> identity() {} }
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Supplier<T> { T get(); }
interface Callable<T> { T call(); }
interface Consumer<T> { void accept(T t); default Consumer<T> andThen(Consumer<T> c) {} }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); default Predicate<T> and(Predicate<T> p) {}
  default Predicate<T> or(Predicate<T> p) {} default Predicate<T> negate() {} static <U> Predicate<U> not(Predicate<U> p) {} }
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface IntFunction<R> { R apply(int i); }
interface LongFunction<R> { R apply(long l); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
interface Comparator<T> { int compare(T a, T b); default Comparator<T> reversed() {}
  default Comparator<T> thenComparing(Function<T, ?> f, Object... o) {}
  ${each('Int Long Double', (kind) => `default Comparator<T> thenComparing${kind}(Function<T, ?> f) {}`)}
  ${each('comparing comparingInt comparingLong comparingDouble', (name) => `static <U> Comparator<U> ${name}(Function<U, ?> f, Object... o) {}`)}
}
`;

export const COLLECTIONS = `
class Iterator<E> { E next(); boolean hasNext(); void remove(); void forEachRemaining(Consumer<E> c); }
class ListIterator<E> extends Iterator<E> { E previous(); boolean hasPrevious(); }
class Spliterator<E> {}
class Enumeration<E> { E nextElement(); Iterator<E> asIterator(); }
class Collection<E> implements Iterable<E> { int size(); boolean isEmpty(); boolean add(E e); boolean remove(Object o);
  boolean contains(Object o); boolean addAll(Collection<E> c); void clear(); Stream<E> stream(); Stream<E> parallelStream();
  ${taking('boolean', 'containsAll removeAll retainAll', 'Collection<?> c')}
  boolean removeIf(Predicate<E> p); Object[] toArray(); <A> A[] toArray(A[] a); <A> A toArray(IntFunction<A> f); }
class SequencedCollection<E> implements Collection<E> { ${taking('E', 'getFirst getLast removeFirst removeLast', '')} }
class List<E> implements SequencedCollection<E> { E get(int i); E set(int i, E e); E remove(int i); void add(int i, E e);
  int indexOf(Object o); List<E> subList(int a, int b); List<E> reversed(); ListIterator<E> listIterator(int... i);
  void sort(Comparator<E> c); void replaceAll(UnaryOperator<E> f); <T> List<T> of(T... t); <T> List<T> copyOf(Collection<T> c); }
class Set<E> implements Collection<E> { <T> Set<T> of(T... t); <T> Set<T> copyOf(Collection<T> c); }
class SortedSet<E> implements Set<E> { E first(); E last(); ${taking('NavigableSet<E>', 'headSet tailSet subSet')} }
class NavigableSet<E> implements SortedSet<E> { ${taking('E', 'floor ceiling lower higher pollFirst pollLast')}
  NavigableSet<E> descendingSet(); Iterator<E> descendingIterator(); }
class EnumSet<E> implements Set<E> { <T> EnumSet<T> allOf(Class<T> c); <T> EnumSet<T> noneOf(Class<T> c); <T> EnumSet<T> of(T... t); }
class Queue<E> implements Collection<E> { ${taking('E', 'poll peek element remove', '')} }
class Deque<E> implements Queue<E>, SequencedCollection<E> { Iterator<E> descendingIterator();
  ${taking('E', 'pop peekFirst peekLast pollFirst pollLast', '')} }
class BlockingQueue<E> implements Queue<E> { E take(); E poll(long time, Object unit); }
class Stack<E> implements List<E> { E pop(); E peek(); E push(E e); }
class Vector<E> implements List<E> { ${taking('E', 'elementAt firstElement lastElement')} Enumeration<E> elements(); }
${collections('AbstractCollection', 'Collection<E>')}
${collections('ArrayList AbstractList AbstractSequentialList CopyOnWriteArrayList', 'List<E>')}
${collections('LinkedList', 'List<E>, Deque<E>')}
${collections('HashSet LinkedHashSet AbstractSet CopyOnWriteArraySet', 'Set<E>')}
${collections('TreeSet ConcurrentSkipListSet', 'NavigableSet<E>')}
${collections('ArrayDeque ConcurrentLinkedDeque', 'Deque<E>')}
${collections('PriorityQueue AbstractQueue ConcurrentLinkedQueue', 'Queue<E>')}
${collections('LinkedBlockingQueue ArrayBlockingQueue PriorityBlockingQueue SynchronousQueue DelayQueue', 'BlockingQueue<E>')}
${collections('BlockingDeque LinkedBlockingDeque', 'BlockingQueue<E>, Deque<E>')}
class Map<K, V> { int size(); boolean isEmpty(); boolean containsKey(Object o); boolean containsValue(Object o);
  void clear(); V get(Object k); V put(K k, V v);
  V remove(Object k); V getOrDefault(Object k, V v); V putIfAbsent(K k, V v); V replace(K k, V v); void putAll(Map<K, V> m);
  V computeIfAbsent(K k, Function<K, V> f); V computeIfPresent(K k, BiFunction<K, V, V> f); V compute(K k, BiFunction<K, V, V> f);
  V merge(K k, V v, BiFunction<V, V, V> f); void forEach(BiConsumer<K, V> c); void replaceAll(BiFunction<K, V, V> f);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  <A, B> Map<A, B> of(A a, B b, Object... o); <A, B> Map<A, B> copyOf(Map<A, B> m); <A, B> Entry<A, B> entry(A a, B b);
  class Entry<K, V> { K getKey(); V getValue(); V setValue(V v); }
}
class SortedMap<K, V> implements Map<K, V> { K firstKey(); K lastKey(); ${taking('NavigableMap<K, V>', 'headMap tailMap subMap')} }
class NavigableMap<K, V> implements SortedMap<K, V> { NavigableMap<K, V> descendingMap();
  ${taking('Entry<K, V>', 'firstEntry lastEntry floorEntry ceilingEntry lowerEntry higherEntry pollFirstEntry pollLastEntry')} }
class AbstractMap<K, V> implements Map<K, V> {
  ${each('SimpleEntry SimpleImmutableEntry', (name) => `class ${name}<K, V> implements Map.Entry<K, V> { ${name}(K k, V v) {} }`)} }
${maps('HashMap LinkedHashMap IdentityHashMap WeakHashMap EnumMap Hashtable ConcurrentMap', 'Map<K, V>')}
${maps('ConcurrentHashMap', 'ConcurrentMap<K, V>')}
${maps('TreeMap ConcurrentSkipListMap', 'NavigableMap<K, V>')}
class Arrays { <T> List<T> asList(T... t); <T> Stream<T> stream(T[] a, int... range); <T> T[] copyOf(T[] a, int n);
  <T> T[] copyOfRange(T[] a, int from, int to); <T> void sort(T[] a, Comparator<T> c); String toString(Object o); }
class Collections { <T> List<T> emptyList(); <T> Set<T> emptySet(); <K, V> Map<K, V> emptyMap();
  <T> List<T> singletonList(T t); <T> Set<T> singleton(T t); <K, V> Map<K, V> singletonMap(K k, V v);
  ${each('unmodifiable synchronized', (way) => `<T> List<T> ${way}List(List<T> l); <T> Set<T> ${way}Set(Set<T> s); <T> Collection<T> ${way}Collection(Collection<T> c); <K, V> Map<K, V> ${way}Map(Map<K, V> m);`)}
  <T> List<T> list(Enumeration<T> e); <T> List<T> nCopies(int n, T t); <T> void sort(List<T> l, Comparator<T> c);
  <T> T max(Collection<T> c, Comparator<T>... o); <T> T min(Collection<T> c, Comparator<T>... o); }
class Objects { <T> T requireNonNull(T t, Object... o); <T> T requireNonNullElse(T t, T u);
  <T> T requireNonNullElseGet(T t, Supplier<T> s); String toString(Object o); }
class ServiceLoader<S> implements Iterable<S> { <T> ServiceLoader<T> load(Class<T> c, Object... o); Optional<S> findFirst(); }
`;

export const STREAMS = `
class Optional<T> { T get(); T orElse(T t); T orElseGet(Supplier<T> s); T orElseThrow(Object... o); boolean isPresent();
  <U> Optional<U> map(Function<T, U> f); <U> Optional<U> flatMap(Function<T, Optional<U>> f); Optional<T> filter(Predicate<T> p);
  Optional<T> or(Object o); void ifPresent(Consumer<T> c); void ifPresentOrElse(Consumer<T> c, Runnable r); Stream<T> stream();
  <U> Optional<U> of(U u); <U> Optional<U> ofNullable(U u); <U> Optional<U> empty(); }
class Stream<T> { ${taking('Stream<T>', 'filter takeWhile dropWhile', 'Predicate<T> p')}
  ${taking('boolean', 'anyMatch allMatch noneMatch', 'Predicate<T> p')} ${taking('void', 'forEach forEachOrdered', 'Consumer<T> c')}
  ${taking('Stream<T>', 'distinct limit skip parallel sequential unordered onClose')} Stream<T> peek(Consumer<T> c);
  Stream<T> sorted(); Stream<T> sorted(Comparator<T> c); ${taking('Optional<T>', 'min max', 'Comparator<T> c')}
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f);
  ${taking('IntStream', 'mapToInt mapToLong mapToDouble flatMapToInt', 'Function<T, ?> f')}
  Optional<T> findFirst(); Optional<T> findAny(); List<T> toList(); Iterator<T> iterator(); long count();
  <A> A toArray(IntFunction<A> f); Optional<T> reduce(BinaryOperator<T> f); T reduce(T t, BinaryOperator<T> f);
  <U> U reduce(U u, BiFunction<U, T, U> f, BinaryOperator<U> g); <A, R> R collect(Collector<T, A, R> c);
  <R> R collect(Supplier<R> s, BiConsumer<R, T> a, BiConsumer<R, R> b); <U> Stream<U> of(U... u); <U> Stream<U> ofNullable(U u);
  <U> Stream<U> concat(Stream<U> a, Stream<U> b); <U> Stream<U> generate(Supplier<U> s); <U> Stream<U> iterate(U u, UnaryOperator<U>... f); }
class IntStream { ${taking('IntStream', 'range rangeClosed of filter map parallel')} Stream<Integer> boxed();
  <U> Stream<U> mapToObj(IntFunction<U> f); }
class LongStream extends IntStream {}
class StreamSupport { <T> Stream<T> stream(Spliterator<T> s, boolean b); }
class Collector<T, A, R> {}
class Collectors { ${taking('<T> Collector<T, ?, List<T>>', 'toList toUnmodifiableList', '')}
  ${taking('<T> Collector<T, ?, Set<T>>', 'toSet toUnmodifiableSet', '')} <T> Collector<T, ?, String> joining(Object... o);
  <T> Collector<T, ?, Collection<T>> toCollection(Object o);
  ${taking('<T, K, V> Collector<T, ?, Map<K, V>>', 'toMap toUnmodifiableMap toConcurrentMap', 'Function<T, K> k, Function<T, V> v, BinaryOperator<V>... f')}
  <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> f);
  <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> f, Collector<T, A, D> c);
  <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> f, Object o, Collector<T, A, D> c);
  <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> p);
  <T, U, A, R> Collector<T, ?, R> mapping(Function<T, U> f, Collector<U, A, R> c);
  <T, A, R, S> Collector<T, A, S> collectingAndThen(Collector<T, A, R> c, Function<R, S> f);
  ${taking('<T> Collector<T, ?, Number>', 'summingInt summingLong summingDouble averagingInt averagingDouble', 'Function<T, ?> f')} }
class Future<T> { T get(Object... o); }
${each('ScheduledFuture FutureTask ForkJoinTask', (name) => `class ${name}<T> implements Future<T> {}`)}
class CompletionStage<T> { CompletableFuture<T> toCompletableFuture(); CompletableFuture<T> exceptionally(Function<Throwable, T> f);
  ${taking('<U> CompletableFuture<U>', 'thenApply thenApplyAsync', 'Function<T, U> f, Object... o')}
  ${taking('<U> CompletableFuture<U>', 'thenCompose thenComposeAsync', 'Function<T, CompletionStage<U>> f, Object... o')}
  ${taking('<U> CompletableFuture<U>', 'handle handleAsync', 'BiFunction<T, Throwable, U> f, Object... o')}
  ${taking('CompletableFuture<Void>', 'thenAccept thenAcceptAsync', 'Consumer<T> c, Object... o')}
  ${taking('CompletableFuture<T>', 'whenComplete whenCompleteAsync', 'BiConsumer<T, Throwable> c, Object... o')}
  <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> s, BiFunction<T, U, V> f); }
class CompletableFuture<T> implements Future<T>, CompletionStage<T> { T join(); T getNow(T t);
  <U> CompletableFuture<U> completedFuture(U u); <U> CompletableFuture<U> supplyAsync(Supplier<U> s, Object... o); }
class ExecutorService { <T> Future<T> submit(Callable<T> c); <T> List<Future<T>> invokeAll(Collection<Callable<T>> c, Object... o); }
class AtomicReference<V> { AtomicReference() {} AtomicReference(V v) {} V get(); V getAndSet(V v);
  ${taking('V', 'updateAndGet getAndUpdate', 'UnaryOperator<V> f')} }
class AtomicReferenceArray<V> { V get(int i); V getAndSet(int i, V v); }
`;

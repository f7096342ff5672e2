import { each } from '../../facts/stub-notation.ts';
import { ELEMENT_METHOD } from '../names.ts';
import { giving } from './notation.ts';

const PICKING = 'First FirstOrDefault Last LastOrDefault Single SingleOrDefault';

/** Methods that may be given a test. */
function testing(result: string, names: string): string {
  return giving(result, names, 'Func<T, bool> test = null, object more = null');
}

/** LINQ's operators, as methods of the sequence. */
const LINQ = `
  ${giving('IEnumerable<T>', 'Where TakeWhile SkipWhile', 'Func<T, bool> test')} IEnumerable<T> Where(Func<T, int, bool> test);
  ${giving('IEnumerable<T>', 'Skip Take SkipLast TakeLast Distinct Reverse Concat Union Except Intersect Append Prepend DefaultIfEmpty AsEnumerable Order', 'object a = null, object b = null')}
  ${giving('IOrderedEnumerable<T>', 'OrderBy<K> OrderByDescending<K> ThenBy<K> ThenByDescending<K> DistinctBy<K>', 'Func<T, K> key, object comparer = null')}
  ${testing('T', PICKING)} ${testing('bool', 'Any All')} ${testing('int', 'Count')}
  ${giving('T', 'ElementAt ElementAtOrDefault', 'object at')} ${giving('T', 'MinBy<K> MaxBy<K>', 'Func<T, K> key')}
  ${giving('T', 'Min Max Sum', '')} ${giving('R', 'Min<R> Max<R> Sum<R> Average<R>', 'Func<T, R> f')}
  IEnumerable<R> Select<R>(Func<T, R> f); IEnumerable<R> Select<R>(Func<T, int, R> f);
  IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> f); IEnumerable<R> SelectMany<C, R>(Func<T, IEnumerable<C>> f, Func<T, C, R> g);
  IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key); ILookup<K, T> ToLookup<K>(Func<T, K> key);
  IEnumerable<R> Zip<U, R>(IEnumerable<U> other, Func<T, U, R> f); IEnumerable<(T First, U Second)> Zip<U>(IEnumerable<U> other);
  IEnumerable<R> Join<U, K, R>(IEnumerable<U> other, Func<T, K> a, Func<U, K> b, Func<T, U, R> f);
  T Aggregate(Func<T, T, T> f); A Aggregate<A>(A seed, Func<A, T, A> f); IEnumerable<T[]> Chunk(int size);
  bool Contains(T item); T[] ToArray(); List<T> ToList(); HashSet<T> ToHashSet(object comparer = null); IQueryable<T> AsQueryable();
  ImmutableArray<T> ToImmutableArray(); ImmutableList<T> ToImmutableList();
  Dictionary<K, T> ToDictionary<K>(Func<T, K> key, IEqualityComparer<K> comparer = null);
  Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value, IEqualityComparer<K> comparer = null);`;

export const COLLECTIONS = `
interface IEnumerable { IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>(); }
interface IEnumerable<T> : IEnumerable { T ${ELEMENT_METHOD}(); IEnumerator<T> GetEnumerator(); ${LINQ} }
interface IEnumerator<T> { T Current; }
interface IAsyncEnumerable<T> { T ${ELEMENT_METHOD}(); ${giving('IAsyncEnumerable<T>', 'WithCancellation ConfigureAwait')} }
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IQueryable<T> : IEnumerable<T> {
  ${giving('IQueryable<T>', 'AsNoTracking AsSplitQuery Skip Take Distinct', 'object a = null')} IQueryable<T> Where(Func<T, bool> test);
  ${giving('IQueryable<T>', 'Include<K> OrderBy<K> OrderByDescending<K> ThenBy<K> ThenByDescending<K>', 'Func<T, K> key')}
  IQueryable<R> Select<R>(Func<T, R> f); Task<List<T>> ToListAsync(object token = null); Task<T[]> ToArrayAsync(object token = null);
  ${testing(
    'Task<T>',
    each(PICKING, (name) => `${name}Async`),
  )} ${testing('Task<bool>', 'AnyAsync')} ${testing('Task<int>', 'CountAsync')} }
interface Enumerable { IEnumerable<T> Empty<T>(); IEnumerable<T> Repeat<T>(T t, int n); IEnumerable<int> Range(int a, int n); }
interface IEqualityComparer<T> {} interface IComparer<T> {}
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IEnumerable<T> { void Add(T item); bool Remove(T item); void Clear(); }
interface IList<T> : ICollection<T> { T this[int i] { get; } void Insert(int i, T item); int IndexOf(T item); }
interface ISet<T> : ICollection<T> {} interface IReadOnlySet<T> : IReadOnlyCollection<T> {}
interface Array : IEnumerable { T[] Empty<T>(); }
interface __Array<T> : IList<T>, IReadOnlyList<T>, Array { int Length; T this[params int[] i] { get; } Span<T> AsSpan(params int[] o); }
interface List<T> : IList<T>, IReadOnlyList<T> { void ForEach(Action<T> f); void AddRange(IEnumerable<T> items);
  ${giving('T', 'Find FindLast', 'Predicate<T> test')} ${giving('int', 'FindIndex RemoveAll Exists TrueForAll', 'Predicate<T> test')}
  List<T> FindAll(Predicate<T> test); List<R> ConvertAll<R>(Converter<T, R> f); void Sort(Comparison<T> f); ReadOnlyCollection<T> AsReadOnly(); }
${each('Collection ReadOnlyCollection ObservableCollection ImmutableArray ImmutableList', (name) => `interface ${name}<T> : IList<T>, IReadOnlyList<T> {}`)}
${each('HashSet SortedSet ImmutableHashSet FrozenSet', (name) => `interface ${name}<T> : ISet<T>, IReadOnlySet<T> {}`)}
${each('Queue Stack ConcurrentQueue ConcurrentStack ConcurrentBag', (name) => `interface ${name}<T> : IReadOnlyCollection<T> { ${giving('T', 'Peek Pop Dequeue', '')} ${giving('bool', 'Push Enqueue TryPeek TryPop TryDequeue', 'T item')} }`)}
interface LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> { LinkedListNode<T> First, Last; }
interface LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
interface KeyValuePair<K, V> { K Key, Item1; V Value, Item2; }
${each(
  'IDictionary IReadOnlyDictionary',
  (
    name,
  ) => `interface ${name}<K, V> : ${name === 'IDictionary' ? 'ICollection' : 'IReadOnlyCollection'}<KeyValuePair<K, V>> {
  V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values; bool ContainsKey(K key); bool Remove(K key);
  ${giving('bool', 'TryGetValue TryRemove TryAdd Add Remove', 'K key, V value')} V GetValueOrDefault(K key, V fallback = null); }`,
)}
${each('Dictionary SortedDictionary SortedList ReadOnlyDictionary ImmutableDictionary FrozenDictionary', (name) => `interface ${name}<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}`)}
interface ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { ${giving('V', 'GetOrAdd AddOrUpdate')} }
`;

import { each } from '../../facts/stub-notation.ts';
import { ELEMENT_METHOD, NUMERAL } from '../names.ts';
import { giving, opaque } from './notation.ts';

const DELEGATES = [0, 1, 2, 3, 4, 5].map((count) => {
  const types = Array.from({ length: count }, (_, index) => `T${index}`);
  const parameters = types.map((type) => `${type} p${type}`).join();
  return `delegate void Action${count ? `<${types.join()}>` : ''}(${parameters});
    delegate R Func<${[...types, 'R'].join()}>(${parameters});`;
});

export const SYSTEM = `
interface Object { string ToString(); Type GetType(); bool Equals(object o); bool Equals(object a, object b);
  bool ReferenceEquals(object a, object b); int GetHashCode(); }
interface String : IEnumerable<char>, IComparable, IComparable<string>, IEquatable<string>, IConvertible {
  int Length; string Empty; char this[int i] { get; }
  ${giving('string', 'Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Substring Replace Format Join Concat PadLeft PadRight Remove Insert Normalize')}
  ${giving('bool', 'IsNullOrEmpty IsNullOrWhiteSpace StartsWith EndsWith Contains Equals')}
  ${giving('int', 'IndexOf LastIndexOf')} string[] Split(params object[] o); char[] ToCharArray(); ReadOnlySpan<char> AsSpan(params int[] o); }
${each('Boolean Char Byte SByte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal', (name) => `interface ${name} : IComparable, IComparable<${name}>, IEquatable<${name}>, IConvertible, IFormattable { ${name} Value, MaxValue, MinValue; ${name} Parse(params object[] o); }`)}
interface ${NUMERAL} : Int32 {}
${each('Guid DateTime DateTimeOffset TimeSpan', (name) => `interface ${name} : __Unlisted { ${name} Value, Empty, Now, UtcNow, Zero, MaxValue, MinValue; ${giving(name, name === 'TimeSpan' ? 'FromMilliseconds FromSeconds FromMinutes FromHours FromDays' : 'Parse NewGuid AddDays')} }`)}
interface Enum : IComparable, IConvertible, IFormattable { bool HasFlag(Enum e); T Parse<T>(params object[] o); T[] GetValues<T>(); }
interface Delegate {}
${DELEGATES.join('\n')}
delegate bool Predicate<T>(T t); delegate int Comparison<T>(T a, T b); delegate R Converter<T, R>(T t);
delegate void EventHandler(object sender, EventArgs e); delegate void EventHandler<T>(object sender, T e);
interface IDisposable { void Dispose(); } interface IAsyncDisposable { ValueTask DisposeAsync(); }
interface IComparable {} interface IComparable<T> { int CompareTo(T t); } interface IEquatable<T> { bool Equals(T t); }
interface IConvertible {} interface IFormattable {} interface FormattableString {} interface EventArgs {}
interface Exception { string Message; Exception InnerException; }
${each('ArgumentException ArgumentNullException ArgumentOutOfRangeException InvalidOperationException NotSupportedException NotImplementedException OperationCanceledException FormatException IOException ObjectDisposedException TimeoutException', (name) => `interface ${name} : Exception, __Unlisted {}`)}
interface MemberInfo : __Unlisted { string Name; Type DeclaringType; T GetCustomAttribute<T>(params object[] o); IEnumerable<T> GetCustomAttributes<T>(params object[] o); }
interface Type : MemberInfo { string FullName; Type BaseType; Type[] GetGenericArguments(); Type[] GetInterfaces(); PropertyInfo[] GetProperties(params object[] o); }
interface PropertyInfo : MemberInfo { Type PropertyType; }
interface Activator { T CreateInstance<T>(); }
interface Lazy<T> { T Value; } interface AsyncLocal<T> { T Value; } interface ThreadLocal<T> { T Value; }
interface WeakReference<T> { bool TryGetTarget(out T t); }
interface IProgress<T> { void Report(T t); }
interface Tuple<A, B> { A Item1; B Item2; } interface Tuple<A, B, C> { A Item1; B Item2; C Item3; }
interface ReadOnlySpan<T> { int Length; T this[int i] { get; } T ${ELEMENT_METHOD}(); T[] ToArray(); ${giving('ReadOnlySpan<T>', 'Slice Trim TrimStart TrimEnd')} }
interface Span<T> : ReadOnlySpan<T> { Span<T> Slice(params object[] o); }
interface ReadOnlyMemory<T> { ReadOnlySpan<T> Span; } interface Memory<T> : ReadOnlyMemory<T> {}
interface Task : IDisposable { Task CompletedTask; Task ConfigureAwait(bool b); Task<T> FromResult<T>(T t); Task Delay(params object[] o);
  Task<T[]> WhenAll<T>(IEnumerable<Task<T>> t); }
interface Task<T> : Task { T Result; Task<T> ConfigureAwait(bool b); Task<T> WaitAsync(params object[] o); TaskAwaiter<T> GetAwaiter(); }
interface ValueTask { ValueTask<T> FromResult<T>(T t); }
interface ValueTask<T> { T Result; ValueTask<T> ConfigureAwait(bool b); Task<T> AsTask(); TaskAwaiter<T> GetAwaiter(); }
interface TaskAwaiter<T> { T GetResult(); } interface TaskCompletionSource<T> { Task<T> Task; }
interface CancellationToken { CancellationToken None; } interface CancellationTokenSource : IDisposable { CancellationToken Token; }
interface Interlocked { T Exchange<T>(ref T a, T b); T CompareExchange<T>(ref T a, T b, T c); } interface Volatile { T Read<T>(ref T t); }
interface StringBuilder { ${giving('StringBuilder', 'Append AppendLine AppendFormat Insert Remove Replace Clear')} }
interface MemoryStream : Stream {} interface FileStream : Stream {}
interface StringWriter : TextWriter {} interface StreamWriter : TextWriter {}
interface StringReader : TextReader {} interface StreamReader : TextReader {}
interface Path { ${giving('string', 'Combine Join GetFileName GetFileNameWithoutExtension GetDirectoryName GetExtension GetFullPath')} }
interface JsonSerializer { T Deserialize<T>(params object[] o); ValueTask<T> DeserializeAsync<T>(params object[] o); }
interface HttpClient : __Unlisted { ${giving('Task<HttpResponseMessage>', 'GetAsync PostAsync PutAsync DeleteAsync SendAsync PostAsJsonAsync PutAsJsonAsync')}
  Task<T> GetFromJsonAsync<T>(params object[] o); }
interface HttpContent : __Unlisted { Task<string> ReadAsStringAsync(params object[] o); Task<T> ReadFromJsonAsync<T>(params object[] o); }
interface HttpResponseMessage : __Unlisted { HttpContent Content; }
${opaque(`Stream TextWriter TextReader Console Math Convert Environment File Directory Encoding Regex Uri Debug GC Random
  CultureInfo StringComparison StringComparer StringSplitOptions Stopwatch Thread SemaphoreSlim Attribute AttributeTargets
  AttributeUsageAttribute ObsoleteAttribute FlagsAttribute IFormatProvider HttpStatusCode HttpMethod`)}
`;

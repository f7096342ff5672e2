// The parts of the standard library that carry types through, and the interfaces that others embed. Every type is
// written as an interface. `_key` and `_value` are what `range` gives, and `_at` what an index gives.
import { listAt } from '../linker/list-at.ts';

/** Marks a text whose names are exports of the file itself, and not of a package. */
export const STUB_MARK = '//codeatlas:stub\n';
export const CALL_MEMBER = '()';

/** Each predeclared type, with the name that it shares with its aliases. */
export const PREDECLARED_TYPES = new Map([
  ...`any bool comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 string uint uint8 uint16
  uint32 uint64 uintptr`
    .split(/\s+/)
    .map((name) => [name, name] as const),
  ['byte', 'uint8'],
  ['rune', 'int32'],
]);

const PLAIN_TYPES = [...new Set(PREDECLARED_TYPES.values())].filter((name) => name !== 'error');

const PACKAGES: Record<string, string> = {
  builtin: `${PLAIN_TYPES.map((name) => `type ${name} interface{}`).join('\n')}
type error interface { Error() string }
type _slice[T any] interface { _key() int; _value() T; _at() T }
type _map[K, V any] interface { _key() K; _value() V; _at() V }
type _chan[T any] interface { _key() T; _value() T }
func min[T any](x T) T
func max[T any](x T) T
func clear()
func close()
func complex()
func copy()
func delete()
func imag()
func print()
func println()
func real()
func recover()`,
  iter: `type Seq[V any] interface { _key() V; _value() V }
type Seq2[K, V any] interface { _key() K; _value() V }
func Pull[V any](seq Seq[V]) (func() (V, bool), func())`,
  slices: `import "iter"
${'Clip Clone Compact CompactFunc Delete DeleteFunc Grow Insert Repeat Replace Concat'
  .split(' ')
  .map((name) => `func ${name}[S any](s S) S`)
  .join('\n')}
func MinFunc[E any](s []E) E
func MaxFunc[E any](s []E) E
func All[E any](s []E) iter.Seq2[int, E]
func Backward[E any](s []E) iter.Seq2[int, E]
func Values[E any](s []E) iter.Seq[E]
func Chunk[S any](s S) iter.Seq[S]
func Collect[E any](seq iter.Seq[E]) []E
func Sorted[E any](seq iter.Seq[E]) []E
func SortedFunc[E any](seq iter.Seq[E]) []E`,
  maps: `import "iter"
func Clone[M any](m M) M
func All[K, V any](m map[K]V) iter.Seq2[K, V]
func Keys[K, V any](m map[K]V) iter.Seq[K]
func Values[K, V any](m map[K]V) iter.Seq[V]`,
  cmp: 'func Or[T any](values ...T) T',
  errors: 'func AsType[E any](err error) (E, bool)',
  sync: `type Mutex interface { Lock(); TryLock() bool; Unlock() }
type RWMutex interface { Mutex; RLock(); TryRLock() bool; RUnlock() }
type Locker interface { Lock(); Unlock() }
func OnceValue[T any](f func() T) func() T
func OnceValues[T, U any](f func() (T, U)) func() (T, U)`,
  sync_atomic: 'type Pointer[T any] interface { Load() T; Swap() T }',
  fmt: 'type Stringer interface { String() string }',
  encoding: `type BinaryMarshaler interface { MarshalBinary() ([]byte, error) }
type BinaryUnmarshaler interface { UnmarshalBinary(data []byte) error }
type TextMarshaler interface { MarshalText() ([]byte, error) }
type TextUnmarshaler interface { UnmarshalText(text []byte) error }`,
  sort: 'type Interface interface { Len() int; Less(i, j int) bool; Swap(i, j int) }',
  io: `type Reader interface { Read(p []byte) (int, error) }
type Writer interface { Write(p []byte) (int, error) }
type Closer interface { Close() error }
type Seeker interface { Seek(offset int64, whence int) (int64, error) }
type ReaderAt interface { ReadAt(p []byte, offset int64) (int, error) }
type WriterAt interface { WriteAt(p []byte, offset int64) (int, error) }
type ReaderFrom interface { ReadFrom(r Reader) (int64, error) }
type WriterTo interface { WriteTo(w Writer) (int64, error) }
type StringWriter interface { WriteString(s string) (int, error) }
type ByteReader interface { ReadByte() (byte, error) }
type ByteWriter interface { WriteByte(c byte) error }
type RuneReader interface { ReadRune() (rune, int, error) }
type ReadCloser interface { Reader; Closer }
type WriteCloser interface { Writer; Closer }
type ReadWriter interface { Reader; Writer }
type ReadSeeker interface { Reader; Seeker }
type ReadSeekCloser interface { Reader; Seeker; Closer }
type ReadWriteSeeker interface { Reader; Writer; Seeker }
type ReadWriteCloser interface { Reader; Writer; Closer }`,
};

/** Aliases within the standard library, and those of its older homes. */
export const ALIASES = new Map([
  ...['DirEntry', 'FileInfo', 'FileMode', 'PathError'].map((name) => [`go:os.${name}`, `go:io/fs.${name}`] as const),
  ['go:golang.org/x/net/context.Context', 'go:context.Context'],
]);

/** For a method's name, the interfaces above that have it, themselves or through what they embed. */
export const INTERFACES_WITH = interfacesByMethod();

export const STUBS: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(PACKAGES).map(([name, text]) => [`${name}.go`, `${STUB_MARK}package stub\n${text}\n`]),
);

function interfacesByMethod(): Map<string, string[]> {
  const bodies = [
    ...Object.values(PACKAGES)
      .join('\n')
      .matchAll(/^type (\w+) interface \{ (.+) \}$/gm),
  ];
  const elements = new Map(bodies.map(([, name, body]) => [name!, body!.split('; ')]));
  const methodsOf = (element: string): string[] => elements.get(element)?.flatMap(methodsOf) ?? element.split('(', 1);
  const table = new Map<string, string[]>();
  for (const name of elements.keys()) for (const method of methodsOf(name)) listAt(table, method).push(name);
  return table;
}

const PRIMITIVES = 'u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char'.split(' ');

export const CORE = `
${PRIMITIVES.map((name) => `struct Primitive_${name};`).join(' ')}
struct Tuple<T>; struct Path; struct OsStr; struct OsString; struct Command; struct File; struct Duration;
struct Formatter; struct PathBuf;
impl Deref for PathBuf { type Target = Path; }
impl PathBuf { fn new|from() -> PathBuf; fn as_path(&self) -> Path; }
impl Path { fn new() -> Path; fn join|to_path_buf|with_extension(&self) -> PathBuf; fn parent(&self) -> Option<Path>; }
impl Command { fn new() -> Command; fn arg|args|env|current_dir(&self) -> Command; }
struct String;
impl String {
  fn new|from|with_capacity() -> String;
  fn as_str|as_ref|trim|trim_start|trim_end|to_lowercase|to_uppercase|replace(&self) -> String;
  fn parse<F>(&self) -> Result<F>; fn as_bytes(&self) -> Slice<u8>;
  fn lines|split|split_whitespace(&self) -> Iterator<Item = String>;
}

trait EveryType {
  fn clone|to_owned(&self) -> Self; fn default() -> Self; fn to_string(&self) -> String;
  fn into|try_into|type_id(self) -> Outside; fn from(value: Outside) -> Self; fn try_from(value: Outside) -> Result<Self>;
}
struct Outside;
trait Clone {} trait Default {} trait Debug {} trait Display {} trait Copy {} trait Eq {} trait Ord {} trait Hash {}
trait PartialEq {} trait PartialOrd {} trait Drop {} trait From<T> {} trait TryFrom<T> {}
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(&self) -> T; }
trait AsMut<T> { fn as_mut(&self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait Deref { type Target; fn deref|deref_mut(&self) -> Self::Target; }
trait Index<I> { type Output; fn index(&self, index: I) -> Self::Output; }
trait Future { type Output; } trait IntoFuture { type Output; }
fn take|replace|black_box<T>(place: T) -> T;
fn once|repeat<T>(value: T) -> Iterator<Item = T>;

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> { const ready: T; }

pub use Option::{None, Some};
enum Option<T> { None, Some(T) }
impl<T> Option<T> {
  fn unwrap|expect|unwrap_or|unwrap_or_else|unwrap_or_default|unwrap_unchecked|insert|get_or_insert|get_or_insert_with(self) -> T;
  fn as_ref|as_mut|as_deref|as_deref_mut|as_pin_mut|take|replace|cloned|copied|or|or_else|xor(self) -> Option<T>;
  fn filter|inspect|take_if(self, f: fn(T)) -> Option<T>;
  fn is_some_and|is_none_or(self, f: fn(T)) -> bool;
  fn map<U>(self, f: fn(T) -> U) -> Option<U>;
  fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
  fn map_or|map_or_else<U>(self, other: Outside, f: fn(T) -> U) -> U;
  fn ok_or|ok_or_else(self) -> Result<T>;
  fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
  fn iter|iter_mut(self) -> Iterator<Item = T>;
}
impl<T> Option<Option<T>> { fn flatten(self) -> Option<T>; }
impl<T, E> Option<Result<T, E>> { fn transpose(self) -> Result<Option<T>, E>; }
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> ErrorContext<T> for Option<T> {}

pub use Result::{Err, Ok};
enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
  fn unwrap|expect|unwrap_or|unwrap_or_default(self) -> T;
  fn unwrap_or_else(self, f: fn(E)) -> T;
  fn unwrap_err|expect_err(self) -> E;
  fn as_ref|as_mut|as_deref|cloned|copied(self) -> Result<T, E>;
  fn ok(self) -> Option<T>; fn err(self) -> Option<E>;
  fn inspect(self, f: fn(T)) -> Result<T, E>; fn inspect_err|or_else(self, f: fn(E)) -> Result<T, E>;
  fn is_ok_and(self, f: fn(T)) -> bool; fn is_err_and(self, f: fn(E)) -> bool;
  fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
  fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
  fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>;
  fn map_or|map_or_else<U>(self, other: Outside, f: fn(T) -> U) -> U;
}
impl<T, E> Result<Option<T>, E> { fn transpose(self) -> Option<Result<T, E>>; }
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
impl<T, E> ErrorContext<T> for Result<T, E> {}
trait ErrorContext<T> { fn context|with_context|wrap_err|wrap_err_with(self) -> Result<T>; }
`;

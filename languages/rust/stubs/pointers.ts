/** A pointer's own methods are listed in full, since any other is looked for in what it points to. */
export const POINTERS = `
struct Guard<T>;
impl<T> Guard<T> { fn as_ref|as_mut|into_inner|into_owned|to_mut(self) -> T; fn new|from<U>(value: U) -> Guard<U>; }
impl<T> Deref for Guard<T> { type Target = T; }
type Cow<T> = Guard<T>; type ManuallyDrop<T> = Guard<T>; type LazyLock<T> = Guard<T>; type LazyCell<T> = Guard<T>;
type Ref<T> = Held<T>; type RefMut<T> = Held<T>;
type MutexGuard<T> = Held<T>; type RwLockReadGuard<T> = Held<T>; type RwLockWriteGuard<T> = Held<T>;
struct Held<T>;
impl<T> Deref for Held<T> { type Target = T; }

${['Box', 'Rc', 'Arc']
  .map(
    (name) => `struct ${name}<T>;
impl<T> ${name}<T> {
  fn new(value: T) -> ${name}<T>; fn pin(value: T) -> Pin<${name}<T>>; fn clone(this: ${name}<T>) -> ${name}<T>;
  fn as_ref|as_mut(&self) -> T;
}
impl<T> Deref for ${name}<T> { type Target = T; }`,
  )
  .join('\n')}
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(&self) -> Option<Arc<T>>; }

struct Pin<P>;
impl<P> Pin<P> {
  fn new|new_unchecked(pointer: P) -> Pin<P>;
  fn into_inner(pin: Pin<P>) -> P;
  fn as_ref|as_mut(&self) -> Pin<P>; fn get_mut|get_ref|get_unchecked_mut(self) -> P;
  fn set|map_unchecked|map_unchecked_mut|into_ref(self) -> Outside;
}
impl<P> Deref for Pin<P> { type Target = P; }
struct RawPointer<T>;
impl<T> RawPointer<T> {
  fn as_ref|as_mut(self) -> Option<T>; fn read(self) -> T; fn add|sub|offset|cast_mut|cast_const(self) -> RawPointer<T>;
  fn is_null|cast|write|addr|swap|replace(self) -> Outside;
}
impl<T> Deref for RawPointer<T> { type Target = T; }
struct NonNull<T>;
impl<T> NonNull<T> { fn as_ref|as_mut(self) -> T; fn as_ptr(self) -> RawPointer<T>; }

struct Cell<T>;
impl<T> Cell<T> { fn new(value: T) -> Cell<T>; fn get|take|replace|get_mut|into_inner(self) -> T; }
struct RefCell<T>;
impl<T> RefCell<T> {
  fn new(value: T) -> RefCell<T>;
  fn borrow|borrow_mut(&self) -> Held<T>; fn try_borrow|try_borrow_mut(&self) -> Result<Held<T>>;
  fn take|replace|get_mut|into_inner(self) -> T;
}
struct OnceLock<T>;
impl<T> OnceLock<T> { fn get|get_mut(&self) -> Option<T>; fn get_or_init(&self) -> T; fn get_or_try_init(&self) -> Result<T>; }
type OnceCell<T> = OnceLock<T>;
struct LocalKey<T>;
impl<T> LocalKey<T> { fn with<R>(&self, f: fn(T) -> R) -> R; fn try_with<R>(&self, f: fn(T) -> R) -> Result<R>; }

struct Mutex<T>;
impl<T> Mutex<T> {
  fn new(value: T) -> Mutex<T>;
  fn lock|try_lock|read|write(&self) -> Result<Held<T>>; fn get_mut|into_inner(self) -> Result<T>;
}
type RwLock<T> = Mutex<T>;
struct PlainLock<T>;
impl<T> PlainLock<T> {
  fn lock|read|write(&self) -> Held<T>; fn try_lock(&self) -> Option<Held<T>>; fn get_mut|into_inner(self) -> T;
}
struct Receiver<T>;
impl<T> Receiver<T> { fn recv|try_recv|recv_timeout(&self) -> Result<T>; fn iter(&self) -> Iterator<Item = T>; }
impl<T> IntoIterator for Receiver<T> { type Item = T; }

struct Extractor<T>(T);
impl<T> Deref for Extractor<T> { type Target = T; }
`;

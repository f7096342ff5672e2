export const COLLECTIONS = `
trait IntoIterator { type Item; fn into_iter(self) -> Iterator<Item = Self::Item>; }
trait Iterator: IntoIterator<Item = Self::Item> {
  type Item;
  fn next|next_back|last|nth|peek|min|max(self) -> Option<Self::Item>;
  fn rev|skip|take|step_by|cloned|copied|peekable|fuse|by_ref|chain|cycle|sorted|unique(self) -> Iterator<Item = Self::Item>;
  fn filter|skip_while|take_while|inspect|sorted_by_key(self, f: fn(Self::Item)) -> Iterator<Item = Self::Item>;
  fn find|rfind|min_by_key|max_by_key|next_if(self, f: fn(Self::Item)) -> Option<Self::Item>;
  fn min_by|max_by|reduce(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
  fn any|all|for_each|try_for_each|position|rposition|partition(self, f: fn(Self::Item)) -> Outside;
  fn map<B>(self, f: fn(Self::Item) -> B) -> Iterator<Item = B>;
  fn filter_map|map_while<B>(self, f: fn(Self::Item) -> Option<B>) -> Iterator<Item = B>;
  fn find_map<B>(self, f: fn(Self::Item) -> Option<B>) -> Option<B>;
  fn flat_map<B>(self, f: fn(Self::Item) -> IntoIterator<Item = B>) -> Iterator<Item = B>;
  fn flatten<B>(self: Iterator<Item = IntoIterator<Item = B>>) -> Iterator<Item = B>;
  fn fold<B>(self, first: B, f: fn(B, Self::Item)) -> B;
  fn enumerate(self) -> Iterator<Item = (usize, Self::Item)>;
  fn zip<B>(self, other: IntoIterator<Item = B>) -> Iterator<Item = (Self::Item, B)>;
  fn collect|collect_vec(self) -> Vec<Self::Item>;
}
type DoubleEndedIterator<Item> = Iterator<Item = Item>;
type ExactSizeIterator<Item> = Iterator<Item = Item>;
type Peekable<I> = I;
type Iter<T> = Iterator<Item = T>; type IterMut<T> = Iterator<Item = T>; type IntoIter<T> = Iterator<Item = T>;
type Keys<K, V> = Iterator<Item = K>; type Values<K, V> = Iterator<Item = V>; type ValuesMut<K, V> = Iterator<Item = V>;

struct Slice<T>;
impl<T> Slice<T> {
  fn index(&self) -> T;
  fn get|get_mut|first|first_mut|last|last_mut(&self) -> Option<T>;
  fn iter|iter_mut|par_iter(&self) -> Iterator<Item = T>;
  fn windows|chunks(&self) -> Iterator<Item = Slice<T>>;
  fn split_first|split_last(&self) -> Option<(T, Slice<T>)>;
  fn split_at(&self) -> (Slice<T>, Slice<T>);
  fn as_slice|as_mut_slice|as_ref(&self) -> Slice<T>; fn to_vec(&self) -> Vec<T>;
  fn sort_by|sort_unstable_by(&self, f: fn(T, T));
  fn sort_by_key|sort_unstable_by_key|sort_by_cached_key|binary_search_by|partition_point(&self, f: fn(T));
}
impl<T> IntoIterator for Slice<T> { type Item = T; }

struct Vec<T>;
impl<T> Vec<T> {
  fn new|with_capacity() -> Vec<T>;
  fn pop|pop_front|pop_back|front|front_mut|back|back_mut|peek(&self) -> Option<T>;
  fn remove|swap_remove(&self) -> T; fn split_off|into_boxed_slice(&self) -> Vec<T>;
  fn drain(&self) -> Iterator<Item = T>;
  fn retain|retain_mut|dedup_by_key(&self, f: fn(T));
}
impl<T> Deref for Vec<T> { type Target = Slice<T>; }
impl<T> IntoIterator for Vec<T> { type Item = T; }
type VecDeque<T> = Vec<T>; type BinaryHeap<T> = Vec<T>;

struct HashSet<T>;
impl<T> HashSet<T> {
  fn new|with_capacity() -> HashSet<T>;
  fn get|take|first|last(&self) -> Option<T>;
  fn iter|drain|difference|union|intersection(&self) -> Iterator<Item = T>;
  fn retain(&self, f: fn(T));
}
impl<T> IntoIterator for HashSet<T> { type Item = T; }
type BTreeSet<T> = HashSet<T>;

struct HashMap<K, V>;
impl<K, V> HashMap<K, V> {
  fn new|with_capacity() -> HashMap<K, V>;
  fn index(&self) -> V;
  fn get|get_mut|remove|insert(&self) -> Option<V>;
  fn iter|iter_mut|drain|range(&self) -> Iterator<Item = (K, V)>;
  fn keys|into_keys(&self) -> Iterator<Item = K>;
  fn values|values_mut|into_values(&self) -> Iterator<Item = V>;
  fn entry(&self) -> MapEntry<V>;
  fn retain(&self, f: fn(K, V));
}
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
type BTreeMap<K, V> = HashMap<K, V>;
struct MapEntry<V>;
impl<V> MapEntry<V> { fn or_insert|or_insert_with|or_default(self) -> V; fn and_modify(self, f: fn(V)) -> MapEntry<V>; }
`;

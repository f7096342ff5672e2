// Libraries that hand the repository's own types back, and that most projects use.
import { each, taking } from '../../facts/stub-notation.ts';

const publisher = (name: string): string => `
  ${taking(`${name}<T>`, 'filter takeWhile', 'Predicate<T> p')} ${taking(`${name}<T>`, 'doOnNext doOnSuccess', 'Consumer<T> c')}
  ${taking(`${name}<T>`, 'cache defaultIfEmpty doOnError onErrorMap onErrorResume onErrorReturn retry switchIfEmpty timeout')}
  <R> ${name}<R> map(Function<T, R> f); ${taking(`<R> ${name}<R>`, 'flatMap concatMap', 'Function<T, Publisher<R>> f')}
  ${taking(`<U> ${name}<U>`, 'just justOrEmpty', 'U... u')} void subscribe(Consumer<T> c, Object... o);`;

const immutable = (name: string, base: string): string => `class ${name}<E> implements ${base}<E> {
  <T> ${name}<T> of(T... t); <T> ${name}<T> copyOf(Iterable<T> all); ImmutableList<E> asList(); }`;

export const LIBRARIES = [
  {
    fileName: 'mockito.java',
    packages: /^org\.mockito$/,
    source: `
      class Mockito { <T> T mock(Class<T> c, Object... o); <T> T spy(T t); <T> T verify(T t, Object... o);
        ${taking('Stubber', 'doReturn doThrow doAnswer doNothing doCallRealMethod')} InOrder inOrder(Object... o); }
      class BDDMockito extends Mockito { <T> Then<T> then(T t); ${taking('Stubber', 'willReturn willThrow willDoNothing')} }
      class Then<T> { T should(Object... o); }
      class Stubber extends Mockito { <T> T when(T t); <T> T given(T t); }
      class InOrder { <T> T verify(T t, Object... o); }
      class ArgumentCaptor<T> { T getValue(); T capture(); List<T> getAllValues(); <U> ArgumentCaptor<U> forClass(Class<U> c); }`,
  },
  {
    fileName: 'spring-data.java',
    packages: /^org\.springframework\.data\.(?:domain|(?:jpa\.|mongodb\.)?repository)$/,
    source: `
      class CrudRepository<T, I> { Optional<T> findById(I id); List<T> findAll(); List<T> findAllById(Object o);
        <S> S save(S s); <S> List<S> saveAll(Iterable<S> s); }
      ${each('ListCrudRepository MongoRepository', (name) => `class ${name}<T, I> extends CrudRepository<T, I> {}`)}
      class JpaRepository<T, I> extends CrudRepository<T, I> { Page<T> findAll(Pageable p); <S> S saveAndFlush(S s);
        ${taking('T', 'getReferenceById getById getOne', 'I id')} }
      class Pageable {}
      class Slice<T> implements Iterable<T> { List<T> getContent(); Stream<T> stream(); <U> Page<U> map(Function<T, U> f); }
      class Page<T> extends Slice<T> {}`,
  },
  {
    fileName: 'reactor.java',
    packages: /^reactor\.core\.publisher$/,
    source: `
      class Publisher<T> {}
      class Mono<T> implements Publisher<T> { ${publisher('Mono')} T block(Object... o); Flux<T> flux();
        <R> Flux<R> flatMapMany(Function<T, Publisher<R>> f); <U> Mono<U> fromCallable(Callable<U> c); }
      class Flux<T> implements Publisher<T> { ${publisher('Flux')} Mono<List<T>> collectList(); Mono<T> next();
        <U> Flux<U> fromIterable(Iterable<U> all); }`,
  },
  {
    fileName: 'guava.java',
    packages: /^com\.google\.common\.collect$/,
    source: `
      ${immutable('ImmutableList', 'List')} ${immutable('ImmutableSet', 'Set')}
      class ImmutableMap<K, V> implements Map<K, V> {}
      class Multimap<K, V> { Collection<V> get(K k); Collection<V> values(); Set<K> keySet(); }
      class Iterables { ${taking('<T> T', 'getOnlyElement getFirst getLast get', 'Iterable<T> all, Object... o')} }`,
  },
];

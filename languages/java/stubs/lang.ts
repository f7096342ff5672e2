import { ARRAY } from '../names.ts';
import { each } from '../../facts/stub-notation.ts';

// Classes that are in scope everywhere and carry no type, so that their names are never in doubt.
const THROWABLES = `ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException ClassCastException
IllegalArgumentException IllegalMonitorStateException IllegalStateException IndexOutOfBoundsException
NegativeArraySizeException NullPointerException NumberFormatException SecurityException
StringIndexOutOfBoundsException UnsupportedOperationException`;
const CHECKED = `ClassNotFoundException CloneNotSupportedException IllegalAccessException InstantiationException
InterruptedException NoSuchFieldException NoSuchMethodException ReflectiveOperationException RuntimeException`;
const ERRORS = `AssertionError ExceptionInInitializerError InternalError LinkageError NoClassDefFoundError
NoSuchMethodError OutOfMemoryError StackOverflowError UnsatisfiedLinkError`;
const PLAIN = `Appendable AutoCloseable ClassLoader Cloneable Math Module Package Process ProcessBuilder Readable Record
Runtime StackTraceElement StrictMath StringBuffer ThreadGroup Void`;
const TEXT_METHODS = 'concat formatted format intern join repeat replace replaceAll replaceFirst strip substring trim';

const number = (name: string, parser: string): string => `class ${name} extends Number implements Comparable<${name}> {
  ${name} MAX_VALUE, MIN_VALUE; ${name} valueOf(Object o); ${name} ${parser}(Object... o); String toString(Object o);
}`;

export const LANG = `
class Object { String toString(); boolean equals(Object o); int hashCode(); Class<?> getClass(); Object clone();
  void finalize(); void notify(); void notifyAll(); void wait(long... time); }
class ${ARRAY}<E> { int length; Iterator<E> iterator(); E[] clone(); }
class Class<T> { T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName();
  Constructor<T> getConstructor(Class... c); Constructor<T> getDeclaredConstructor(Class... c);
  <A> A getAnnotation(Class<A> c); <A> A getDeclaredAnnotation(Class<A> c); <A> A[] getAnnotationsByType(Class<A> c);
  <U> Class<U> asSubclass(Class<U> c); Class<?> forName(Object... o); }
class Constructor<T> { T newInstance(Object... o); <A> A getAnnotation(Class<A> c); }
class Method { String getName(); <A> A getAnnotation(Class<A> c); }
class Field { String getName(); <A> A getAnnotation(Class<A> c); }
class Enum<E> implements Comparable<E> { String name(); int ordinal(); int compareTo(E e); }
class Comparable<T> { int compareTo(T t); }
class Serializable {}
class Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> c); Spliterator<T> spliterator(); }
interface Runnable { void run(); }
class CharSequence { int length(); char charAt(int i); }
class String implements CharSequence, Comparable<String>, Serializable {
  ${each(`${TEXT_METHODS} toLowerCase toUpperCase valueOf`, (name) => `String ${name}(Object... o);`)}
  int indexOf(Object... o); int lastIndexOf(Object... o); String[] split(Object... o); byte[] getBytes(Object... o);
  char[] toCharArray(); Stream<String> lines(); boolean isEmpty(); boolean contains(Object o);
}
class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object... o); }
class Number implements Serializable { int intValue(); long longValue(); double doubleValue(); float floatValue(); }
${number('Byte', 'parseByte')} ${number('Short', 'parseShort')} ${number('Integer', 'parseInt')}
${number('Long', 'parseLong')} ${number('Float', 'parseFloat')} ${number('Double', 'parseDouble')}
class Boolean implements Comparable<Boolean>, Serializable { Boolean TRUE, FALSE; Boolean valueOf(Object o); }
class Character implements Comparable<Character>, Serializable { Character valueOf(Object o); }
class System { long currentTimeMillis(); long nanoTime(); String getProperty(Object... o); }
class Thread implements Runnable { void start(); void interrupt(); void join(long... time); String getName(); }
class ThreadLocal<T> { T get(); void set(T t); <S> ThreadLocal<S> withInitial(Supplier<S> s); }
class InheritableThreadLocal<T> extends ThreadLocal<T> {}
class ClassValue<T> { T get(Class<?> c); }
class Reference<T> { T get(); }
${each('WeakReference SoftReference PhantomReference', (name) => `class ${name}<T> extends Reference<T> { ${name}(T t, Object... o) {} }`)}
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {}
class Error extends Throwable {}
${each(THROWABLES, (name) => `class ${name} extends RuntimeException {}`)}
${each(CHECKED, (name) => `class ${name} extends Exception {}`)}
${each(ERRORS, (name) => `class ${name} extends Error {}`)}
${each(PLAIN, (name) => `class ${name} {}`)}
`;

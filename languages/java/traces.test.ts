import { expect, test } from 'vitest';
import { traces } from './traces.ts';

test('puts the root cause first, and names functions as the source does', () => {
  const failures = traces.read(
    `2027-01-02 ERROR 1 --- Request failed: java.lang.IllegalStateException: no cart
\tat app//com.shop.Cart$Line.<init>(Cart.java:12) ~[classes/:na]
\tat com.shop.Cart$$SpringCGLIB$$0.add(<generated>)
\tat java.base/java.lang.Thread.run(Thread.java:840)
\tSuppressed: java.io.IOException: closed
\t\tat com.shop.Files$1.close(Files.java:7)
Caused by: java.lang.NullPointerException
\tat com.shop.Store.lambda$load$0(Store.java:40)
\t... 2 more`.split('\n'),
  );
  expect(
    failures.map(({ role, message, frames }) => [
      role,
      message,
      frames.map((f) => `${f.function} ${f.file}:${f.line}`),
    ]),
  ).toEqual([
    ['cause', 'java.lang.NullPointerException', ['Store.load com/shop/Store.java:40']],
    [
      'raised',
      'java.lang.IllegalStateException: no cart',
      ['Cart.Line.Line com/shop/Cart.java:12', 'Thread.run java/lang/Thread.java:840'],
    ],
    ['handled', 'java.io.IOException: closed', ['close com/shop/Files.java:7']],
  ]);
  expect(traces.placeOf('java/lang/Thread.java').kind).toBe('runtime');
});

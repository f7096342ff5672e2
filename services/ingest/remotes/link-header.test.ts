import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextLinkIn } from './link-header.ts';

const pick = fc.constantFrom;
const others = fc.subarray(['type="text/html"', 'hreflang=en', String.raw`title="a \", <b>; rel=next"`, 'async']);
const link = (...relations) =>
  fc
    .tuple(pick('/r?page=2', 'https://host.example/r?a=1,2;rel=next'), others, pick(...relations), others)
    .chain(([target, before, relation, after]) =>
      pick(';', '; ', ' ;\t').map((gap) => ({
        target,
        text: [`<${target}>`, ...before, relation, ...after].join(gap),
      })),
    );
const next = link('rel="next"', 'rel=next', 'REL = "Next"', 'rel="last next"');
const rest = fc.array(link('rel="prev"', 'rel=last', 'rel="next-archive"', 'rev="next"'), { maxLength: 2 });

test('the next page is found however the header is written, and no other link is taken for it', () => {
  const property = fc.property(rest, fc.option(next), rest, pick(',', ', '), (before, wanted, after, comma) => {
    const links = [...before, wanted ?? [], ...after].flat();
    expect(nextLinkIn(links.map(({ text }) => text).join(comma))).toBe(wanted?.target);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

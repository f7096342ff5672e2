import fc from 'fast-check';

/** The text with stray blank lines, and with spaces at the ends of lines. Nothing follows a backslash that joins lines. */
export function untidied(text, { blankLines = true, comment } = {}) {
  const lines = text.replace(/\n$/, '').split('\n');
  const strays = ['', '', ...(blankLines ? ['\n', '\n  \n'] : []), ...(comment ? [`\n${comment} a note`] : [])];
  const ending = fc.tuple(fc.constantFrom('', '', ' ', '   '), fc.constantFrom(...strays));
  return fc
    .tuple(fc.constantFrom('', '\n'), fc.constantFrom('', '\n', '\n\n'), ...lines.map(() => ending))
    .map(([first, last, ...endings]) => {
      const body = lines.map((line, at) => (line.endsWith('\\') ? line : line + endings[at].join('')));
      return first + body.join('\n') + last;
    });
}

/** The bytes that editors and shells write for a text. */
export function saved(texts) {
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text}`),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ];
  return fc
    .tuple(texts, fc.constantFrom('\n', '\r\n'), fc.constantFrom(...encodings))
    .map(([text, end, encode]) => encode(text.replaceAll('\n', end)));
}

/** The text cut off, with a piece missing or doubled, or with its lines or words in another order. */
export function damaged(text) {
  const place = fc.nat(text.length);
  const shuffled = (pieces) =>
    fc.shuffledSubarray(pieces, { minLength: Math.ceil(pieces.length / 2) }).map((each) => each.join(''));
  return fc.oneof(
    place.map((end) => text.slice(0, end)),
    fc.tuple(place, place).map(([end, start]) => text.slice(0, end) + text.slice(start)),
    shuffled(text.split(/(?<=\n)/)),
    shuffled(text.match(/\w+|\s+|[^]/g)),
  );
}

/** A result without its places in the text, as plain data. */
export function withoutPlaces(result, keys = ['line', 'offset', 'start', 'end']) {
  const plain = (key, value) =>
    keys.includes(key) ? undefined : value instanceof Map || value instanceof Set ? [...value] : value;
  return JSON.parse(JSON.stringify(result ?? null, plain));
}

/** A file name, `camelCase`, `snake_case`, a call, or `PascalCase` in backticks. Plain words cannot be checked. */
const IDENTIFIER = new RegExp(
  [
    String.raw`[\w./-]+\.(?:[cm]?tsx?|[cm]js|jsx|pyi?)\b|[\w.-]+/[\w./-]+\.js\b`,
    String.raw`\b[a-z]{2,}[A-Z][a-z]\w*|\b\w*[a-zA-Z\d]_[a-zA-Z]\w*|\b[a-zA-Z]\w*(?=\((?!e?s\)))`,
    '(?<=`)[A-Z][a-z]+[A-Z]\\w*',
  ].join('|'),
  'g',
);

/** The text as one line, without the sentences that name an identifier which the material does not hold. */
export function grounded(text: string, material: string): string {
  const isKnown = (name: string): boolean =>
    new RegExp(`(?<!\\w)${name.replace(/^\.\//, '').replaceAll('.', '\\.')}(?!\\w)`).test(material);
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .split(/(?<=[.!?]) (?=[A-Z`])/)
    .filter((sentence) => (sentence.match(IDENTIFIER) ?? []).every(isKnown))
    .join(' ');
}

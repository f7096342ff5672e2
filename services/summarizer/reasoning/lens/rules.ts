import { identifiersOf, mentions } from '../identifiers.ts';

const LIST_MARK = /^\s*(?:[-*•]|\d+[.)]|#+)\s+/;
const CODE_BLOCK = /(```\w*\n[^]*?```)/;
/** A span in backticks is matched first, so that nothing inside it ends a sentence. */
const SENTENCE =
  /(?:`[^`]*`|\b(?:e\.g|i\.e|vs|cf)\.|[^])+?(?:[.!?]["')]?(?=\s+[^\s\p{Ll}]|\s+\w*[A-Z_.]\w)|;(?=\s)|[。！？]|$)/gu;

/** The first sentence, and the identifiers of the rest. */
export function tldrOf(text: string): string {
  const first = (pointsOf(text).find((point) => !CODE_BLOCK.test(point)) ?? '').replace(/;$/, '.');
  const rest = identifiersOf(text).filter((name) => !mentions(first, name));
  const short =
    `${first}${rest.length > 0 ? ` Also names ${rest.map((name) => `\`${name}\``).join(', ')}.` : ''}`.trim();
  return short && short.length < text.length ? short : text;
}

/** A point for each sentence. Blocks of code stay as they are. */
export function bulletsOf(text: string): string {
  return pointsOf(text)
    .map((point) => (CODE_BLOCK.test(point) ? point : bullet(point.replace(/;$/, ''))))
    .join('\n');
}

export function bullet(point: string): string {
  return `- ${point.replace(LIST_MARK, '')}`;
}

function pointsOf(text: string): string[] {
  return text.split(CODE_BLOCK).flatMap((run, index) => {
    if (index % 2) return run;
    return run
      .split(/\n\s*\n|\n(?=\s*(?:[-*•]|\d+[.)]|#+)\s)/)
      .flatMap(
        (paragraph) =>
          paragraph
            .replace(LIST_MARK, '')
            .replace(/\s*\n\s*/g, ' ')
            .match(SENTENCE) ?? [],
      )
      .flatMap((sentence) => sentence.trim() || []);
  });
}

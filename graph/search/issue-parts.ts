/** A line of an issue. Code is what lies in a fenced block, with its fences. */
export interface Line {
  text: string;
  isCode: boolean;
  isFence: boolean;
}

/** Stands for lines that were left out. */
export const GAP = '[…]';

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
export const HEADING = /^ {0,3}(?:#{1,6}\s.*|\*\*[^*]{1,80}\*\*:?)$/;
export const NAMES_CODE = /`[^`]+`|\w\/[\w.-]+\.\w|\p{Ll}\p{Lu}|\p{L}_\p{L}/u;
/** A form asks for these of everybody, whatever is wrong. */
const CIRCUMSTANCE =
  /^[\s*-]*(?:[\w.]+ ){0,3}(?:versions?|os|platform|environment|browser|operating system)\**\s*[:=]/i;
const ABOUT_CIRCUMSTANCES = /\b(?:versions?|environment|platform|system|runtime|checklist|checks|participation)\b/i;
const TRAILER = /^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: |(?:Refs|See|Closes|Fixes|Resolves):? (?:#|http))/;

/** What a text says, by how much each part tells of where the work lies. */
export function partsOf(text: string): { title: string; prose: string; code: string } {
  const { lines } = linesOf(text);
  let isAside = false;
  const prose = lines.flatMap(({ text: line, isCode }, place) => {
    if (isCode || line === GAP) return [];
    if (HEADING.test(line) && !isTitle(lines, place)) {
      const namesCode = NAMES_CODE.test(line);
      isAside = ABOUT_CIRCUMSTANCES.test(line) && !/\b(?:bug|problem|wrong)\b/i.test(line) && place > 0;
      return namesCode && !isAside ? line : [];
    }
    return isAside || !line || (place > 0 && (CIRCUMSTANCE.test(line) || TRAILER.test(line))) ? [] : line;
  });
  const code = lines.filter(({ isCode, isFence }) => isCode && !isFence).map((line) => line.text);
  return { title: prose[0] ?? '', prose: prose.slice(1).join('\n'), code: code.join('\n') };
}

/** A form's first heading is a question with its answer under it. A title is of the top level, or stands alone. */
export function isTitle(lines: readonly Line[], place: number): boolean {
  if (place > 0) return false;
  const [first, next] = lines.filter(({ text }) => text);
  const levelOf = ({ text }: Line): number => /^#+(?= )/.exec(text)?.[0].length ?? 0;
  return !next || levelOf(first!) === 1 || (levelOf(first!) > 0 && levelOf(next) > levelOf(first!));
}

/** A reader of the issue's page does not see its HTML comments, so neither does an agent. In code they are code. */
export function linesOf(text: string): { lines: Line[]; comments: number } {
  const lines: Line[] = [];
  let [fence, isInComment, comments] = ['', false, 0];
  const all = text.split('\n');
  const lastEnd = all.findLastIndex((written) => written.includes('-->'));
  for (const [place, written] of all.entries()) {
    const mark = isInComment ? undefined : FENCE.exec(written)?.[1];
    if (fence || mark) {
      const isFence = !fence || (written.trim() === mark && mark.startsWith(fence));
      lines.push({ text: written, isCode: true, isFence });
      if (isFence) fence = fence ? '' : mark!;
      continue;
    }
    comments -= Number(isInComment);
    const line: string = (isInComment ? `<!--${written}` : written).replace(
      /`[^`]*`|<!--.*?(-->|$)/g,
      (found, end: string | undefined, at: number) => {
        // In the middle of a line, one that never ends is shown as text.
        if (end === undefined || (!end && place >= lastEnd && written.slice(0, at).trim())) return found;
        [isInComment, comments] = [end === '', comments + 1];
        return '';
      },
    );
    if (line.trim() || !written) lines.push({ text: line.trimEnd(), isCode: false, isFence: false });
  }
  return { lines, comments };
}

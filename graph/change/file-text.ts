import { type CodeText, codeTextOf } from '../../languages/code-text.ts';
import { python } from '../../languages/python/language.ts';
import { languageOf } from '../../languages/registry.ts';

const INDENTED_DATA = /\.ya?ml$|(?:^|\/)makefile$/i;

export interface Line {
  number: number;
  text: string;
  /** Without comments, and without the white space that means nothing. */
  code: string;
  /** How many blocks a Python statement lies in. */
  level?: number;
}

/** One version of a file, by line. */
export class FileText implements CodeText {
  readonly code: string;
  readonly bare: string;
  readonly isPython: boolean;
  private readonly starts = [0];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    ({ code: this.code, bare: this.bare } = codeTextOf(text, path));
    this.isPython = languageOf(path) === python;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  /** Where a line starts. Past the last one, it is the end of the text. */
  offsetOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  lineAt(offset: number): number {
    return this.starts.findLastIndex((start) => start <= offset) + 1;
  }

  slice(view: 'text' | keyof CodeText, { start, end }: { start: number; end: number }): string {
    return this[view].slice(this.offsetOf(start), this.offsetOf(end + 1));
  }

  lines(): Line[] {
    const [codes, bares] = [this.code.split('\n'), this.bare.split('\n')];
    const keepsIndent = INDENTED_DATA.test(this.path);
    const indents = [0];
    let depth = 0;
    return this.text.split('\n').map((text, index): Line => {
      const [written, bare] = [codes[index]!, bares[index]!];
      const indent = bare.search(/\S/);
      const code = written.replace(/\s+/g, (space, at: number) =>
        /\S/.test(bare[at]!) || (keepsIndent && at === 0 && indent > 0) ? space : '',
      );
      const line: Line = { number: index + 1, text, code };
      if (!this.isPython || indent < 0) return line;
      if (depth === 0 && /^\s*[\w@*([]/.test(bare) && !bares[index - 1]?.endsWith('\\')) {
        while (indents.at(-1)! > indent) indents.pop();
        if (indents.at(-1)! < indent) indents.push(indent);
        line.level = indents.length - 1;
      }
      for (const [bracket] of bare.matchAll(/[([{}\])]/g))
        depth = Math.max(0, depth + ('([{'.includes(bracket) ? 1 : -1));
      return line;
    });
  }
}

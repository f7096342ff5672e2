import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as z from 'zod';
import { Lines } from '../../../../languages/facts/lines.ts';

export interface LedgerEntry {
  feature: string;
  isComplete: boolean;
  files: string[];
  tests: string[];
  line: number;
}

export interface LedgerFile {
  entries: LedgerEntry[];
  /** What could not be read. The other entries hold. */
  mistakes: { line: number; cause: string }[];
}

const paths = z
  .union([z.string().transform((path) => [path]), z.array(z.string())], 'must be a list of paths')
  .nullish()
  .transform((list) => (list ?? []).map((path) => path.trim()).filter(Boolean));
const entrySchema = z.object(
  {
    feature: z.string('must be a name').trim().min(1, 'must be a name'),
    status: z.string('must be text').trim().min(1, 'must be text'),
    evidence: z.object({ files: paths, tests: paths }, 'must hold files and tests').nullish(),
  },
  'must be an object',
);

export function readLedger(text: string): LedgerFile {
  const lines = new Lines(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const spoiled = (offset: number, cause: string): LedgerFile => ({
    entries: [],
    mistakes: [{ line: lines.at(offset), cause }],
  });
  if (!text.trim()) return spoiled(0, 'it is empty');
  if (errors[0]) return spoiled(errors[0].offset, `it is not JSON (${printParseErrorCode(errors[0].error)})`);
  const list: Node | undefined = findNodeAtLocation(root!, ['features']);
  if (list?.type !== 'array') return spoiled(list?.offset ?? 0, '"features" must be a list');

  const file: LedgerFile = { entries: [], mistakes: [] };
  for (const node of list.children!) {
    const line = lines.at((findNodeAtLocation(node, ['feature']) ?? node).offset);
    const { data, error } = entrySchema.safeParse(getNodeValue(node));
    if (error) {
      const { path, message } = error.issues[0]!;
      file.mistakes.push({ line, cause: `${path.join('.') || 'an entry'} ${message}` });
    } else {
      const { files = [], tests = [] } = data.evidence ?? {};
      file.entries.push({
        feature: data.feature,
        isComplete: /^\W*completed?\W*$/i.test(data.status.normalize('NFKC')),
        files,
        tests,
        line,
      });
    }
  }
  return file;
}

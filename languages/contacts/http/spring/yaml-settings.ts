import { isMap, isScalar, LineCounter, parseAllDocuments } from 'yaml';
import type { Setting } from './settings.ts';

export function inYaml(source: string): Setting[] {
  // Other tools have an `application.yaml` too.
  if (/^apiVersion:/m.test(source)) return [];
  const lines = new LineCounter();
  const settingsIn = (node: unknown, prefix: string, isDefault: boolean): Setting[] =>
    (isMap(node) ? node.items : []).flatMap(({ key: name, value }) => {
      if (!isScalar(name) || !/^[\w.-]+$/.test(String(name.value))) return [];
      const key = prefix + String(name.value);
      if (isMap(value)) return settingsIn(value, `${key}.`, isDefault);
      const { line } = lines.linePos(name.range![0]);
      return { key, value: isScalar(value) ? String(value.value ?? '') : '', line, isDefault };
    });
  const documents = parseAllDocuments(source, { lineCounter: lines, uniqueKeys: false });
  return documents.flatMap(({ contents }, index) => settingsIn(contents, '', index === 0));
}

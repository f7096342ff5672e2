import type { Node } from 'web-tree-sitter';
import { outlineExtractor } from '../outlined/extract.ts';
import { type Imported, named, oncePerNode } from '../tree-sitter/outline-table.ts';

// The ways to write the script's own folder, once quotes are taken out.
const SELF = String.raw`\$(?:0|BASH_SOURCE|\{(?:0|BASH_SOURCE(?:\[0\])?)\})`;
const FOLDER = String.raw`(?:\$\( ?dirname (?:-- )?(?:${SELF}|\$\((?:realpath|readlink -f) ${SELF}\)) ?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\})`;
const OWN_FOLDER = new RegExp(
  String.raw`^(?:${FOLDER}|\$\( ?cd (?:-P |-- )*${FOLDER}(?<up>[/.]*) ?(?:[2&]?> ?(?:/dev/null|&1) ?)*(?:&&|;) pwd(?: -P)? ?\))(?<rest>(?:/[^$]*)?)$`,
);

export const extractBash = outlineExtractor({
  grammar: 'bash',
  definitions: {
    // Wherever it is written, a function is global.
    function_definition: (node) => named(node, 'Function', { standsAlone: true }),
    variable_assignment(node, { isLocal }) {
      const name = node.childForFieldName('name')?.text ?? '';
      const outer = node.parent?.type === 'declaration_command' ? node.parent.parent : node.parent;
      // By convention, the other names are a script's scratch values.
      const isSetting = !isLocal && outer?.type === 'program' && /^[A-Z][A-Z\d_]*$/.test(name);
      return isSetting ? named(node, 'Variable') : undefined;
    },
  },
  functions: [],
  wrappers: ['declaration_command'],
  comments: ['comment'],
  calls: { command_name: (node) => (/^[\w:.-]{2,}$/.test(node.text) ? node : undefined) },
  imports: { command: sourcedBy },
});

function sourcedBy(node: Node): Imported[] {
  const command = node.childForFieldName('name')?.text;
  const argument = command === 'source' || command === '.' ? node.childForFieldName('argument') : null;
  if (!argument) return [];
  const written = unquoted(argument);
  if (!/[$`~*]|^\//.test(written)) return written ? [{ specifier: written }] : [];
  const expanded = written.replace(/^\$(?:(\w+)|\{(\w+)\})/, (all, plain?: string, braced?: string) => {
    const value = onlyValuesIn(node.tree.rootNode).get(plain ?? braced);
    return value ? unquoted(value) : all;
  });
  const { up = '', rest } = OWN_FOLDER.exec(expanded)?.groups ?? {};
  return [
    rest ? { specifier: `.${up}${rest}`, form: 'beside' } : { specifier: written.slice(0, 200), form: 'computed' },
  ];
}

/** A variable that is assigned twice has none. */
const onlyValuesIn = oncePerNode((root) => {
  const values = new Map<string | undefined, Node | null>();
  for (const assignment of root.descendantsOfType('variable_assignment')) {
    const name = assignment.childForFieldName('name')?.text;
    values.set(name, values.has(name) ? null : assignment.childForFieldName('value'));
  }
  return values;
});

function unquoted(node: Node): string {
  return node.text.replace(/["']/g, '');
}

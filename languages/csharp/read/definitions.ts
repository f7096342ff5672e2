import type { OutlineSymbol } from '../../../contracts/parsing.ts';
import { Flag } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import type { Definition } from '../../tree-sitter/frame.ts';
import { attributesOf } from './attributes.ts';
import type { Frame } from './frame.ts';
import { isExplicit, isString, modifiersOf, startAfterAttributes, stringContent, type Node } from './syntax.ts';

const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** Gives the declaration its symbol, its line, and the flags that its modifiers ask for. */
export function define(frame: Frame, declaration: Declaration, definition: Definition<Node>): OutlineSymbol {
  const { text, owner, file, enclosingClass } = frame;
  const { node, name, type, headerEnd, home, role } = definition;
  const modifiers = modifiersOf(text, node);
  const isInType = owner === enclosingClass?.declaration.symbol && type !== 'Function';
  const isOpen = definition.isPublic || (!!enclosingClass?.isInterface && !/private|internal/.test(modifiers));
  const isVisible = isOpen || /public|(?<!private )protected/.test(modifiers);
  const start = file.lines.at(node.start);
  const signatureStart = startAfterAttributes(text, node);
  const symbol = file.outline.add(owner, isExplicit(node) ? node : home, {
    name,
    type,
    start,
    end: file.lines.at(node.end - 1),
    signature: text.slice(signatureStart, headerEnd),
    doc: node.type === 'parameter' ? undefined : docAbove(file.sourceLines, start),
    exported: isVisible && isInType && (owner?.exported ?? true),
    role,
  });
  declaration.symbol = symbol;
  declaration.line = file.lines.at(signatureStart);
  if (enclosingClass && !isVisible && !/internal|protected/.test(modifiers)) declaration.flags |= Flag.Private;
  if (/static|const/.test(modifiers)) declaration.flags |= Flag.Static;
  if (/\bnew\s/.test(modifiers)) declaration.flags |= Flag.Hiding;
  file.deprecations?.note(symbol, adviceOf(text, node));
  return symbol;
}

/** The summary and remarks of the `///` comment that ends above a line, as plain text. */
function docAbove(sourceLines: readonly string[], line: number): string | undefined {
  let xml = '';
  for (let at = line - 2; at >= 0 && at < sourceLines.length; at--) {
    const written = sourceLines[at]!.trim();
    if (written.startsWith('///')) xml = `${written.slice(3).trim()}\n${xml}`;
    else if (written[0] !== '#' && !written.startsWith('//')) break;
  }
  if (!xml) return undefined;
  const prose = xml
    .replace(/<(param|typeparam|returns|exception|example|value|seealso)\b[^<>]*(?<!\/)>[^]*?<\/\1>/g, '')
    .replace(/<(?:see|paramref|typeparamref)\s+\w+="(?:\w:)?([^"]*)"\s*\/>/g, '$1')
    .replace(/<\/?\w[^<>]*>/g, '')
    .replace(/&(lt|gt|amp|quot|apos);/g, (_, name: string) => ENTITIES[name]!)
    .replace(/\n{3,}/g, '\n\n');
  return prose.trim() || undefined;
}

function adviceOf(text: string, node: Node): string | undefined {
  const obsolete = attributesOf(text, node).get('Obsolete');
  const textsIn = (part: Node): string =>
    isString(part)
      ? stringContent(text, part)
      : part.type === 'binary_expression'
        ? part.children.map(textsIn).join('')
        : '';
  return obsolete && (obsolete.children.map(textsIn).find(Boolean) ?? '');
}

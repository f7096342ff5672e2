import type { Comment } from 'oxc-parser';
import { Kind, type Expression } from '../../facts/model.ts';
import { parseFragment } from '../parse.ts';
import { isJsDoc, withoutStars } from '../read/comments.ts';
import { readImport } from '../read/modules.ts';
import type { Reader } from '../read/reader.ts';
import {
  definesType,
  documentedParameter,
  documentedType,
  onLine,
  readStructure,
  readTemplates,
} from './annotations.ts';
import { parseTags, subjectOf, type Tag } from './tags.ts';

/** Reads the comments that declare a name by themselves: `@typedef`, `@callback` and `@import`. */
export function readCommentDefinitions(reader: Reader): void {
  for (const comment of reader.comments.all) {
    if (!isJsDoc(comment) || !/@(?:typedef|callback|import)\b/.test(comment.value)) continue;
    const tags = parseTags(comment.value, reader.lineAt(comment.start));
    for (const [position, tag] of tags.entries()) {
      if (tag.name === 'import') readImportTag(reader, tag);
      if (!definesType(tag)) continue;
      const next = tags.findIndex((other, index) => index > position && definesType(other));
      readTypeDefinition(reader, comment, tag, tags.slice(position + 1, next < 0 ? undefined : next), tags);
    }
  }
}

function readImportTag(reader: Reader, tag: Tag): void {
  const clause = /^[^'"]*(['"]).*?\1/.exec(tag.rest)?.[0];
  const statement = clause && parseFragment(`import ${clause}`);
  if (statement && statement.type === 'ImportDeclaration')
    onLine(reader, tag.line, () => readImport(reader, statement));
}

function readTypeDefinition(
  reader: Reader,
  comment: Comment,
  tag: Tag,
  details: readonly Tag[],
  all: readonly Tag[],
): void {
  const name = subjectOf(tag);
  if (!name) return;
  const alias = reader.facts.declare(Kind.TypeAlias, name, reader.scope);
  // One that only renames an imported type is an import, not a definition.
  if (!tag.type?.startsWith('import(')) {
    alias.symbol = reader.outline.add(undefined, reader.scope, {
      name,
      type: 'Type',
      start: tag.line,
      end: details.at(-1)?.line ?? tag.line,
      signature: `@${tag.name} ${tag.type ? `{${tag.type}} ` : ''}${name}`,
      doc: withoutStars(comment.value).split('@')[0]!.trim() || undefined,
      exported: true,
    });
  }
  reader.publish(alias);
  reader.enterScope();
  reader.inside(alias.symbol, () => {
    alias.typeParameters = readTemplates(reader, all);
    const properties = details.filter((detail) => detail.name === 'property');
    alias.type = tag.name === 'callback' ? readCallback(reader, details) : readStructure(reader, tag, properties, '');
  });
  reader.leaveScope();
}

function readCallback(reader: Reader, tags: readonly Tag[]): Expression {
  const callback = reader.facts.declare(Kind.Function, '');
  callback.parameters = tags
    .filter((tag) => tag.name === 'param' && !subjectOf(tag).includes('.'))
    .map((tag, position) => {
      const parameter = reader.facts.declare(Kind.Variable, subjectOf(tag));
      documentedParameter(reader, tags, parameter, position);
      return parameter;
    });
  callback.type = documentedType(reader, tags, 'returns', callback.parameters);
  return reader.facts.declared(callback);
}

import { Flag, Kind, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration } from '../../facts/scope.ts';
import { readReturnType } from '../read/functions.ts';
import type { Reader } from '../read/reader.ts';
import { readHeritage } from '../read/type-members.ts';
import { parseTags, subjectOf, type Tag } from './tags.ts';
import { parseType } from './type-syntax.ts';

type Tags = readonly Tag[] | undefined;

/** The tags that annotate what starts at an offset. Only JavaScript takes types from them. */
export function tagsBefore(reader: Reader, offset: number): Tags {
  const comment = reader.isJavaScript ? reader.comments.blockBefore(offset) : undefined;
  if (!comment?.value.includes('@')) return undefined;
  const tags = parseTags(comment.value, reader.lineAt(comment.start));
  return tags.some(definesType) ? undefined : tags;
}

export function definesType({ name }: Tag): boolean {
  return name === 'typedef' || name === 'callback';
}

/** The type in the first tag of a name. A `@returns` needs the `parameters`, in case it is a predicate. */
export function documentedType(
  reader: Reader,
  tags: Tags,
  name: string,
  parameters?: readonly Declaration[],
): Expression {
  const tag = tags?.find((candidate) => candidate.name === name);
  return tag ? readTagType(reader, tag, parameters) : UNKNOWN;
}

/** Gives a parameter the type of its `@param`, and says whether it has one. */
export function documentedParameter(
  reader: Reader,
  tags: readonly Tag[],
  parameter: Declaration,
  position: number,
): boolean {
  const all = tags.filter(({ name }) => name === 'param');
  const tag = parameter.name
    ? all.find((candidate) => subjectOf(candidate) === parameter.name)
    : all.filter((candidate) => !subjectOf(candidate).includes('.'))[position];
  if (!tag?.type) return false;
  const type = readStructure(reader, tag, all, `${subjectOf(tag)}.`);
  parameter.type =
    parameter.flags & Flag.Rest && tag.type.startsWith('...') ? reader.facts.builtin('Array', [type]) : type;
  if (tag.type.endsWith('=') || tag.rest.trimStart().startsWith('[')) parameter.flags |= Flag.Optional;
  return true;
}

/** The type of a tag. Where that is a plain object, those of `others` whose name starts with `prefix` are its members. */
export function readStructure(reader: Reader, tag: Tag, others: readonly Tag[], prefix: string): Expression {
  if (tag.type && !/^[Oo]bject=?$/.test(tag.type)) return readTagType(reader, tag);
  const members: Declaration[] = [];
  for (const other of others) {
    const subject = subjectOf(other);
    if (!subject || !subject.startsWith(prefix) || subject.includes('.', prefix.length)) continue;
    const member = reader.facts.declare(Kind.Variable, subject.slice(prefix.length));
    member.type = readStructure(reader, other, others, `${subject}.`);
    members.push(member);
  }
  if (!members.length) return UNKNOWN;
  const object = reader.facts.declare(Kind.Object, '');
  object.members = members;
  return reader.facts.declared(object);
}

/** Binds the names of each `@template` in the current scope. */
export function readTemplates(reader: Reader, tags: readonly Tag[]): Declaration[] {
  return tags
    .filter(({ name }) => name === 'template')
    .flatMap((tag) => {
      const names = /^\s*\[?([\w$]+(?:\s*,\s*[\w$]+)*)/.exec(tag.rest)?.[1]?.split(',') ?? [];
      return names.map((name, position) => {
        const parameter = reader.facts.declare(Kind.TypeParameter, name.trim(), reader.scope);
        if (position === 0) parameter.type = readTagType(reader, tag);
        return parameter;
      });
    });
}

export function documentedHeritage(reader: Reader, tags: Tags, name: 'extends' | 'implements'): Expression[] {
  return (tags ?? []).flatMap((tag) => {
    const type = tag.name === name && tag.type ? parseType(tag.type) : undefined;
    // The class itself names its base, so the tag matters only for its type arguments.
    if (type?.type !== 'TSTypeReference' || (name === 'extends' && !type.typeArguments)) return [];
    const kind = name === 'extends' ? SiteKind.TypeReference : SiteKind.Implements;
    const clause = { expression: type.typeName, typeArguments: type.typeArguments };
    return onLine(reader, tag.line, () => readHeritage(reader, clause, kind));
  });
}

export function onLine<Result>(reader: Reader, line: number, read: () => Result): Result {
  reader.commentLine = line;
  const result = read();
  reader.commentLine = 0;
  return result;
}

function readTagType(reader: Reader, tag: Tag, parameters: readonly Declaration[] = []): Expression {
  const type = tag.type && parseType(tag.type);
  return type ? onLine(reader, tag.line, () => readReturnType(reader, type, parameters)) : UNKNOWN;
}

import { Meaning, Op, SiteKind, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Frame } from './frame.ts';
import { linkPath, namesVariant, readPath } from './paths.ts';
import { isCapitalised, placesIn, type Node } from './syntax.ts';

/** Declares the variables of a pattern, each as its part of `subject`. */
export function readPattern(frame: Frame, node: Node, subject: Expression): void {
  const { facts } = frame;
  const [first] = node.children;
  switch (node.type) {
    case 'identifier':
      if (isCapitalised(frame.nameOf(node))) readConstructor(frame, node);
      else frame.declareLocal(frame.nameOf(node), subject);
      return;
    case 'scoped_identifier':
      readConstructor(frame, node);
      return;
    case 'tuple_pattern':
      return readPositions(frame, node, 0, (name) => facts.member(subject, name));
    case 'tuple_struct_pattern': {
      const path = first ? readConstructor(frame, first) : UNKNOWN;
      return readPositions(frame, node, 1, (name) => facts.pair(Op.Destructured, path, facts.keyword(subject, name)));
    }
    case 'struct_pattern':
      return first && readFields(frame, node, first, subject);
    case 'slice_pattern':
      for (const each of node.children) {
        const isRest = each.children.at(-1)?.type === 'remaining_field_pattern' && each.type === 'captured_pattern';
        readPattern(frame, each, isRest ? subject : facts.wrap(Op.Element, subject));
      }
      return;
    case 'or_pattern':
    case 'captured_pattern':
    case 'range_pattern':
      for (const each of node.children) readPattern(frame, each, subject);
  }
}

function readConstructor(frame: Frame, node: Node): Expression {
  const path = readPath(frame, node, Meaning.Value);
  linkPath(frame, SiteKind.Reference, node, path);
  return path;
}

function readPositions(frame: Frame, node: Node, first: number, partAt: (name: string) => Expression): void {
  let isCounted = true;
  for (const [each, place] of placesIn(frame.code, node, first)) {
    if (each.type === 'remaining_field_pattern') isCounted = false;
    else readPattern(frame, each, isCounted ? partAt(String(place)) : UNKNOWN);
  }
}

function readFields(frame: Frame, node: Node, name: Node, subject: Expression): void {
  const { facts } = frame;
  const path = readConstructor(frame, name);
  const struct = namesVariant(frame, name) ? UNKNOWN : facts.generic(Op.Instance, path);
  for (const field of node.children.filter(({ type }) => type === 'field_pattern')) {
    const [, fieldName = '', colon] = /^(?:ref\s+)?(?:mut\s+)?(?:r#)?([^\s:]*)\s*(:)?/.exec(frame.nameOf(field))!;
    if (struct) frame.site(SiteKind.Reference, field.start, facts.member(struct, fieldName));
    const part = facts.pair(Op.Destructured, path, facts.keyword(subject, fieldName));
    if (!colon) frame.declareLocal(fieldName, part);
    else if (field.children[0]) readPattern(frame, field.children[0], part);
  }
}

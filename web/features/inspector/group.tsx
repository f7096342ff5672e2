import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Source } from '../../../contracts/features.ts';
import { packageId } from '../../../contracts/graph.ts';
import { tellingEnd } from '../../../contracts/map.ts';
import { type Output, useOperation } from '../../api/operations.ts';
import { ModelMark } from '../../ui/badge.tsx';
import { counted, sentenceOf } from '../../ui/format.tsx';
import { Facts } from '../../ui/layout.tsx';
import { NodeLink, NodeRow, PlaceLink } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Loaded } from '../../ui/states.tsx';
import { typeOf } from '../map/words.ts';
import { List, Remarks } from './parts.tsx';
import { UseRow } from './relations.tsx';
import type { Subject } from './subject.ts';

const ORIGINS: Record<Source, string> = {
  declared: 'Declared in the repository',
  person: 'Made by a person',
  agent: 'Made by an agent',
  model: 'Made by a model',
  derived: 'Derived from the code',
};

/** Of a system, component or feature. */
export function GroupOverview({ subject }: { subject: Subject }): ReactNode {
  return (
    <Loaded query={useArchitecture(subject)}>
      {({ subject: part, above, parts, page, entry_points, notes }) => (
        <>
          {part.description && <Prose text={part.description.text} model={part.description.source === 'model'} />}
          <Facts
            facts={{
              Origin: part.source && ORIGINS[part.source],
              Name: part.name_source === 'model' && <ModelMark />,
              'Also called': part.model_name && (
                <>
                  {part.model_name} <ModelMark />
                </>
              ),
              Inside: above.length > 0 && (
                <NodeLink id={above.at(-1)!.id} className="">
                  {above.at(-1)!.name}
                </NodeLink>
              ),
              Folder: part.path !== '.' && <PlaceLink path={part.path} />,
              Size: `${counted(part.files, 'file')}, ${counted(part.lines, 'line')}`,
            }}
          />
          <List title="Parts" items={parts} total={page.total} shownAtFirst={12}>
            {({ id, level, name, lines }) => (
              <NodeRow
                key={id}
                node={{ id, type: typeOf({ level }) }}
                label={
                  level === 'module'
                    ? tellingEnd(
                        id,
                        parts.map((each) => each.id),
                      )
                    : name
                }
                detail={counted(lines, 'line')}
              />
            )}
          </List>
          <List title="Entry points" items={entry_points.items} total={entry_points.total}>
            {({ id, kind, label, path, line }, index) => (
              <UseRow key={index} id={id} path={path} line={line}>
                {kind !== 'used' && (label ?? sentenceOf(kind))}
              </UseRow>
            )}
          </List>
          <Remarks texts={notes} />
        </>
      )}
    </Loaded>
  );
}

export function GroupRelations({ subject }: { subject: Subject }): ReactNode {
  const row = ({ id, name, edges }: { id: string; name: string; edges: number }): ReactNode => (
    <NodeRow key={id} node={{ id, type: subject.type }} label={name} detail={counted(edges, 'edge')} />
  );
  return (
    <Loaded query={useArchitecture(subject)}>
      {({ uses, used_by, packages }) => (
        <>
          <List title="Uses" {...uses} none="No other part.">
            {row}
          </List>
          <List title="Used by" {...used_by} none="No other part.">
            {row}
          </List>
          <List title="Outside packages" {...packages}>
            {({ name, importers }) => (
              <NodeRow
                key={name}
                node={{ id: packageId(name), type: 'Package' }}
                detail={counted(importers, 'importer')}
              />
            )}
          </List>
        </>
      )}
    </Loaded>
  );
}

export function useArchitecture({ repo, id }: Subject): UseQueryResult<Output<'get_architecture'>> {
  return useOperation('get_architecture', { repo, part: id, budget: 100_000 });
}

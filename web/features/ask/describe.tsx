import { useQueryClient } from '@tanstack/react-query';
import { ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Discovery } from '../../../contracts/operations/reasoning/discover-feature.ts';
import { useOperation } from '../../api/operations.ts';
import { usePaidChoice } from '../../api/paid-choice.ts';
import { useRepo, useSelection } from '../../api/view.ts';
import { Badge, ModelMark, type Tone } from '../../ui/badge.tsx';
import { counted } from '../../ui/format.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { NodeLink, NodeRow, PlaceLink, shortName } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { BlindSpots, Empty, Loaded } from '../../ui/states.tsx';
import { Entry, List, Remarks } from '../inspector/parts.tsx';
import styles from './ask.module.css';
import { Claims } from './claims.tsx';
import { isPending, ModelState } from './model-use.tsx';
import { FromLink, Prompt, UnknownWords } from './prompt.tsx';
import { Proposal } from './proposal.tsx';

const VERDICTS: Record<Discovery['verdict'], [Tone, string, string]> = {
  already_covered: ['good', 'Already covered', 'A feature holds the code that has these words.'],
  partial_overlap: ['warning', 'Partial overlap', 'The code that has these words shares some ground with a feature.'],
  new: ['accent', 'New', 'Code has these words, and no feature stands for it.'],
  not_found: ['neutral', 'Not found', 'No definition has enough of these words. It may be there under other words.'],
};
const RELATIONS = { covers: 'Covers it', overlaps: 'Overlaps it', surrounds: 'Lies around it' };

export function Describe(): ReactNode {
  const repo = useRepo();
  const queries = useQueryClient();
  const { select } = useSelection();
  const { offered, chosen: description, choose: setDescription } = usePaidChoice('description');
  const query = useOperation('discover_feature', description ? { repo, description } : undefined, {
    repeatsWhile: isPending,
  });
  const end = async (saved?: string): Promise<void> => {
    select(saved);
    await setDescription(undefined);
    // A new feature changes what any description would find.
    if (saved) queries.removeQueries({ queryKey: ['discover_feature'] });
  };
  return (
    <>
      <Prompt
        label="Description"
        placeholder="Sends a receipt by mail after a payment"
        verb="Find it"
        sent={offered}
        isBusy={query.isFetching}
        onSend={(text) => void (text === description ? query.refetch() : setDescription(text))}
      />
      {description ? (
        <Loaded query={query} label="Looking through the code">
          {(found) => {
            const [tone, verdict, meaning] = VERDICTS[found.verdict];
            return (
              <>
                <Stack gap={2}>
                  <Row>
                    <Badge tone={tone}>{verdict}</Badge> {meaning}
                  </Row>
                  {found.verdict !== 'not_found' && (
                    <ModelState
                      model={found.model}
                      fallback="All of this comes from the graph."
                      isRetrying={query.isFetching}
                      retry={query.refetch}
                    />
                  )}
                  <Remarks texts={found.notes} />
                  <UnknownWords words={found.unknown_words} />
                  <BlindSpots spots={found.blind_spots} />
                </Stack>
                {found.members.length > 0 && <Proposal key={found.proposal} found={found} onEnd={end} />}
                <Findings found={found} />
              </>
            );
          }}
        </Loaded>
      ) : offered ? (
        <FromLink noun="description" verb="Find it" />
      ) : (
        <Empty icon={ScanSearch} title="Describe one behaviour in a sentence">
          Codeatlas proposes the code that carries it out, with a model's help if one is connected. Nothing is saved
          until you confirm it.
        </Empty>
      )}
    </>
  );
}

function Findings({ found: { how_it_works, model, features, connections, nearest } }: { found: Discovery }): ReactNode {
  return (
    <>
      {how_it_works?.claims[0] && <Claims title="How it works" written={how_it_works} model={model.name} />}
      <List title="Features that hold this code" items={features}>
        {({ id, name, relation, members }) => (
          <NodeRow
            key={id}
            node={{ id, type: 'Feature' }}
            label={name}
            detail={`${RELATIONS[relation]}, with ${counted(members.length, 'core member')}`}
          />
        )}
      </List>
      <List title="Connections" items={connections}>
        {(each, index) => (
          <Entry
            key={index}
            title={
              <>
                <NodeLink id={each.from} /> <span className="muted">→</span> <NodeLink id={each.to} />
              </>
            }
            detail={
              each.source === 'model' ? (
                <ModelMark model={model.name} />
              ) : (
                <PlaceLink path={each.edge.path} line={each.edge.lines[0]} className={styles.place}>
                  {shortName(each.edge.path)}:{each.edge.lines[0]}, {each.edge.evidence}
                </PlaceLink>
              )
            }
          >
            {each.source === 'model' && <Prose text={each.text} />}
          </Entry>
        )}
      </List>
      <List title="Nearest" items={nearest}>
        {(each) => (
          <NodeRow key={each.id} node={each}>
            Has {each.words.join(', ')}
          </NodeRow>
        )}
      </List>
    </>
  );
}

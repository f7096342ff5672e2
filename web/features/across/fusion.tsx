import { ArrowRight, ChevronRight, Waypoints } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { Fragment, type ReactNode, useState } from 'react';
import { type FactKind, FUSION_SECTIONS, type FusionSection } from '../../../contracts/fusion.ts';
import type { Fact } from '../../../contracts/operations/fusion/report.ts';
import { LARGEST_BUDGET, useOperation, usePages } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { asSentence, counted } from '../../ui/format.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Failure, Loaded } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import styles from './across.module.css';
import { type Chosen, Limits, spotKey, SpotLink } from './parts.tsx';
import { Reading, SECTION_NAMES } from './reading.tsx';

const PAGE_BYTES = 60_000;
const SECTION = parseAsStringLiteral(['all', ...FUSION_SECTIONS] as const).withDefault('all');
const KIND_NAMES: Record<FactKind, string> = {
  unserved_call: 'Unserved call',
  package_clash: 'Package',
  cycle: 'Cycle',
  shared_write: 'Shared table',
  diverged_contract: 'Contract',
  versions: 'Versions',
  unpublished_topic: 'Topic',
  copied_code: 'Copied code',
  copied_contract: 'Contract',
  same_route: 'Endpoint',
  same_table: 'Table',
  namesake: 'Same name',
  endpoint: 'Endpoint',
  topic: 'Topic',
  table: 'Table',
  package: 'Package',
};

export function Fusion({ chosen }: { chosen: Chosen }): ReactNode {
  const [section, setSection] = useQueryState('section', SECTION);
  const only = section === 'all' ? undefined : section;
  const query = usePages('get_fusion_report', { ...chosen, section: only, ask: false, budget: PAGE_BYTES });
  // Another section must not take away the model's reading, or an instruction that is half typed.
  const [data, setData] = useState(query.data);
  if (query.data && query.data !== data) setData(query.data);
  return (
    <Loaded query={{ data, error: query.error, refetch: query.refetch }} label="Comparing the repositories">
      {({ pages }) => {
        const report = pages[0]!;
        const { span, services, totals, notes } = report;
        const facts = pages.flatMap((page) => page.facts);
        const totalOf = (name: FusionSection): number => totals[name].certain + totals[name].heuristic;
        const options = FUSION_SECTIONS.map((value) => ({ value, label: SECTION_NAMES[value], count: totalOf(value) }));
        return (
          <div className={styles.columns}>
            <Stack gap={4}>
              <Row justify="space-between" wraps>
                <Segmented
                  label="Section"
                  options={[{ value: 'all', label: 'All' }, ...options]}
                  value={section}
                  onChange={setSection}
                />
                <span className={styles.remark}>
                  Measured among {counted(services, 'service')} in{' '}
                  {counted(span.searched, 'repository', 'repositories')}
                </span>
              </Row>
              {FUSION_SECTIONS.filter((name) => facts.some((fact) => fact.section === name)).map((name) => (
                <Section key={name} title={SECTION_NAMES[name]} count={totalOf(name)}>
                  <ul className={styles.list} aria-label={SECTION_NAMES[name]}>
                    {facts
                      .filter((fact) => fact.section === name)
                      .map((fact) => (
                        <FactRow key={fact.id} fact={fact} chosen={chosen} isAlone={span.searched === 1} />
                      ))}
                  </ul>
                </Section>
              ))}
              {facts.length === 0 &&
                (services > 1 ? (
                  <Empty icon={Waypoints} title={`No ${only ?? 'links or overlaps'} were found`}>
                    That is as far as the graph shows.
                  </Empty>
                ) : (
                  <Empty icon={Waypoints} title="It takes two to compare">
                    Add another repository in Setup, or choose more of them above.
                  </Empty>
                ))}
              <More query={query} />
              {services > 1 && <Limits span={span} notes={notes} />}
            </Stack>
            {services > 1 && <Reading report={report} chosen={chosen} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function FactRow({ fact, chosen, isAlone }: { fact: Fact; chosen: Chosen; isAlone: boolean }): ReactNode {
  const { id, kind, section, title, doubt, total_details } = fact;
  const [isOpen, setOpen] = useState(section === 'conflicts' && !doubt);
  const [wantsAll, setWantsAll] = useState(false);
  const whole = useOperation(
    'get_fusion_report',
    wantsAll ? { ...chosen, fact: id, budget: LARGEST_BUDGET } : undefined,
  );
  const details = whole.data?.facts[0]?.details ?? fact.details;
  const hasMore = !whole.data && (details.length < total_details || details.some(({ more_places }) => more_places));
  return (
    <li>
      <button type="button" className={styles.fact} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight size={14} />
        <span>
          {title}
          {!isOpen && (
            <span className={`${styles.remark} truncate`}>{fact.details.map(({ name }) => name).join(', ')}</span>
          )}
        </span>
        {doubt && <Badge tone="warning">Heuristic</Badge>}
        <Badge tone={section === 'conflicts' && !doubt ? 'danger' : 'neutral'}>{KIND_NAMES[kind]}</Badge>
      </button>
      {isOpen && (
        <div className={styles.details}>
          {doubt && <p className={styles.remark}>{asSentence(doubt)}.</p>}
          {details.map(({ name, places, to }, index) => (
            <div key={index}>
              {name !== details[index - 1]?.name && <code>{name}</code>}
              <div className={styles.spots}>
                {places.map((spot) => (
                  <SpotLink key={spotKey(spot)} spot={spot} isAlone={isAlone} />
                ))}
                {to?.map((spot, place) => (
                  <Fragment key={spotKey(spot)}>
                    {place === 0 && <ArrowRight size={12} role="img" aria-label="leads to" />}
                    <SpotLink spot={spot} isAlone={isAlone} />
                  </Fragment>
                ))}
              </div>
            </div>
          ))}
          {whole.error && <Failure error={whole.error} />}
          {hasMore && (
            <Row>
              <Button size="small" isBusy={whole.isFetching} onClick={() => setWantsAll(true)}>
                Show all places
              </Button>
            </Row>
          )}
        </div>
      )}
    </li>
  );
}

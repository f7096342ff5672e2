'use client';

import { useQuery } from '@tanstack/react-query';
import { FileUp, Plus, ShieldCheck } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { useChosen } from '../../api/chosen.ts';
import { allPages } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { WithPanel } from '../../ui/listing.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { useMayRule } from '../feature/rights.ts';
import { useSession } from '../live/session.ts';
import { AssetForm } from './asset-form.tsx';
import { AssetList } from './asset-list.tsx';
import { AssetPanel } from './asset-panel.tsx';
import { Composer } from './composer.tsx';
import { ImportDialog } from './import-dialog.tsx';
import { keyOf } from './labels.tsx';
import styles from './library.module.css';
import { VerifyDialog } from './verify-dialog.tsx';

const TAB = parseAsStringLiteral(['assets', 'compose']).withDefault('assets');
const TABS = [
  { value: 'assets', label: 'Assets' },
  { value: 'compose', label: 'Compose' },
] as const;

export function LibraryScreen(): ReactNode {
  const repo = useRepo();
  const [tab, setTab] = useQueryState('tab', TAB);
  const [chosen, choose] = useChosen('asset');
  const [dialog, setDialog] = useState<'new' | 'import' | 'verify'>();
  const mayRule = useMayRule();
  // A person is told more of a draft.
  const { kind } = useSession().rights;
  const listing = useQuery({
    queryKey: ['list_assets', { repo }, kind],
    queryFn: ({ signal }) => allPages('list_assets', { repo }, signal),
    placeholderData: (earlier) => earlier,
  });
  const entries = listing.data?.flatMap(({ assets }) => assets) ?? [];
  const entry = tab === 'assets' ? entries.find((each) => keyOf(each) === chosen) : undefined;
  const close = (): void => setDialog(undefined);
  const open = (made: Entry): void => {
    void setTab(null);
    choose(keyOf(made));
  };

  return (
    <WithPanel>
      <Screen
        title="Library"
        description="What agents are told, once a person has published it."
        actions={
          <>
            <Button icon={ShieldCheck} onClick={() => setDialog('verify')}>
              Verify
            </Button>
            {mayRule && (
              <>
                <Button icon={FileUp} onClick={() => setDialog('import')}>
                  Import
                </Button>
                <Button icon={Plus} variant="primary" onClick={() => setDialog('new')}>
                  New
                </Button>
              </>
            )}
          </>
        }
      >
        <div className={styles.tabs}>
          <Tabs label="Library" options={TABS} value={tab} onChange={setTab}>
            <Loaded query={listing}>
              {([first]) => (
                <div className={styles.content}>
                  {first!.repository?.level && (
                    <Notice>The project's own assets need access to its code, and are left out.</Notice>
                  )}
                  {tab === 'assets' ? (
                    <AssetList entries={entries} chosen={chosen} onChoose={choose} />
                  ) : (
                    <Composer entries={entries} />
                  )}
                </div>
              )}
            </Loaded>
          </Tabs>
        </div>
      </Screen>
      {entry && <AssetPanel key={chosen} entry={entry} onOpen={open} onClose={() => choose()} />}
      {dialog === 'new' && <AssetForm onSaved={open} onClose={close} />}
      {dialog === 'import' && <ImportDialog onSaved={open} onClose={close} />}
      {dialog === 'verify' && <VerifyDialog onClose={close} />}
    </WithPanel>
  );
}

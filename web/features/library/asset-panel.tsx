import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { LARGEST_BUDGET, type Output, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button, CopyButton } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { counted, Time } from '../../ui/format.tsx';
import { Facts, Row, Stack } from '../../ui/layout.tsx';
import { actorName, Remark, RowPanel } from '../../ui/listing.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { useMayRule } from '../feature/rights.ts';
import { Snippet } from '../highlighting/snippet.tsx';
import { askForCode, useSession } from '../live/session.ts';
import { DraftActions, EditButton, UseControl } from './actions.tsx';
import { capitalised, StatusBadge, useScopeNames } from './labels.tsx';
import styles from './library.module.css';

export type Shown = Exclude<Output<'get_asset'>, { missing: string }>;

interface AssetPanelProps {
  entry: Entry;
  onOpen(entry: Entry): void;
  onClose(): void;
}

export function AssetPanel({ entry, onOpen, onClose }: AssetPanelProps): ReactNode {
  return (
    <RowPanel label="Asset" title={entry.error ? entry.path : entry.id} onClose={onClose}>
      {entry.error ? (
        <Stack>
          <Notice tone="danger">{capitalised(entry.error)}.</Notice>
          <Remark>Mend the file, and it shows as a draft.</Remark>
        </Stack>
      ) : (
        <Readable {...{ entry, onOpen, onClose }} />
      )}
    </RowPanel>
  );
}

function Readable({ entry, onOpen, onClose }: AssetPanelProps): ReactNode {
  const { id, scope, status, hash, pin } = entry;
  const wanted = { asset: pin ?? id, scope, draft: status === 'draft' ? hash : undefined };
  const query = useOperation('get_asset', { ...wanted, repo: useRepo(), budget: LARGEST_BUDGET });
  const mayRule = useMayRule();
  return (
    <Loaded query={query}>
      {(shown) =>
        'missing' in shown ? (
          <Notice>{shown.missing}</Notice>
        ) : (
          <Stack gap={4}>
            <Row justify="space-between">
              <span role="status">
                <StatusBadge entry={entry} />
              </span>
              {mayRule && shown.content && (
                <Row>
                  <EditButton shown={shown} onSaved={onOpen} />
                  {status === 'draft' && <DraftActions shown={shown} onChanged={onOpen} onDiscarded={onClose} />}
                </Row>
              )}
            </Row>
            {entry.description && <ExactProse text={entry.description} />}
            {status === 'published' && <UseControl entry={entry} />}
            {status === 'published' && <Problems />}
            <About entry={entry} shown={shown} />
            {shown.content ? <Text shown={shown} /> : <Withheld />}
          </Stack>
        )
      }
    </Loaded>
  );
}

/** What the enabled assets lack or contradict, so that a change of use shows its effect. */
function Problems(): ReactNode {
  const { data } = useOperation('compose_assets', { repo: useRepo() });
  return data?.problems.map(({ message }) => (
    <Notice key={message} tone="warning">
      Among the enabled assets: {message}
    </Notice>
  ));
}

function About({ entry, shown: { content } }: { entry: Entry; shown: Shown }): ReactNode {
  const { kind, scope, pin, path, origin, author, publisher, follows } = entry;
  const scopes = useScopeNames();
  const by = (who: Entry['author']): ReactNode =>
    who && (
      <>
        {actorName(who)}, <Time at={who.at} />
      </>
    );
  return (
    <Facts
      facts={{
        Kind: capitalised(kind!),
        Scope: scopes[scope],
        Pin: pin && (
          <Row gap={1}>
            <code>{pin}</code>
            <CopyButton text={pin} label="Copy the pin" />
          </Row>
        ),
        'Enabled through': entry.enabled_by,
        File: path,
        [`${capitalised(origin)} by`]: by(author),
        'Published by': by(publisher),
        'Differs from': follows,
        Members: !!content?.members.length && (
          <ul>
            {content.members.map((member) => (
              <li key={member}>
                <code>{member}</code>
              </li>
            ))}
          </ul>
        ),
        Requires: content?.requires.join(', '),
        'Conflicts with': content?.conflicts.join(', '),
        'Left out': content?.left_out.length
          ? `${counted(content.left_out.length, 'file')}: not plain text, or too large`
          : '',
      }}
    />
  );
}

/** As source, because rendered Markdown would hide a comment that an agent reads. */
function Text({ shown: { asset, versions, content } }: { shown: Shown }): ReactNode {
  const repo = useRepo();
  const [pin, setPin] = useState(asset.pin ?? '');
  const [file, setFile] = useState('');
  const draft = pin ? undefined : asset.hash;
  const wanted = { asset: pin || asset.id, scope: asset.scope, draft, file: file || undefined };
  const query = useOperation('get_asset', { ...wanted, repo, budget: LARGEST_BUDGET }, { keepsPrevious: true });
  const files = (query.data && 'content' in query.data && query.data.content?.files) || content!.files;
  const choices = [
    ...(asset.pin ? [] : [{ value: '', label: 'This draft' }]),
    ...versions.map((each) => ({ value: each.pin, label: each.pin })),
  ];
  return (
    <Stack gap={2}>
      {choices.length + files.length > 1 && (
        <div className={styles.pair}>
          {choices.length > 1 && (
            <SelectField
              label="Version"
              options={choices}
              value={pin}
              onChange={(next) => (setPin(next), setFile(''))}
            />
          )}
          {files.length > 0 && (
            <SelectField
              label={`Its text and ${counted(files.length, 'file')}`}
              options={[{ value: '', label: 'Main text' }, ...files.map((value) => ({ value, label: value }))]}
              value={file}
              onChange={setFile}
            />
          )}
        </div>
      )}
      <Loaded query={query}>
        {(answer) =>
          'missing' in answer ? (
            <Notice>{answer.missing}</Notice>
          ) : (
            <Snippet text={answer.content?.text.trimEnd() ?? ''} language={answer.content?.file ?? 'SKILL.md'} />
          )
        }
      </Loaded>
    </Stack>
  );
}

function Withheld(): ReactNode {
  const session = useSession();
  const queries = useQueryClient();
  const sign = async (): Promise<void> => {
    if (await askForCode()) await queries.invalidateQueries();
  };
  if (session.place !== 'local')
    return <Notice>Only a person reads a draft. Sign in with a person's own token.</Notice>;
  return (
    <Notice
      action={
        <Button size="small" onClick={sign}>
          Read it
        </Button>
      }
    >
      Only a person reads a draft, so this needs the terminal's code.
    </Notice>
  );
}

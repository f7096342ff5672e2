import { Layers } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button, CopyButton } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { Remark } from '../../ui/listing.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { Snippet } from '../highlighting/snippet.tsx';
import { sizeOf } from './labels.tsx';
import styles from './library.module.css';

const ASSETS = parseAsArrayOf(parseAsString);

/** Ticking changes the preview alone. */
export function Composer({ entries }: { entries: Entry[] }): ReactNode {
  const [named, setNamed] = useQueryState('assets', ASSETS);
  const input = { repo: useRepo(), assets: named ?? undefined, budget: LARGEST_BUDGET };
  const query = useOperation('compose_assets', input, { keepsPrevious: true });
  const usable = entries.filter(
    ({ status, shadowed_by, use }) => status === 'published' && !shadowed_by && use !== 'disabled',
  );
  const ticked = named ?? usable.filter(({ use }) => use === 'enabled').map(({ id }) => id);
  const pinned = ticked.filter((name) => !usable.some(({ id }) => id === name));
  const tick = (name: string, isOn: boolean): void =>
    void setNamed(isOn ? [...ticked, name] : ticked.filter((each) => each !== name));
  return (
    <div className={styles.composer}>
      <div role="group" aria-label="Assets to compose" className={styles.choices}>
        {[...pinned.map((id) => ({ id, kind: 'pinned' })), ...usable].map(({ id, kind }) => (
          <div key={id}>
            <Checkbox label={id} value={ticked.includes(id)} onChange={(isOn) => tick(id, isOn)} />
            <Remark>{kind}</Remark>
          </div>
        ))}
        {named && (
          <Button size="small" onClick={() => setNamed(null)}>
            Back to the enabled ones
          </Button>
        )}
      </div>
      <Loaded query={query}>
        {({ assets, problems, bytes, tokens, text, page }) => (
          <Stack gap={2}>
            {problems.map(({ message }) => (
              <Notice key={message} tone="warning">
                {message}
              </Notice>
            ))}
            {assets.length === 0 ? (
              <Empty icon={Layers} title={named ? 'Nothing to compose' : 'No asset is enabled'}>
                Tick some to see the text that an agent would get.
              </Empty>
            ) : (
              <>
                <Row justify="space-between">
                  <span role="status">
                    {counted(assets.length, 'asset')}, {sizeOf(bytes)}, about {tokens.toLocaleString('en')} tokens
                  </span>
                  <Row gap={1}>
                    <span className="muted">Pins</span>
                    <CopyButton text={assets.map(({ pin }) => pin).join(' ')} label="Copy the pins" />
                    <span className="muted">Text</span>
                    <CopyButton text={text} label="Copy the text" />
                  </Row>
                </Row>
                {page.next_offset && <Notice>Only the first {counted(page.count, 'line')} fit here.</Notice>}
                <Snippet text={text} language="SKILL.md" />
              </>
            )}
          </Stack>
        )}
      </Loaded>
    </div>
  );
}

import { parseAsBoolean, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { Switch, TextField } from '../../ui/fields.tsx';
import { CodeBlock, Row } from '../../ui/layout.tsx';
import { ViewLink } from '../../ui/links.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { useSession } from '../live/session.ts';
import { CLIENTS, configurationFor } from './agent-configuration.ts';
import styles from './setup.module.css';

const WAYS = [
  { value: 'local', label: 'Local' },
  { value: 'remote', label: 'Remote' },
] as const;

/** Compose publishes the gateway beside the query service. Behind a proxy they share an address. */
const COMPOSE_PORTS = { query: '7420', gateway: '7421' };

export function Agents(): ReactNode {
  const { place } = useSession();
  const [{ client, way, all_tools: hasAllTools }, set] = useQueryStates({
    client: parseAsStringLiteral(CLIENTS.map(({ value }) => value)).withDefault('claude'),
    way: parseAsStringLiteral(WAYS.map(({ value }) => value)).withDefault(place === 'local' ? 'local' : 'remote'),
    all_tools: parseAsBoolean.withDefault(false),
  });
  const [url, setUrl] = useState(() => likelyAddress(place));
  const { file } = CLIENTS.find(({ value }) => value === client)!;
  const isRemote = way === 'remote';
  return (
    <div className={styles.agents}>
      <Row justify="space-between" wraps>
        <Segmented label="Client" value={client} onChange={(value) => set({ client: value })} options={CLIENTS} />
        <Segmented label="Connection" value={way} onChange={(value) => set({ way: value })} options={WAYS} />
      </Row>
      <p className="muted">
        {isRemote
          ? 'The agent asks a server, and sees the repositories that its token may see.'
          : 'The agent starts Codeatlas in its own project, and sees uncommitted edits too. The codeatlas command must be on its PATH.'}
      </p>
      {isRemote && (
        <TextField
          label="Address of the MCP server"
          spellCheck={false}
          hint={place === 'platform' ? 'Change it if the gateway is published elsewhere.' : undefined}
          value={url}
          onChange={setUrl}
        />
      )}
      <Row justify="space-between">
        <p>
          Add this to <code>{file}</code>
          {!file.startsWith('~') && ' in your project'}.
        </p>
        <Switch label="Offer all tools" value={hasAllTools} onChange={(value) => set({ all_tools: value })} />
      </Row>
      <CodeBlock text={configurationFor({ client, url: isRemote ? url.trim() : undefined, hasAllTools })} />
      {isRemote && (
        <p>
          {client === 'vscode' ? (
            'VS Code asks for the token once.'
          ) : (
            <>
              Set <code>CODEATLAS_TOKEN</code> where the agent starts.
            </>
          )}{' '}
          An administrator <ViewLink target={{ screen: '/admin', keys: { tab: 'tokens' } }}>issues a token</ViewLink>.
        </p>
      )}
    </div>
  );
}

function likelyAddress(place: string): string {
  if (place === 'local') return 'https://atlas.example.com/mcp';
  const url = new URL('/mcp', location.origin);
  if (place === 'platform' && url.port === COMPOSE_PORTS.query) url.port = COMPOSE_PORTS.gateway;
  return url.href;
}

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { CodeBlock } from '../../ui/layout.tsx';
import { Failure, Notice } from '../../ui/states.tsx';
import { enter, signInWith } from './entering.ts';
import styles from './live.module.css';
import { leaveForProvider } from './oidc.ts';
import type { Entry } from './session.ts';

export function SignIn({ entry }: { entry: Extract<Entry, { state: 'out' | 'unreachable' }> }): ReactNode {
  if (entry.state === 'unreachable') {
    return (
      <Door title="Codeatlas is out of reach">
        <Failure error={entry.error} retry={enter} />
      </Door>
    );
  }
  const { ways, problem } = entry;
  if (ways.place === 'local') {
    return (
      <Door title={problem ? 'This session has ended' : 'Open the address from your terminal'}>
        <p className="muted">
          Each start of the server prints an address with a new key, which keeps other users of this machine out. Open
          that address, and this tab goes on by itself. To start the server:
        </p>
        <CodeBlock text="codeatlas ui" />
      </Door>
    );
  }
  return (
    <Door title="Sign in to Codeatlas">
      {problem && <Notice tone="warning">{problem}</Notice>}
      {ways.has_oidc && <ProviderButton />}
      <TokenForm isMain={!ways.has_oidc} />
    </Door>
  );
}

function Door({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className={styles.door}>
      <div>
        <img src="/icon.svg" alt="" width={28} height={28} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

function ProviderButton(): ReactNode {
  const leaving = useMutation({ mutationFn: leaveForProvider });
  return (
    <>
      <Button variant="primary" isBusy={leaving.isPending} onClick={() => leaving.mutate()}>
        Continue with single sign-on
      </Button>
      {leaving.error && <Failure error={leaving.error} />}
      <p className={styles.or}>or</p>
    </>
  );
}

function TokenForm({ isMain }: { isMain: boolean }): ReactNode {
  const [token, setToken] = useState('');
  const signing = useMutation({ mutationFn: signInWith, gcTime: 0 });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        signing.mutate(token);
      }}
    >
      <TextField
        label="Token"
        type="password"
        required
        autoFocus={isMain}
        value={token}
        onChange={setToken}
        error={signing.error?.message}
        hint="An administrator issues one. This browser keeps it until you sign out."
      />
      <Button type="submit" variant={isMain ? 'primary' : 'secondary'} isBusy={signing.isPending}>
        Sign in
      </Button>
    </form>
  );
}

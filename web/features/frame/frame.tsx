import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useRepo, useRepositories } from '../../api/view.ts';
import { ViewLink } from '../../ui/links.tsx';
import { Loaded } from '../../ui/states.tsx';
import { AccountMenu } from '../live/account-menu.tsx';
import { Activity } from '../live/activity.tsx';
import { InspectorSlot } from '../inspector/slot.tsx';
import { LensDial } from '../lens/dial.tsx';
import { NeedsCode } from '../live/needs-code.tsx';
import { Search } from '../search/search.tsx';
import { WhenIndexed } from '../setup/when-indexed.tsx';
import styles from './frame.module.css';
import { Freshness } from './freshness.tsx';
import { RepositoryMenu } from './repository-menu.tsx';
import { isSetting, SCREENS } from './screens.ts';
import { ThemeMenu } from './theme-menu.tsx';

export function Frame({ children }: { children: ReactNode }): ReactNode {
  const screen = usePathname();
  const repositories = useRepositories();
  const repo = useRepo();
  const isOnSetting = isSetting(screen);
  const needsCode = SCREENS.some((each) => each.needsCode && each.path === screen);
  return (
    <div className={styles.frame}>
      <nav className={styles.rail} aria-label="Screens">
        <a href="#screen" className={styles.skip}>
          Skip to the screen
        </a>
        <img src="/icon.svg" alt="Codeatlas" width={22} height={22} />
        {SCREENS.map(({ path, label, icon: Icon }) => (
          <ViewLink
            key={path}
            target={{ screen: path }}
            className={styles.screenLink}
            data-setting={isSetting(path) || undefined}
            aria-current={path === screen ? 'page' : undefined}
          >
            <Icon size={17} />
            {label}
          </ViewLink>
        ))}
      </nav>
      <header className={styles.bar}>
        <div className={styles.start}>
          <RepositoryMenu />
          <Freshness />
        </div>
        <Search />
        <div className={styles.end}>
          {!isOnSetting && <LensDial />}
          <Activity />
          <ThemeMenu />
          <AccountMenu />
        </div>
      </header>
      {/* The key keeps what a screen holds about one repository from showing under another's name. */}
      <div className={styles.body} key={isOnSetting ? '' : repo}>
        <main id="screen" tabIndex={-1} className={styles.main}>
          <Loaded query={repositories}>
            {() =>
              isOnSetting ? (
                children
              ) : (
                <WhenIndexed>{needsCode ? <NeedsCode>{children}</NeedsCode> : children}</WhenIndexed>
              )
            }
          </Loaded>
        </main>
        {repositories.data && <InspectorSlot />}
      </div>
    </div>
  );
}

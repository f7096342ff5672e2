'use client';

import { FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRepo } from '../../api/view.ts';
import { ViewLink } from '../../ui/links.tsx';
import { Empty } from '../../ui/states.tsx';
import { useMapView } from './map-view.ts';
import styles from './map.module.css';
import { OrganisationMap } from './organisation-map.tsx';
import { RepositoryMap } from './repository-map.tsx';

export function MapScreen(): ReactNode {
  const repo = useRepo();
  const [{ level }] = useMapView();
  return (
    <div className={styles.screen}>
      <h1 className="visually-hidden">Map</h1>
      {repo === undefined ? (
        <div className={styles.main}>
          <Empty
            icon={FolderGit2}
            title="Nothing is indexed yet"
            action={<ViewLink target={{ screen: '/setup' }}>Choose what to index</ViewLink>}
          >
            The map appears once a repository is indexed.
          </Empty>
        </div>
      ) : level === 'organisation' ? (
        <OrganisationMap repo={repo} />
      ) : (
        <RepositoryMap repo={repo} />
      )}
    </div>
  );
}

'use client';

import type { ReactNode } from 'react';
import { useRepo } from '../../api/view.ts';
import { useMapView } from './map-view.ts';
import styles from './map.module.css';
import { OrganisationMap } from './organisation-map.tsx';
import { RepositoryMap } from './repository-map.tsx';

export function MapScreen(): ReactNode {
  // The frame shows no screen about code without one.
  const repo = useRepo()!;
  const [{ level }] = useMapView();
  return (
    <div className={styles.screen}>
      <h1 className="visually-hidden">Map</h1>
      {level === 'organisation' ? <OrganisationMap repo={repo} /> : <RepositoryMap repo={repo} />}
    </div>
  );
}

'use client';

import { PanelRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { NodeDetails } from '../../../contracts/operations/browsing/get-node.ts';
import { found, useOperation } from '../../api/operations.ts';
import { useRepo, useSelection } from '../../api/view.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Explorer } from '../explorer/explorer.tsx';
import { ROOT } from '../explorer/folders.ts';
import { nodeInput } from '../inspector/subject.ts';
import { FileView } from './file-view.tsx';
import { FolderView } from './folder-view.tsx';
import { Header } from './header.tsx';
import styles from './reader.module.css';

export function CodeScreen(): ReactNode {
  const { node: id = ROOT } = useSelection();
  const query = useOperation('get_node', nodeInput(useRepo(), id), { keepsPrevious: true });
  const node = found(query.data)?.node;
  return (
    <div className={styles.screen}>
      <Explorer current={node?.path} />
      <div className={styles.reader}>
        {node?.path && !query.error ? (
          <Subject node={node} />
        ) : (
          <>
            <Header path={ROOT} />
            <div className={styles.page}>
              <Loaded query={query}>
                {({ node }) => (
                  <Empty icon={PanelRight} title={`${node.name} has no source here`}>
                    The inspector shows what uses it.
                  </Empty>
                )}
              </Loaded>
            </div>
          </>
        )}
      </div>
    </div>
  );
}

function Subject({ node }: { node: NodeDetails }): ReactNode {
  const isSymbol = qualifiedNameOfId(node.id) !== undefined;
  if (node.type !== 'File' && !isSymbol) return <FolderView key={node.path} path={node.path} />;
  return <FileView key={node.path} path={node.path} language={node.language} symbol={isSymbol ? node : undefined} />;
}

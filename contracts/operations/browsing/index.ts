import { getNode } from './get-node.ts';
import { getSourceLinks } from './get-source-links.ts';
import { listFiles } from './list-files.ts';

export const BROWSING_OPERATIONS = [listFiles, getNode, getSourceLinks] as const;

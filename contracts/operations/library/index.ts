import { composeAssets, getAsset, listAssets, verifyAssets } from './reading.ts';
import {
  createAsset,
  disableAsset,
  discardDraft,
  enableAsset,
  importAsset,
  proposeAsset,
  publishAsset,
  registerAsset,
} from './writing.ts';

export const LIBRARY_OPERATIONS = [
  listAssets,
  getAsset,
  composeAssets,
  verifyAssets,
  proposeAsset,
  createAsset,
  importAsset,
  registerAsset,
  publishAsset,
  discardDraft,
  enableAsset,
  disableAsset,
] as const;

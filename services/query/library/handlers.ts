import type { Handlers } from '../../../graph/answers/call.ts';

const reading = (): Promise<typeof import('./reading.ts')> => import('./reading.ts');
const drafting = (): Promise<typeof import('./drafting.ts')> => import('./drafting.ts');
const publishing = (): Promise<typeof import('./publishing.ts')> => import('./publishing.ts');

export const LIBRARY_HANDLERS: Handlers = {
  list_assets: async () => (await reading()).listAssets,
  get_asset: async () => (await reading()).getAsset,
  compose_assets: async () => (await reading()).previewAssets,
  verify_assets: async () => (await import('./verify.ts')).verifyAssets,
  propose_asset: async () => (await drafting()).proposeAsset,
  create_asset: async () => (await drafting()).createAsset,
  import_asset: async () => (await drafting()).importAsset,
  register_asset: async () => (await drafting()).registerAsset,
  discard_draft: async () => (await drafting()).discardDraft,
  publish_asset: async () => (await publishing()).publishAsset,
  enable_asset: async () => (await publishing()).enableAsset,
  disable_asset: async () => (await publishing()).disableAsset,
};

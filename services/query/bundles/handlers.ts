import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const BUNDLE_HANDLERS: Handlers = {
  export_bundle: async () => inRepository((await import('./export-bundle.ts')).answerBundleExport),
};

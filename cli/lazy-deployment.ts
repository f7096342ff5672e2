import type { Deployment } from './local-deployment.ts';
import type { Settings } from './settings.ts';

/** This machine's services, which load with the first call. A start that failed is tried again. */
export function lazyLocalDeployment(settings: Settings<'home' | 'watch'>): Omit<Deployment, 'bus'> {
  let deployment: Promise<Deployment> | undefined;
  return {
    async call(name, input, session) {
      deployment ??= import('./local-deployment.ts')
        .then(({ startLocalDeployment }) => startLocalDeployment(settings))
        .catch((error: unknown) => {
          deployment = undefined;
          throw error;
        });
      return (await deployment).call(name, input, session);
    },
    close: async () => (await deployment)?.close(),
  };
}

import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { type Origin, registryAt } from './lock.ts';
import type { Manifests } from './manifests.ts';

const server = z.object({ npmRegistryServer: z.string().optional() }).nullable();
const yarnrcSchema = server.unwrap().extend({ npmScopes: z.record(z.string(), server).nullish() });
const workspaceSchema = z.object({
  registry: z.string().optional(),
  registries: z.record(z.string(), z.string()).optional(),
});

/** Tells where a package comes from, by the address that its lockfile records, or else by the settings around it. */
export function npmOrigins(path: string, manifests: Manifests): (name: string, address?: string) => Origin {
  // By scope, and the default registry by the empty one.
  const registries = new Map<string, string | undefined>();
  for (const { text } of manifests.above(path, '.npmrc').reverse()) {
    for (const [, scope = '', url] of text.matchAll(/^[^\S\n]*(?:@([^\s:]+):)?registry\s*=\s*["']?([^\s"']+)/gm))
      registries.set(scope, url);
  }
  for (const { text } of manifests.above(path, 'pnpm-workspace.yaml').slice(0, 1)) {
    const { registry, registries: named } = workspaceSchema.parse(parseYaml(text, { uniqueKeys: false }) ?? {});
    for (const [scope, url] of Object.entries({ default: registry, ...named }))
      if (url) registries.set(scope.replace(/^default$|^@/, ''), url);
  }
  for (const { text } of manifests.above(path, '.yarnrc.yml').reverse()) {
    const yarnrc = yarnrcSchema.parse(parseYaml(text, { uniqueKeys: false }) ?? {});
    for (const [scope, each] of Object.entries({ '': yarnrc, ...yarnrc.npmScopes }))
      if (each?.npmRegistryServer) registries.set(scope, each.npmRegistryServer);
  }

  return (name, address) => {
    const scope = /^@([^/]+)/.exec(name)?.[1] ?? '';
    if (!address) return registryAt(registries.get(scope) ?? registries.get(''));
    if (/^(?:git|ssh|bitbucket:|gist:)|\.git(?:#|$)|^https:\/\/codeload\.|#commit=/.test(address))
      return { kind: 'git', url: address };
    if (!/^https?:/.test(address)) return { kind: 'path', url: address.replace(/^(?:file|link|portal):/, '') };
    const isRegistry = /\/-\/.+\.tgz|\/download\/@/.test(address);
    // npm takes an address at its own registry to mean the one that is set for the scope.
    return isRegistry ? registryAt(address, scope ? registries.get(scope) : undefined) : { kind: 'url', url: address };
  };
}

/** `@scope/name@rest`. The rest may hold further `@`. */
export function splitDescriptor(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf('@', 1);
  return at < 0 ? [descriptor, ''] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

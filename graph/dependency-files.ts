import { posix } from 'node:path';
import { fileNameOf } from './tree.ts';

const KINDS_BY_NAME = {
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'poetry.lock': 'poetry',
  'uv.lock': 'uv',
  'Pipfile.lock': 'pipenv',
  'pdm.lock': 'pdm',
  'go.mod': 'go',
  'Cargo.lock': 'cargo',
  'package.json': 'manifest',
  'pyproject.toml': 'manifest',
  Pipfile: 'manifest',
  'setup.py': 'manifest',
  'setup.cfg': 'manifest',
  'Cargo.toml': 'manifest',
  'go.work': 'settings',
  '.npmrc': 'settings',
  '.yarnrc.yml': 'settings',
  'pnpm-workspace.yaml': 'settings',
} as const;

const UNSUPPORTED_BY_NAME: Record<string, string> = {
  'bun.lock': 'Bun',
  'bun.lockb': 'Bun',
  'deno.lock': 'Deno',
  'deno.json': 'Deno',
  'deno.jsonc': 'Deno',
  Gemfile: 'RubyGems',
  'composer.json': 'Composer',
  'pom.xml': 'Maven',
  'build.gradle': 'Gradle',
  'build.gradle.kts': 'Gradle',
  'build.sbt': 'sbt',
  'project.clj': 'Maven',
  'deps.edn': 'Maven',
  'packages.config': 'NuGet',
  'Package.swift': 'SwiftPM',
  Podfile: 'CocoaPods',
  'pubspec.yaml': 'Pub',
  'mix.exs': 'Hex',
  'rebar.config': 'Hex',
  cpanfile: 'CPAN',
  'conanfile.txt': 'Conan',
  'conanfile.py': 'Conan',
  'vcpkg.json': 'vcpkg',
  'environment.yml': 'conda',
  'environment.yaml': 'conda',
  'pixi.toml': 'conda',
  'renv.lock': 'CRAN',
  'stack.yaml': 'Hackage',
  'Gopkg.lock': 'dep',
  'glide.yaml': 'Glide',
  'bower.json': 'Bower',
};

const REQUIREMENTS =
  /(?:^|\/)(?:(?:[^/]*[-_.])?requirements(?:[-_.][^/]*)?|requirements\/(?:[^/]+\/)?[^/]+)\.(?:txt|in)$/i;

export type DependencyFileKind =
  (typeof KINDS_BY_NAME)[keyof typeof KINDS_BY_NAME] | 'pylock' | 'requirements' | 'unsupported';

export function dependencyFileKindOf(path: string): DependencyFileKind | undefined {
  const name = fileNameOf(path);
  if (Object.hasOwn(KINDS_BY_NAME, name)) return KINDS_BY_NAME[name as keyof typeof KINDS_BY_NAME];
  if (/^pylock\.(?:[^.]+\.)?toml$/.test(name)) return 'pylock';
  if (REQUIREMENTS.test(path)) return 'requirements';
  return unsupportedEcosystemOf(path) === undefined ? undefined : 'unsupported';
}

export function unsupportedEcosystemOf(path: string): string | undefined {
  const name = fileNameOf(path);
  if (/\.(?:cs|fs|vb)proj$/.test(name)) return 'NuGet';
  if (name.endsWith('.cabal')) return 'Hackage';
  return Object.hasOwn(UNSUPPORTED_BY_NAME, name) ? UNSUPPORTED_BY_NAME[name] : undefined;
}

/** The files that a requirements file names with `-r` or `-c`. */
export function includesOf(path: string, text: string): { path: string; isConstraint: boolean }[] {
  const lines = text.matchAll(/^[ \t]*(-r|-c|--requirement|--constraint)[ \t=]*(?:"([^"\n]+)"|'([^'\n]+)'|(\S+))/gm);
  return [...lines].map(([, flag, ...written]) => ({
    path: posix.join(path, '..', written.join('').replaceAll('\\', '/')),
    isConstraint: flag === '-c' || flag === '--constraint',
  }));
}

import type { LanguageRegistration } from 'shiki/core';

type Load = () => Promise<{ default: LanguageRegistration[] }>;

/** By the extensions, file names and names of fenced blocks that mean each. */
const GRAMMARS: Record<string, Load> = {
  'ts mts cts typescript': () => import('shiki/langs/typescript.mjs'),
  'tsx js jsx mjs cjs javascript': () => import('shiki/langs/tsx.mjs'),
  'py pyi python': () => import('shiki/langs/python.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  'kt kts kotlin': () => import('shiki/langs/kotlin.mjs'),
  'rs rust': () => import('shiki/langs/rust.mjs'),
  'cs csharp': () => import('shiki/langs/csharp.mjs'),
  'c h': () => import('shiki/langs/c.mjs'),
  'cc cpp cxx hh hpp': () => import('shiki/langs/cpp.mjs'),
  php: () => import('shiki/langs/php.mjs'),
  'rb ruby gemfile rakefile': () => import('shiki/langs/ruby.mjs'),
  'sh bash zsh shell': () => import('shiki/langs/shellscript.mjs'),
  'json jsonc': () => import('shiki/langs/jsonc.mjs'),
  'yaml yml': () => import('shiki/langs/yaml.mjs'),
  toml: () => import('shiki/langs/toml.mjs'),
  'ini cfg properties': () => import('shiki/langs/ini.mjs'),
  'md mdx markdown': () => import('shiki/langs/markdown.mjs'),
  sql: () => import('shiki/langs/sql.mjs'),
  css: () => import('shiki/langs/css.mjs'),
  'html htm vue svelte': () => import('shiki/langs/html.mjs'),
  'xml csproj': () => import('shiki/langs/xml.mjs'),
  dockerfile: () => import('shiki/langs/docker.mjs'),
  'diff patch': () => import('shiki/langs/diff.mjs'),
};

/** The grammar for a path or the name of a language comes last, after those that it embeds. */
export async function grammarsFor(name: string): Promise<LanguageRegistration[]> {
  const ending = name.split(/[./]/).at(-1)!.toLowerCase();
  const [, load] = Object.entries(GRAMMARS).find(([names]) => names.split(' ').includes(ending)) ?? [];
  return load ? (await load()).default : [];
}

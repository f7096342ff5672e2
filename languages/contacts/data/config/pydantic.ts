import type { Framework } from '../../framework.ts';
import { type Definition, literalOf, literalsOf, memberOf, NOTHING, type Value } from '../../values.ts';
import { reads } from './environment.ts';

const SETTINGS = /^pydantic(?:_settings|\.v1)?\.BaseSettings$/;

/** Each field of a settings class reads one variable. */
export const pydanticSettings: Framework = {
  classes: [
    {
      names: ['BaseSettings', 'SettingsConfigDict', 'Settings', 'BaseConfig', 'Field'],
      origin: SETTINGS,
      find(settings) {
        const prefix = prefixOf(settings);
        return settings
          .members()
          .filter(({ kind, name, id }) => kind === 'field' && id && !/^(?:_|model_config$)/.test(name))
          .flatMap((field) => {
            const value = field.value();
            if (value.kind === 'structure' && value.definition) return [];
            const aliases = aliasesOf(value);
            // Unless it is told otherwise, pydantic ignores case, and variables are written in capitals.
            const names = (aliases.length > 0 ? aliases : [prefix + field.name]).map((name) => name.toUpperCase());
            return reads(names).map((finding) => ({ ...finding, from: field.id!, detail: { isField: true } }));
          });
      },
    },
  ],
};

function prefixOf(settings: Definition): string {
  const config = memberOf(settings.value(), 'model_config');
  const inConfig =
    config.kind === 'outside' ? (config.call?.keyword('env_prefix') ?? NOTHING) : memberOf(config, 'env_prefix');
  return literalOf(inConfig) ?? literalOf(memberOf(memberOf(settings.value(), 'Config'), 'env_prefix')) ?? '';
}

function aliasesOf(field: Value): string[] {
  const call = field.kind === 'outside' ? field.call : undefined;
  return ['validation_alias', 'alias', 'env'].flatMap((keyword) => {
    const alias = call?.keyword(keyword) ?? NOTHING;
    const choices = alias.kind === 'outside' ? alias.call : undefined;
    return choices
      ? Array.from({ length: choices.count }, (_, at) => literalsOf(choices.argument(at))).flat()
      : literalsOf(alias);
  });
}

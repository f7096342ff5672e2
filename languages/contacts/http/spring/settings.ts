import { SOME_SPRING_APP } from '../../../../contracts/endpoints.ts';
import { reads } from '../../data/config/environment.ts';
import { withPlaceholders } from '../../evaluate/jvm.ts';
import type { DocumentReader, Finding, Framework } from '../../framework.ts';
import { literalsOf, text, textsOf, withFallbacks, type Value } from '../../values.ts';
import { option } from '../routers.ts';
import { springName } from './annotations.ts';

const PREFIX = /^(?:server\.(?:servlet\.)?context-?path|spring\.webflux\.base-?path)$/i;

export interface Setting {
  key: string;
  value: string;
  line: number;
  /** It holds whatever profile is active. */
  isDefault: boolean;
}

export const springSettings: Framework = {
  decorators: [{ names: ['Value'], origin: springName('Value'), find: (call) => reads(keysIn(call.argument(0))) }],
  calls: [
    {
      names: ['getenv', 'getProperty', 'getRequiredProperty'],
      origin: /^(?:System\.getenv|org\.springframework\.core\.env\.Environment\(\)\.get(?:Required)?Property)$/,
      find: (call) => reads(literalsOf(call.argument(0))),
    },
  ],
};

/** The keys that an application's settings define and read, its context path, and its name. */
export const springSettingsFile: DocumentReader = {
  fileName: /^(?:application|bootstrap)(?:-[\w-]+)?\.(?:properties|ya?ml)$/,
  async read(source, fileName) {
    const settings = fileName.endsWith('.properties')
      ? inProperties(source)
      : (await import('./yaml-settings.ts')).inYaml(source);
    return settings.flatMap(({ key, value, line, isDefault }) => {
      const findings: Finding[] = [{ edge: 'PROVIDES', type: 'ConfigKey', name: key }, ...reads(keysIn(text([value])))];
      const [plain = '{}'] = textsOf(withPlaceholders(text([value]))).map(withFallbacks);
      if (isDefault && !fileName.includes('-') && !plain.includes('{}')) {
        if (PREFIX.test(key)) findings.push(option('prefix', plain, SOME_SPRING_APP));
        if (key === 'spring.application.name') findings.push(option('name', plain, SOME_SPRING_APP));
      }
      return findings.map((finding) => ({ ...finding, line }));
    });
  },
};

function keysIn(value: Value): string[] {
  return textsOf(withPlaceholders(value))
    .flat()
    .flatMap((part) => (typeof part !== 'string' && part.source === 'setting' ? part.name : []));
}

function inProperties(source: string): Setting[] {
  return source.split('\n').flatMap((row, index, rows) => {
    const [, key, value] = /^\s*([A-Za-z][\w.-]*)\s*[=:]\s*(.*)/.exec(row) ?? [];
    return key && !rows[index - 1]?.endsWith('\\')
      ? { key, value: value!.trim(), line: index + 1, isDefault: true }
      : [];
  });
}

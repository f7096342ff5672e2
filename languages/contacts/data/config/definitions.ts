// The files that set config keys. Only names and lines are kept, never a value.
import type { ConfigDetail } from '../../../../contracts/data-contacts.ts';
import type { DocumentReader, Finding } from '../../framework.ts';

export const envExample: DocumentReader = {
  fileName: /(?:^|\.)env(?:[.-][\w.-]+)?\.(?:example|sample|template)$/i,
  read: (text) =>
    text.split('\n').flatMap((line, index) => sets(/^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=/.exec(line)?.[1], index + 1)),
};

export const dockerfile: DocumentReader = {
  fileName: /^(?:Docker|Container)file(?:[.-](?!md$|dockerignore$)[\w.-]+)?$|\.dockerfile$/i,
  read(text) {
    let isContinued = false;
    return text.split('\n').flatMap((line, index) => {
      if (/^\s*(?:#|$)/.test(line)) return [];
      const rest = isContinued ? line : /^\s*ENV\s(.*)/i.exec(line)?.[1];
      const older = isContinued ? undefined : /^\s*(\w+)\s/.exec(rest ?? '')?.[1];
      isContinued = rest !== undefined && /\\\s*$/.test(rest);
      // The older form is `ENV NAME value with spaces`.
      if (older) return sets(older, index + 1);
      const bare = rest?.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '""') ?? '';
      return [...bare.matchAll(/(?:^|\s)(\w+)=/g)].flatMap(([, name]) => sets(name, index + 1));
    });
  },
};

export const deployment: DocumentReader = {
  fileName: /\.ya?ml$/i,
  async read(text) {
    const isCompose = /^services:/m.test(text) && text.includes('environment:');
    const isKubernetes = /^kind:/m.test(text) && /^kind: *["']?(?:ConfigMap|Secret)\b|\benv:/m.test(text);
    if (!isCompose && !isKubernetes) return [];
    const { settingsIn } = await import('./deployments.ts');
    return settingsIn(text).flatMap(({ name, line, ...detail }) => sets(name, line, detail));
  },
};

function sets(name: string | undefined, line: number, detail?: ConfigDetail): Finding[] {
  return name && /^[A-Za-z_]\w*$/.test(name) ? [{ edge: 'PROVIDES', type: 'ConfigKey', name, line, detail }] : [];
}

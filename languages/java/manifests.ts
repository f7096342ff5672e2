import type { PackageSaid } from '../conventions.ts';

export interface Manifest {
  /** The artifact. A Gradle project is named by its folder. */
  name?: string;
  group?: string;
}

export function readManifest(text: string, fileName: string): Manifest {
  const { name, group } = describePackage(text, fileName);
  return { name, group };
}

export function describePackage(text: string, fileName: string): PackageSaid & Manifest {
  return fileName === 'pom.xml' ? describePom(text) : describeGradleBuild(text);
}

function describePom(text: string): PackageSaid & Manifest {
  const values = new Map<string, string>();
  const open: string[] = [];
  const tags = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<(\/?)([\w.:-]+)[^<>]*?(\/?)>([^<]*)/g;
  for (const [, closes, name, isEmpty, content] of text.matchAll(tags)) {
    if (closes) open.pop();
    else if (name && !isEmpty && open.push(name) <= 3) values.set(open.slice(1).join('/'), content!.trim());
  }
  return {
    name: values.get('artifactId'),
    group: values.get('groupId') ?? values.get('parent/groupId'),
    description: values.get('description')?.replace(/\s+/g, ' ') || undefined,
    isPrivate: values.get('packaging') === 'war' || text.includes('>spring-boot-maven-plugin<'),
  };
}

/** A build script is a program, so only its plainest lines are read. */
function describeGradleBuild(text: string): PackageSaid {
  return {
    description: /^description\s*=?\s*["']([^"'\n]+)/m.exec(text)?.[1],
    isPrivate: /["']org\.springframework\.boot["']|^[^\S\n]*(?:id\W+)?(?:application|war)\W*$/m.test(text),
  };
}

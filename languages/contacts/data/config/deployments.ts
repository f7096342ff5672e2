import { posix } from 'node:path';
import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, parseAllDocuments } from 'yaml';
import type { ConfigDetail } from '../../../../contracts/data-contacts.ts';

/** Merge keys may nest, or lead in a circle. */
const MOST_MERGES = 50;

interface Setting extends ConfigDetail {
  name: string | undefined;
  line: number;
}

/** The variables that a Compose or Kubernetes file sets. What does not parse, such as a Helm directive, is passed over. */
export function settingsIn(text: string): Setting[] {
  const lines = new LineCounter();
  const roots = parseAllDocuments(text, { lineCounter: lines, uniqueKeys: false }).map(
    (document) => new Place(document.contents, document, lines),
  );
  const containers = roots.flatMap(containersOf);
  return [
    ...roots.flatMap((root) =>
      root
        .at('services')
        .entries()
        .flatMap(([key, service]) => composeSettings(key.text, service)),
    ),
    ...containers.flatMap(({ container, names }) =>
      container
        .at('env')
        .items()
        .map((item) => ({ name: item.at('name').text, line: item.line, names })),
    ),
    ...roots.flatMap((root) => mapSettings(root, containers)),
  ];
}

function composeSettings(name: string | undefined, service: Place): Setting[] {
  const build = service.at('build');
  const context = build.text ?? build.at('context').text ?? (build.entries().length > 0 ? '.' : undefined);
  // Services of one repository often share the context, and only their Dockerfiles tell them apart.
  const folder = context && posix.join(context, posix.dirname(build.at('dockerfile').text ?? ''));
  const names = present([name, imageName(service), folder?.split('/').findLast((part) => /\w/.test(part))]);
  const environment = service.at('environment');
  return [...environment.entries().map(([key]) => key), ...environment.items()].map(({ text, line }) => ({
    name: text?.split('=', 1)[0],
    line,
    names,
    folder,
  }));
}

function containersOf(root: Place): { container: Place; names: string[] }[] {
  const pods = [
    root.at('spec'),
    root.at('spec', 'template', 'spec'),
    root.at('spec', 'jobTemplate', 'spec', 'template', 'spec'),
  ];
  return pods
    .flatMap((pod) => [...pod.at('containers').items(), ...pod.at('initContainers').items()])
    .map((container) => ({ container, names: present([imageName(container), root.at('metadata', 'name').text]) }));
}

/** A ConfigMap or Secret is for the containers of its file that load it, and else for whatever it is named after. */
function mapSettings(root: Place, containers: ReturnType<typeof containersOf>): Setting[] {
  if (!/^(?:ConfigMap|Secret)$/.test(root.at('kind').text ?? '')) return [];
  const own = root.at('metadata', 'name').text;
  const loaders = containers.filter(({ container }) =>
    container
      .at('envFrom')
      .items()
      .some((source) => source.entries().some(([, reference]) => reference.at('name').text === own)),
  );
  const audiences = loaders.length > 0 ? loaders.map(({ names }) => names) : [present([own])];
  const keys = [...root.at('data').entries(), ...root.at('stringData').entries()];
  return keys.flatMap(([{ text, line }]) => audiences.map((names) => ({ name: text, line, names })));
}

/** `orders` in `registry.example:5000/shop/orders:1.2`. */
function imageName(holder: Place): string | undefined {
  return holder.at('image').text?.split('/').at(-1)?.split(/[:@]/, 1)[0];
}

function present(names: (string | undefined)[]): string[] {
  return [...new Set(names.filter((name): name is string => /^[\w.-]+$/.test(name ?? '')))];
}

/** A node of a document, or the lack of one, with aliases and merge keys followed. */
class Place {
  private readonly node: unknown;

  constructor(
    node: unknown,
    private readonly document: Document,
    private readonly lines: LineCounter,
  ) {
    this.node = isAlias(node) ? node.resolve(document) : node;
  }

  get text(): string | undefined {
    return isScalar(this.node) && typeof this.node.value === 'string' ? this.node.value : undefined;
  }

  get line(): number {
    return this.lines.linePos((this.node as { range?: number[] } | null)?.range?.[0] ?? 0).line;
  }

  at(...path: string[]): Place {
    return path.reduce<Place>(
      (place, name) => place.entries().find(([key]) => key.text === name)?.[1] ?? this.of(null),
      this,
    );
  }

  items(): Place[] {
    return isSeq(this.node) ? this.node.items.map((item) => this.of(item)) : [];
  }

  entries(): [key: Place, value: Place][] {
    const entries: [Place, Place][] = [];
    const maps: Place[] = [this];
    for (let at = 0; at < Math.min(maps.length, MOST_MERGES); at++) {
      const { node } = maps[at]!;
      for (const pair of isMap(node) ? node.items : []) {
        const [key, value] = [this.of(pair.key), this.of(pair.value)];
        if (key.text === '<<') maps.push(value, ...value.items());
        else entries.push([key, value]);
      }
    }
    return entries;
  }

  private of(node: unknown): Place {
    return new Place(node, this.document, this.lines);
  }
}

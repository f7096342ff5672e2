import { ANY_METHOD, joinPaths } from '../../../contracts/endpoints.ts';
import type { CodeFile, Finding, Framework } from '../framework.ts';
import { itemsOf, literalOf, makersOf, optionsOf, type Call, type Place, type Value } from '../values.ts';
import { answersOf, viewSetRoutes } from './django-views.ts';
import { angleSyntax, pathsOf, regexSyntax } from './paths.ts';
import { definitionIn, lastStep, mount, option, route } from './routers.ts';

const framework = 'Django';
const PATTERN = /^django\.(?:conf\.)?urls(?:\.conf)?\.(?:path|re_path|url)\(\)$/;
const INCLUDE = /^django\.(?:conf\.)?urls(?:\.conf)?\.include\(\)$/;
const KEEPS_PATTERNS = /\.(?:i18n_patterns|format_suffix_patterns)\(\)$/;
const REST_ROUTER = String.raw`^rest_framework\.routers\.(?:Default|Simple)Router\(\)`;
const REST_URLS = new RegExp(String.raw`${REST_ROUTER}\.urls$`);
const DEEPEST = 12;

export const django: Framework = {
  files: [
    { names: ['django.urls', 'django.conf.urls', 'urlpatterns'], find: (file) => new Patterns(file).find() },
    {
      names: ['ROOT_URLCONF'],
      find(file) {
        const specifier = literalOf(file.exported('ROOT_URLCONF'));
        const module = specifier && file.module(specifier);
        if (!module || module.kind !== 'structure' || !module.path) return [];
        return [{ ...option('app', framework, patternsOf(module.path)), ...file.placeOf('ROOT_URLCONF') }];
      },
    },
  ],
  calls: [
    {
      names: ['register'],
      origin: new RegExp(String.raw`${REST_ROUTER}\.register$`),
      find(call, callee) {
        const [router] = makersOf(callee);
        const viewSet = definitionIn(call.argument(1, 'viewset'));
        const id = router?.id ?? '#untraced';
        const slash = router?.keyword('trailing_slash').kind === 'false' ? '' : '/';
        return pathsOf(call.argument(0, 'prefix'), regexSyntax).flatMap((prefix) => {
          if (!viewSet) return [route(ANY_METHOD, joinPaths(prefix, '{*}'), id, { framework })];
          return viewSetRoutes(viewSet).map(({ method, path, handler }) =>
            route(method, joinPaths(prefix, path) + slash, id, { framework, handler }),
          );
        });
      },
    },
  ],
};

/** The URL patterns of one module. A list of them that another module holds is a router of its own. */
class Patterns {
  private readonly findings: Finding[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly file: CodeFile) {}

  find(): Finding[] {
    const { file } = this;
    this.addAll(file.exported('urlpatterns'), '', patternsOf(file.path), file.placeOf('urlpatterns'), 0);
    for (const call of file.calls(['append', 'extend', 'insert'])) {
      if (call.receiverName === 'urlpatterns')
        this.addAll(call.argument(call.count - 1), '', patternsOf(file.path), call.place!, 0);
    }
    for (const call of file.calls(['path', 're_path', 'url'])) {
      const { callee } = call;
      if (callee.kind === 'outside' && PATTERN.test(`${callee.origin}()`) && !this.seen.has(call.id)) {
        this.addPattern(call, lastStep(callee), '', holderOf(call), 0);
      }
    }
    return this.findings;
  }

  private addAll(patterns: Value, prefix: string, router: string, place: Place, depth: number): void {
    if (depth > DEEPEST) return;
    const add = (finding: Finding): number => this.findings.push({ ...finding, ...place });
    for (const item of itemsOf(patterns).flatMap(optionsOf)) {
      if (item.kind === 'list') this.addAll(item, prefix, router, place, depth + 1);
      else if (item.kind === 'structure' && item.path) add(mount(prefix, router, patternsOf(item.path)));
      if (item.kind !== 'outside') continue;
      const { call, origin } = item;
      if (REST_URLS.test(origin)) add(mount(prefix, router, makersOf(item)[0]?.id ?? '#untraced'));
      else if (call && PATTERN.test(origin)) {
        if (call.place) this.addPattern(call, lastStep(item.parent!), prefix, router, depth);
        else add(mount(prefix, router, holderOf(call)));
      } else if (call && KEEPS_PATTERNS.test(origin)) {
        const isLocalised = origin.includes('i18n') && call.keyword('prefix_default_language').kind !== 'false';
        for (let position = 0; position < (origin.includes('i18n') ? call.count : 1); position++) {
          this.addAll(call.argument(position), isLocalised ? `${prefix}{language}/` : prefix, router, place, depth + 1);
        }
      }
    }
  }

  private addPattern(call: Call, name: string, prefix: string, router: string, depth: number): void {
    this.seen.add(call.id);
    const place = call.place!;
    const view = call.argument(1, 'view');
    for (const own of pathsOf(call.argument(0, 'route'), name === 'path' ? angleSyntax : regexSyntax)) {
      const path = prefix + own;
      const included = this.includedBy(view);
      if (!included) {
        for (const { method, handler } of answersOf(view, call.nodeOf(1, 'view'))) {
          this.findings.push({ ...route(method, path, router, { framework, handler }), ...place });
        }
      } else if (
        included.kind === 'unknown' ||
        (included.kind === 'outside' && !included.call && !REST_URLS.test(included.origin))
      ) {
        // The patterns of an outside package, such as the admin's.
        this.findings.push({ ...route(ANY_METHOD, `${path}{*}`, router, { framework }), ...place });
      } else this.addAll(included, path, router, place, depth + 1);
    }
  }

  private includedBy(view: Value): Value | undefined {
    if (view.kind !== 'outside') return view.kind === 'list' ? view : undefined;
    if (!view.call || !INCLUDE.test(view.origin)) return view.origin.endsWith('.urls') ? view : undefined;
    const given = view.call.argument(0);
    // `(patterns, app_name)`
    const items = given.kind === 'list' ? given.items() : [];
    const patterns = items.length === 2 && items[1]!.kind === 'text' ? items[0]! : given;
    const specifier = literalOf(patterns);
    return specifier === undefined ? patterns : this.file.module(specifier);
  }
}

function patternsOf(path: string): string {
  return `${path}::urlpatterns`;
}

/** The variable or function that a pattern is written in. A bare statement adds to `urlpatterns`. */
function holderOf({ id }: Call): string {
  const holder = id.slice(0, id.lastIndexOf('#'));
  return holder.includes('::') ? holder : patternsOf(holder);
}

import { FactsBuilder } from '../facts/builder.ts';
import { EXTENSION_SOURCES, Flag, Kind, Meaning, Op, SiteKind, extensionName } from '../facts/model.ts';
import { Outline } from '../facts/outline.ts';
import { Scope, type Declaration } from '../facts/scope.ts';
import type { Language, LinkRules } from '../language.ts';

/**
 * A language with nothing but shared scopes and attached members, one statement a line. Scopes in the importer's top
 * folder are nearest.
 *
 *     in shop                    the scope that what follows adds to
 *     use billing                opens another
 *     class Cart total:Money     also `part` and `interface`; a method gives an instance of the type after the colon
 *     impl Cart/Priced total     methods from elsewhere, for an interface if one is named
 *     extend Cart print          an extension method
 *     call Cart total print      a chain of calls on an instance
 */
export const scopedLanguage: Language = {
  extensions: { '.scoped': 'scoped' },
  bytesPerSecond: 1,
  ecosystem: 'scoped',
  mayBeManifest: () => false,
  loadExtractor: async () => extract,
  loadManifestReader: async () => () => undefined,
  loadPublicationReader: async () => () => [],
  loadRules: async () => rules,
};

const rules: LinkRules = {
  modules: (tree) => ({
    resolve: (importer, name) =>
      tree.hasScope(name) ? { kind: 'scope', name, viewer: importer.split('/')[0] } : { kind: 'package', name },
    distance: (viewer, path) => (path.startsWith(`${viewer}/`) ? 0 : 1),
  }),
  stubs: { 'builtins.scoped': '' },
  globalStub: 'builtins.scoped',
  stringType: '',
  tupleType: '',
  awaitables: {},
  iteration: [],
  indexMember: '[]',
  callMember: '()',
  constructorMember: 'new',
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: () => false,
  hasExtensionMethods: true,
};

function extract(text: string) {
  const facts = new FactsBuilder();
  const outline = new Outline();
  const lexical = new Scope();
  const moduleOf = (name: string, line = 0) => facts.module(Op.Module, facts.addImport(name, line));
  const instanceOf = (name: string) => facts.generic(Op.Instance, facts.name(lexical, name, Meaning.Type));
  let scope = 'main';

  for (const [index, statement] of text.split('\n').entries()) {
    const line = index + 1;
    const [verb, subject = '', ...rest] = statement.trim().split(' ');
    const [name = '', base] = subject.split('/');
    const methods = (owner?: Declaration) =>
      rest.map((written) => {
        const [method = '', result] = written.split(':');
        const declaration = facts.declare(Kind.Function, method);
        declaration.symbol = outline.attach(name, owner?.symbol, lexical, {
          name: method,
          type: 'Method',
          start: line,
          end: line,
        });
        declaration.line = line;
        if (result) declaration.type = instanceOf(result);
        return declaration;
      });

    if (verb === 'in' || verb === 'use') {
      if (verb === 'in') facts.joinScope((scope = subject));
      const module = moduleOf(subject, verb === 'use' ? line : 0);
      lexical.open(module);
      facts.addExport(EXTENSION_SOURCES, module);
    } else if (verb === 'call') {
      rest.reduce((receiver, method) => {
        const callee = facts.member(receiver, method);
        facts.addSite(SiteKind.Call, undefined, line, callee);
        return facts.call(Op.Call, callee);
      }, instanceOf(name));
    } else if (verb === 'extend') {
      for (const method of methods()) {
        const receiver = facts.declare(Kind.Variable, 'self');
        receiver.flags = Flag.Receiver | Flag.Explicit;
        receiver.type = instanceOf(name);
        method.parameters = [receiver];
        facts.addToScope(scope, extensionName(method.name), facts.declared(method));
      }
    } else if (verb) {
      const kind = verb === 'impl' ? Kind.Extension : verb === 'interface' ? Kind.Interface : Kind.Class;
      const declaration = facts.declare(kind, name);
      if (verb === 'impl') declaration.type = instanceOf(name);
      else {
        declaration.symbol = outline.add(undefined, lexical, { name, type: 'Class', start: line, end: line });
        declaration.value = facts.member(moduleOf(scope), `+${name}`);
        facts.addToScope(scope, name, facts.declared(declaration));
      }
      if (verb === 'part') declaration.flags = Flag.Partial;
      if (verb === 'impl' || verb === 'part') facts.addToScope(scope, `+${name}`, facts.declared(declaration));
      declaration.members = methods(declaration);
      declaration.bases = base ? [instanceOf(base)] : undefined;
      declaration.line = line;
    }
  }
  return { symbols: outline.symbols, facts: facts.finish(), scopes: facts.scopes };
}

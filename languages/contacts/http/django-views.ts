import { ANY_METHOD } from '../../../contracts/endpoints.ts';
import { itemsOf, literalOf, literalsOf, memberOf, type Call, type Definition, type Value } from '../values.ts';
import { regexSyntax } from './paths.ts';
import { VERBS, definitionIn, lastStep, methodsIn, methodsOf } from './routers.ts';

export interface Answer {
  method: string;
  handler: string | undefined;
}

/** The methods that the generic views of Django and of its REST framework bring along, by a part of their name. */
const INHERITED: readonly [RegExp, string][] = [
  [/^(?:List|Retrieve)\w*APIView$/, 'get'],
  [/CreateAPIView$/, 'post'],
  [/Update\w*APIView$/, 'put patch'],
  [/DestroyAPIView$/, 'delete'],
  [/^(?:Template|List|Detail|DateDetail|\w*Archive\w*)View$/, 'get'],
  [/^(?:Form|Create|Update|Login|Password\w+)View$/, 'get post'],
  [/^DeleteView$/, 'get post delete'],
];
/** These answer nothing by themselves. */
const BARE = /^(?:View|APIView|GenericAPIView|\w*Mixin)$/;
const ACTIONS = [
  { action: 'list', method: 'GET', isDetail: false, from: /^(?:(?:ReadOnly)?ModelViewSet|ListModelMixin)$/ },
  { action: 'create', method: 'POST', isDetail: false, from: /^(?:ModelViewSet|CreateModelMixin)$/ },
  { action: 'retrieve', method: 'GET', isDetail: true, from: /^(?:(?:ReadOnly)?ModelViewSet|RetrieveModelMixin)$/ },
  { action: 'update', method: 'PUT', isDetail: true, from: /^(?:ModelViewSet|UpdateModelMixin)$/ },
  { action: 'partial_update', method: 'PATCH', isDetail: true, from: /^(?:ModelViewSet|UpdateModelMixin)$/ },
  { action: 'destroy', method: 'DELETE', isDetail: true, from: /^(?:ModelViewSet|DestroyModelMixin)$/ },
];

/** The methods that a view answers. `named` is the symbol that the view was written as. */
export function answersOf(view: Value, named: string | undefined): Answer[] {
  if (view.kind === 'outside' && view.call) {
    if (view.origin.endsWith('.as_view()')) return classAnswers(view.parent!.parent!.heir, view.call);
    // A decorator that is applied by hand.
    if (view.call.count) return answersOf(view.call.argument(0), named);
  }
  const definition = definitionIn(view);
  const methods = definition?.decorators().map(allowedBy).find(Boolean) ?? [ANY_METHOD];
  return methods.map((method) => ({ method, handler: named ?? definition?.id }));
}

/** The routes that a router of the REST framework makes for a view set, each below the view set's prefix. */
export function viewSetRoutes(viewSet: Definition): (Answer & { path: string })[] {
  const members = methodsOf(viewSet);
  const bases = viewSet.outsideBases().map(lastStep);
  const setting = (name: string): string | undefined => literalOf(memberOf(viewSet.value(), name));
  const item = `/{${setting('lookup_url_kwarg') ?? setting('lookup_field') ?? 'pk'}}`;
  const standard = ACTIONS.filter(
    ({ action, from }) => members.has(action) || bases.some((base) => from.test(base)),
  ).map(({ action, method, isDetail }) => ({
    method,
    path: isDetail ? item : '',
    handler: (members.get(action) ?? viewSet).id,
  }));
  const extra = [...members.values()].flatMap((member) =>
    member.decorators().flatMap((decorator) => {
      if (decorator.callee.kind !== 'outside' || decorator.callee.origin !== 'rest_framework.decorators.action')
        return [];
      const [name] = regexSyntax(literalOf(decorator.keyword('url_path')) ?? member.name);
      const path = `${decorator.argument(1, 'detail').kind === 'true' ? item : ''}/${name}`;
      return methodsIn(decorator.argument(0, 'methods'), ['GET']).map((method) => ({
        method,
        path,
        handler: member.id,
      }));
    }),
  );
  return allowed(viewSet, [...standard, ...extra]);
}

function classAnswers(view: Definition | undefined, asView: Call): Answer[] {
  if (!view) return [{ method: ANY_METHOD, handler: undefined }];
  const members = methodsOf(view);
  const actions = asView.argument(0);
  if (actions.kind === 'structure') {
    return actions
      .names()
      .map((method) => ({ method, handler: (members.get(literalOf(actions.get(method)) ?? '') ?? view).id }));
  }
  const bases = view.outsideBases().map(lastStep);
  const brought = bases.map((base) =>
    INHERITED.filter(([name]) => name.test(base)).flatMap(([, methods]) => methods.split(' ')),
  );
  const methods = VERBS.filter((verb) => members.has(verb) || brought.flat().includes(verb));
  const answers = methods.map((method) => {
    // The REST framework's generic views pass each method on to an action.
    const action = ACTIONS.find((each) => each.method === method.toUpperCase() && members.has(each.action))?.action;
    const isGeneric = action && bases.some((base) => base.endsWith('APIView'));
    return { method, handler: (members.get(method) ?? (isGeneric ? members.get(action)! : view)).id };
  });
  const isOpen = !methods.length || bases.some((base, index) => !brought[index]!.length && !BARE.test(base));
  return isOpen ? [...answers, { method: ANY_METHOD, handler: view.id }] : allowed(view, answers);
}

function allowed<Each extends Answer>(view: Definition, answers: Each[]): Each[] {
  const names = memberOf(view.value(), 'http_method_names');
  if (names.kind !== 'list' || itemsOf(names).length !== literalsOf(names).length) return answers;
  return answers.filter(({ method }) => literalsOf(names).includes(method.toLowerCase()));
}

function allowedBy(decorator: Call): readonly string[] | undefined {
  const { callee } = decorator;
  if (callee.kind !== 'outside' || !/^(?:django|rest_framework)\./.test(callee.origin)) return undefined;
  const name = lastStep(callee);
  if (name === 'api_view' || name === 'require_http_methods')
    return methodsIn(decorator.argument(0, name === 'api_view' ? 'http_method_names' : 'request_method_list'), ['GET']);
  return name === 'require_POST' ? ['POST'] : name === 'require_GET' || name === 'require_safe' ? ['GET'] : undefined;
}

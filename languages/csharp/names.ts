// Names that no C# source can spell, or would choose.
export const CONSTRUCTOR = '<init>';
export const DELEGATE_METHOD = '<call>';
export const CONVERSION = '<implicit>';
export const INDEXER = 'this[]';
export const ELEMENT_METHOD = '__Element';
export const ARRAY = '__Array$1';
/** The type of a whole number that is written out, which fits every numeric type. */
export const NUMERAL = '__Numeral';
/** The namespace of the stubs, which offer their types as exports. */
export const STUB_NAMESPACE = '__Stub';

/** Decorates a concrete class that ASP.NET may take for a controller, which needs no attribute of its own. */
export const POSSIBLE_CONTROLLER = '<controller>';
/** The methods of minimal APIs. */
export const MAPS_ROUTE = /^Map(?:Get|Post|Put|Patch|Delete|Methods)$/;

/** What a specifier asks for, when it is not simply the namespace of a `using`. The rest of it follows a space. */
export enum Asks {
  /** The types of a namespace that is surely the repository's. */
  Types = '<types>',
  /** The namespaces that a simple name may mean within a namespace. */
  Namespaces = '<namespaces>',
  /** The extension methods of several namespaces or classes. */
  Extensions = '<extensions>',
  GlobalUsings = '<global>',
  /** Whatever .NET itself has. */
  Platform = '<platform>',
}

/** Between the name in a `using` and the namespace that it stands in. */
export const WITHIN = ' in ';

const PLATFORM =
  /^(?:System|Windows|Microsoft\.(?:AspNetCore|EntityFrameworkCore|Extensions|Win32|CSharp|VisualBasic|Net))(?:\.|$)/;

/** No repository of an organisation publishes these. */
export function isPlatformNamespace(name: string): boolean {
  return PLATFORM.test(name);
}

/** `Result` and `Result<T>` are different types, so scopes know the second as `Result$1`. */
export function withArity(name: string, arity: number): string {
  return arity ? `${name}$${arity}` : name;
}

/** The shared scope of a namespace's types. The namespace's own name would not tell it from an empty parent. */
export function typeScope(namespace: string): string {
  return `${namespace}.*`;
}

export function extensionScope(namespace: string, className: string): string {
  return `${Asks.Extensions} ${namespace} ${className}`;
}

export function qualify(namespace: string, name: string): string {
  return namespace ? `${namespace}.${name}` : name;
}

/** `A.B`, `A` and the global namespace. */
export function namespacesOutFrom(namespace: string): string[] {
  return namespace
    ? [namespace, ...namespacesOutFrom(namespace.slice(0, Math.max(0, namespace.lastIndexOf('.'))))]
    : [''];
}

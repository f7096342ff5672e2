// What each language's generator calls a service's client and server. Generated code is often absent, so it is known
// by these names. Each pattern is put to a whole dotted path, and its group `service` is the service's name.

export interface GeneratedNames {
  /** A client's type, or what makes one. */
  clients: readonly RegExp[];
  /** The same, where other libraries have such names too. */
  likelyClients?: readonly RegExp[];
  /** What a server extends, embeds or implements. */
  bases: readonly RegExp[];
  /** A function that is handed a server, and at which position. */
  registrar?: { name: RegExp; position: number };
  /** Tells a server's RPCs from its helpers, by the method's name and the names of its parameters' types. */
  isHandler(name: string, parameterTypes: readonly string[]): boolean;
  /** Whether a call with this name and so many arguments is worth following. */
  mayBeRpc(name: string, count: number): boolean;
  /** The methods of a client that give the client again. */
  passesOn?: RegExp;
}

/** By ecosystem. */
export const GENERATED_NAMES: Readonly<Record<string, GeneratedNames>> = {
  go: {
    mayBeRpc: (name, count) => count > 0 && /^[A-Z]/.test(name),
    clients: [/(?:pb|\/(?:gen)?protos?)(?:\/[\w/-]+)?\.(?:New)?(?<service>[A-Z][^\W_]*)(?<!Protobuf|JSON)Client$/],
    likelyClients: [/(?:^|(?:pb|proto|rpc|gen|api|\/v\d).*\.)(?:New)?(?<service>[A-Z][^\W_]*)Client$/],
    bases: [/(?:^|\.)(?:Unimplemented|Unsafe)(?<service>\w+)Server$/],
    registrar: { name: /(?:^|\.)Register(?<service>\w+?)(?<!Handler)Server$/, position: 1 },
    isHandler: (name, types) =>
      /^[A-Z]/.test(name) &&
      ((types.length === 2 && types[0] === 'Context') || (types.length < 3 && /\wServer$/.test(types.at(-1) ?? ''))),
  },
  java: {
    clients: [/(?:^|\.)(?<service>\w+)Grpc\.(?:new|\k<service>)(?:Blocking(?:V2)?|Future)?Stub$/],
    likelyClients: [/^(?<service>\w+)(?:Blocking|Future)Stub$/],
    bases: [/(?:^|\.)(?<service>\w+)Grpc\.(?:\k<service>ImplBase|AsyncService)$/],
    isHandler: (_, types) => types.at(-1) === 'StreamObserver',
    passesOn: /^with[A-Z]/,
    mayBeRpc: (name, count) => count > 0 && count < 3 && name !== 'equals',
  },
  dotnet: {
    // A namespace may be named after its client too, as in `System.Net.Http.HttpClient`.
    clients: [/(?:Grpc|Proto)\w*\.(?:V\d\w*\.)?(?<service>\w+)\.\k<service>Client$/],
    likelyClients: [/(?:^|\.)(?!Http\.)(?<service>\w+)\.\k<service>Client$/],
    bases: [/(?:^|\.)(?<service>\w+)\.\k<service>Base$/],
    isHandler: (_, types) => types.at(-1) === 'ServerCallContext',
    passesOn: /^WithHost$/,
    mayBeRpc: (name) => !/^(?:ToString|GetType|Equals)$/.test(name),
  },
  python: {
    mayBeRpc: (_, count) => count > 0,
    clients: [/_grpc\.(?<service>\w+)Stub$/],
    bases: [/_grpc\.(?<service>\w+)Servicer$/],
    registrar: { name: /(?:^|\.)add_(?<service>\w+)Servicer_to_server$/, position: 0 },
    isHandler: (name, types) => !name.startsWith('_') && types.length >= 2,
  },
  npm: {
    clients: [/_grpc_(?:web_)?pb(?:\.js)?\.(?<service>\w+?)(?:Promise)?Client$/],
    likelyClients: [/(?:pb|proto|grpc|gen).*\.(?<service>[A-Z]\w*)Client$/],
    bases: [],
    registrar: { name: /\.addService$/, position: 1 },
    isHandler: () => true,
    mayBeRpc: (name) => !/^(?:close|getChannel|waitForReady|make\w+Request)$/.test(name),
  },
  rust: {
    mayBeRpc: (_, count) => count === 1,
    clients: [/_client\.(?<service>\w+)Client(?:\.(?:new|connect|with_interceptor|with_origin))?$/],
    bases: [/_server\.(?<service>[A-Z]\w*)$/],
    isHandler: (_, types) => types.length === 1 && types[0] === 'Request',
    passesOn:
      /^(?:clone|to_owned|unwrap|expect|map_err|(?:with_)?context|lock|as_mut|(?:send|accept)_compressed|max_\w+_message_size)$/,
  },
};

/** How generated code spells an RPC: the service with and without its package, and the method. */
export const WIRE_NAME = /^\/((?:\w+\.)*([A-Z]\w*))\/(\w+)$/;

/** Generators end a file's name so, and so do people. */
export const MAYBE_GENERATED_FILE = /Grpc\.(?:java|cs)$/;

/** Whether it takes a look inside a file to tell if it is generated, and from what. */
export function mayBeGenerated(path: string, texts: readonly string[] = []): boolean {
  return MAYBE_GENERATED_FILE.test(path) || texts.some((text) => text[0] === '/' && WIRE_NAME.test(text));
}

/** The file names that generators give their output. */
export const GENERATED_FILE =
  /\.pb(?:\.gw)?\.go$|_pb2(?:_grpc)?\.pyi?$|_pb\.(?:d\.ts|[jt]s)$|\.(?:grpc\.)?pb\.(?:h|cc)$|_pb\.rb$|\.tonic\.rs$/;

// The names and details of edges to topics, config keys and tables. Indexing writes them, and answers read them.

/** Stands in a topic's name for a part that only running the code would tell. */
export const TOPIC_GAP = '{}';

/** Stands in a topic's name for a constant of an outside package, whose value only its publisher can tell. */
export const PACKAGE_CONSTANT = /\{([^{}\s]+):([\w$.]+)\}/g;

/** `{@acme/events:Subjects.orderPlaced}` */
export function packageConstantName(specifier: string, path: string): string {
  return `{${specifier}:${path}}`;
}

/**
 * An AMQP `route` is `exchange/routing.key`, and an `exchange` is the declaration `name/type`. Publishing to the default
 * exchange is publishing to a `queue`.
 */
const CHANNELS = ['nats', 'kafka', 'amqp-queue', 'amqp-route', 'amqp-exchange'] as const;
export type Channel = (typeof CHANNELS)[number];

/** Publishers provide a topic, and subscribers consume it. */
export interface TopicDetail {
  /** The publisher waits for a reply, so it depends on the subscriber too. */
  request?: true;
  /** The queue that is bound to a route. */
  queue?: string;
  /** A framework picks the subscriber's broker at run time. */
  isOnAnyBroker?: true;
  handler?: string;
}

/** The channel is in the key's name, so that topics on different brokers are different nodes. */
export function topicKeyName(channel: Channel, name: string): string {
  return `${channel}:${name}`;
}

export function topicOfKeyName(keyName: string): { channel: Channel; name: string } {
  const colon = keyName.indexOf(':');
  return { channel: keyName.slice(0, colon) as Channel, name: keyName.slice(colon + 1) };
}

/** Files that set a key provide it, and code that reads it consumes it. It never holds a value. */
export interface ConfigDetail {
  /** In a Compose or Kubernetes file: the service, image, workload or map for which the key is set. */
  names?: string[];
  /** Where the service is built from, relative to the file. */
  folder?: string;
  /** A field of a settings class reads it. Its line is the class's, since facts lack those of fields. */
  isField?: true;
}

/** The first three provide a table, and the others consume it. `alter` includes dropping. */
export type TableAction = 'create' | 'model' | 'alter' | 'read' | 'write';

export interface TableDetail {
  action: TableAction;
  /** The model's name, in lower case. Where a use or a migration names only this, the model tells the table. */
  model?: string;
}

const DEFAULT_SCHEMAS = new Set(['public', 'dbo', 'main']);
const PLAIN_NAME = /^[\p{L}_][\p{L}\d_$-]*$/u;

/** In lower case, with its schema unless that is a default or unknown. Gives nothing for a name that is not all known. */
export function tableName(name: string, schema = ''): string | undefined {
  if (!PLAIN_NAME.test(name)) return undefined;
  const isQualified = PLAIN_NAME.test(schema) && !DEFAULT_SCHEMAS.has(schema.toLowerCase());
  return (isQualified ? `${schema}.${name}` : name).toLowerCase();
}

export interface NatsOptions {
  /** `nats://host:port`, or `tls://host:port` to insist on TLS. Commas separate the servers of a cluster. */
  url: string;
  user?: string;
  password?: string;
  token?: string;
  /** A `.creds` file, with a JWT and its seed. */
  credentialsFile?: string;
  /** Any file here makes TLS a must. */
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
  /** Keeps apart the deployments that share a server. It starts every subject, and in capitals every stream's name. */
  namespace?: string;
  /** Copies of each stream, in a cluster. */
  replicas?: number;
  limits?: Partial<Limits>;
}

export type Limits = typeof DEFAULT_LIMITS;

/** Times are in milliseconds. `queueLength` and `redelivery` count only when the queues are first created. */
export const DEFAULT_LIMITS = {
  queueLength: 100_000,
  attempts: 5,
  /** A job goes to another worker after this long without a heartbeat. Six heartbeats fit in it. */
  redelivery: 12_000,
  /** The pause before the second attempt. It doubles up to `longestBackOff`. */
  backOff: 1_000,
  longestBackOff: 15_000,
  /** How often to look for what nobody announces: a job that is due again, a dead server, NATS coming back. */
  poll: 500,
  /** A process that is connected but answers nothing for this long counts as gone. */
  silence: 30_000,
  /** How long a parse request waits while no parser runs or NATS is down. */
  parserWait: 30_000,
  /** How long closing waits for work under way before it hands that back. */
  shutdown: 20_000,
};

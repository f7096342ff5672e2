import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Repository } from '../../contracts/repository.ts';
import type { ParseCache, Store } from '../../contracts/store.ts';
import { pack, unpack } from '../storage/packing.ts';
import { recordsIn } from '../storage/records.ts';
import { generationsIn, holdersIn } from './across.ts';
import { sweepBuilds } from './builds.ts';
import { codeOf, Connection, type ConnectionOptions } from './connection.ts';
import { runCypher } from './cypher.ts';
import { derivedCacheOf, FORGET_DERIVED } from './derived.ts';
import { digest } from './keys.ts';
import { Lease } from './lease.ts';
import { LookUps } from './look-ups.ts';
import { Neo4jParseCache } from './parse-cache.ts';
import { escaped } from './properties.ts';
import { recordTable } from './records.ts';
import { ensureSchema } from './schema.ts';
import { Snapshots } from './snapshots.ts';
import { Neo4jWriter } from './writer.ts';

export interface Neo4jOptions extends ConnectionOptions {
  /** Stores with different namespaces share a database and see nothing of each other. */
  namespace?: string;
  /** Lets `cypher` run although it would reach the graphs of other namespaces. */
  cypherAcrossNamespaces?: boolean;
}

const PING_TIMEOUT_MS = 5000;
/** A large graph takes longer to delete than a caller can wait. It is already hidden, and the sweep goes on. */
const SWEEP_PATIENCE_MS = 15_000;

const FORGET = `
  MATCH (head:Head {key: $repo}) SET head = {key: $repo}
  WITH head MATCH (repo:Repo {key: $repo}) DETACH DELETE repo`;

/** Connects on first use, so it opens while the server is down. `ping` tells whether the store can work. */
export async function openNeo4jStore(options: Neo4jOptions): Promise<Store> {
  const connection = new Connection(options, ensureSchema);
  const lookUps = new LookUps(connection);
  const snapshots = new Snapshots(connection, lookUps);
  const namespace = digest(options.namespace ?? '');
  const keyOf = (text: string): string => namespace + digest(text);
  const abandoned = `abandoned in ${namespace}`;
  let sweeping = Promise.resolve();

  async function inTurn<Result>(id: string, work: (lease: Lease) => Promise<Result>): Promise<Result> {
    const lease = await Lease.acquire(connection, keyOf(id), abandoned);
    try {
      return await work(lease);
    } finally {
      await lease.release();
      // What a failed sweep leaves is hidden, and the sweep after any later write takes it.
      sweeping = sweeping.then(() => sweepBuilds(connection, abandoned)).catch(() => {});
    }
  }

  async function repositories(): Promise<Repository[]> {
    const packed = (await lookUps.find('repositories', namespace)) ?? [];
    return packed.map((json) => unpack<Repository>(json));
  }

  function parseCache(identity: string): ParseCache {
    return new Neo4jParseCache(connection, keyOf(identity));
  }

  return {
    repositories,
    async saveRepository(repository) {
      const { id, name } = repository;
      const properties = { id: escaped(id), name: escaped(name), nameKey: keyOf(name), repository: pack(repository) };
      await connection
        .run('MERGE (n:Repo {key: $key}) SET n += $properties', { key: keyOf(id), properties })
        .catch((error: unknown) => {
          if (!codeOf(error).endsWith('ConstraintValidationFailed')) throw error;
          throw new CodeatlasError('invalid_input', `Another repository is already named ${pack(name)}.`);
        });
    },
    async removeRepository(id) {
      const before = await repositories();
      await inTurn(id, (lease) => lease.fenced((run) => run(FORGET)));
      await connection.run(FORGET_DERIVED, { repo: keyOf(id) });
      const identity = before.find((repository) => repository.id === id)?.identity;
      const isShared = before.some((other) => other.id !== id && other.identity === identity);
      if (identity !== undefined && !isShared) await parseCache(identity).prune(new Set());
      await Promise.race([sweeping, sleep(SWEEP_PATIENCE_MS, undefined, { ref: false })]);
    },
    generations: () => generationsIn(connection, namespace),
    repositoriesWith: (wanted) => holdersIn(connection, namespace, wanted),
    derived: (id) => derivedCacheOf(connection, keyOf(id)),
    read: (id, work) => snapshots.read(keyOf(id), work),
    write: (id, work) =>
      inTurn(id, async (lease) => {
        const writer = new Neo4jWriter(lease);
        try {
          return await work(writer);
        } finally {
          await writer.end();
        }
      }),
    parseCache,
    records: recordsIn(recordTable(connection, lookUps, namespace)),
    cypher(query, limits) {
      const target = { driver: connection.driver, database: options.database };
      return runCypher({ ...target, namespace: options.cypherAcrossNamespaces ? undefined : namespace }, query, limits);
    },
    async ping() {
      await connection.run('RETURN 1', {}, PING_TIMEOUT_MS);
    },
    close: () => connection.close(),
  };
}

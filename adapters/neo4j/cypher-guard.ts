import type { Socket } from 'node:net';
import type { Transaction } from 'neo4j-driver';
import { CodeatlasError } from '../../contracts/errors.ts';

/** More than the source of any file. */
const LARGEST_ROW_MEGABYTES = 8;
/** The server looks for late transactions every 2 seconds. */
const GRACE_SECONDS = 3;

/** The driver has no limit on a message and shows no socket, so this is its private shape. A test passes the limit. */
interface Connected {
  _connectionHolder: { getConnection(): Promise<Connection> };
}

interface Connection {
  /** Under a routing URL. */
  _delegate?: Connection;
  _ch: { _conn: Socket };
}

export interface Guard {
  /** Call it for each row that has arrived whole. */
  passRow(): void;
  /** Why the connection was closed, if this guard closed it. */
  refusal?: CodeatlasError;
  release(): void;
}

/**
 * Closes the connection on a row that is too large, or a query that is late. The driver decodes a row in one go and in
 * quadratic time, and the server's time limit stops neither planning nor the making of one value.
 */
export async function guardOver(transaction: Transaction, seconds: number): Promise<Guard> {
  const connection = await (transaction as unknown as Connected)._connectionHolder.getConnection();
  const socket = (connection._delegate ?? connection)._ch._conn;
  const stop = (refusal: CodeatlasError): void => void socket.destroy((guard.refusal ??= refusal));
  const timer = setTimeout(() => stop(tooLate(seconds)), (seconds + GRACE_SECONDS) * 1000);
  let bytes = 0;
  const count = ({ length }: Buffer): void => {
    if ((bytes += length) > LARGEST_ROW_MEGABYTES * 2 ** 20)
      stop(new CodeatlasError('limit_exceeded', `A row is larger than ${LARGEST_ROW_MEGABYTES} MB.`));
  };
  socket.on('data', count);
  const guard: Guard = {
    passRow: () => void (bytes = 0),
    release() {
      clearTimeout(timer);
      socket.off('data', count);
    },
  };
  return guard;
}

export function tooLate(seconds: number): CodeatlasError {
  return new CodeatlasError('limit_exceeded', `The query was stopped after ${seconds} s.`);
}

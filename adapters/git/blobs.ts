import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { type GitCall, GitFailure, startGit } from './process.ts';

const READ_SECONDS = 60;

/** Reads blobs through one `git cat-file --batch`, one at a time. */
export class BlobReader {
  private readonly stopping = new AbortController();
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<void>;
  private readonly output: AsyncIterator<Buffer>;

  constructor(call: GitCall) {
    const signal = AbortSignal.any([call.signal, this.stopping.signal]);
    ({ child: this.child, ended: this.ended } = startGit({ ...call, signal }, ['cat-file', '--batch']));
    // A read meets the failure.
    this.ended.catch(() => {});
    this.output = this.child.stdout[Symbol.asyncIterator]();
  }

  async read({ id, size }: { id: string; size: number }): Promise<Buffer> {
    const timer = setTimeout(
      () => this.stopping.abort(new Error(`git cat-file took more than ${READ_SECONDS} s`)),
      READ_SECONDS * 1000,
    );
    try {
      this.child.stdin.write(`${id}\n`);
      const header = `${id} blob ${size}\n`;
      const chunks: Buffer[] = [];
      for (let length = 0; length <= header.length + size;) {
        const { done, value } = await this.output.next();
        if (done) await this.ended;
        const isBlob = !done && (length > 0 || header.startsWith(value.toString('latin1', 0, header.length)));
        if (!isBlob) throw new GitFailure(`the mirror has lost ${id}`);
        chunks.push(value);
        length += value.length;
      }
      return Buffer.concat(chunks).subarray(header.length, -1);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.stopping.abort();
    this.child.stdout.destroy();
  }
}

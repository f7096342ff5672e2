import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { deflateRawSync } from 'node:zlib';

export const CRITICAL = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';
export const MEDIUM = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:L';

/** An OSV record with one range. `at` is the version that the test server calls affected. */
export function advisory(id, ecosystem, name, events, { vector, at, part, ...more } = {}) {
  const ranges = [{ type: ecosystem === 'PyPI' ? 'ECOSYSTEM' : 'SEMVER', events }];
  return {
    id,
    modified: new Date().toISOString(),
    summary: `A flaw in ${name}`,
    severity: vector && [{ type: `CVSS_V${vector[5]}`, score: vector }],
    affected: [{ package: { ecosystem, name }, ranges, versions: at && [at], ...part }],
    ...more,
  };
}

export const before = (fixed) => [{ introduced: '0' }, { fixed }];

/**
 * Follows OSV's published API: at most 1,000 queries a batch, ids alone, a page token for each query, and no key for an
 * empty list. `intercept` may answer in its place with a status, headers and a body.
 */
export async function startOsv(records, { pageSize = 1000 } = {}) {
  const osv = { requests: [], intercept: () => undefined };
  function answer(url, body) {
    if (url !== '/v1/querybatch') {
      const record = records.find(({ id }) => url === `/v1/vulns/${id}`);
      return record ? [200, {}, record] : [404, {}, { code: 5, message: 'Bug not found.' }];
    }
    if (body.queries.length > 1000) return [400, {}, { code: 3, message: 'Too many queries.' }];
    const results = body.queries.map(({ package: { ecosystem, name }, version, page_token }) => {
      const all = records.filter(({ affected: [part] }) => {
        return part.package.ecosystem === ecosystem && part.package.name === name && part.versions?.includes(version);
      });
      const start = Number(page_token ?? 0);
      const vulns = all.slice(start, start + pageSize).map(({ id, modified }) => ({ id, modified }));
      return {
        ...(vulns.length > 0 && { vulns }),
        ...(start + pageSize < all.length && { next_page_token: `${start + pageSize}` }),
      };
    });
    return [200, {}, { results }];
  }
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    osv.requests.push({ url: request.url, body });
    const [status, headers, reply = {}] = (await osv.intercept(request.url, body)) ?? answer(request.url, body);
    response.writeHead(status, headers).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => (server.closeAllConnections(), server.close());
  return Object.assign(osv, { url: `http://127.0.0.1:${server.address().port}`, close });
}

/** A zip file of these records, as OSV publishes them. Checksums are left at zero. */
export function zipOf(records) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const record of records) {
    const [name, text] = [Buffer.from(`${record.id}.json`), Buffer.from(JSON.stringify(record))];
    const data = deflateRawSync(text);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(8, 4);
    shared.writeUInt32LE(data.length, 14);
    shared.writeUInt32LE(text.length, 18);
    shared.writeUInt16LE(name.length, 22);
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(offset, 10);
    directory.push(Buffer.from('PK\x01\x02\0\0'), shared, tail, name);
    bodies.push(Buffer.concat([Buffer.from('PK\x03\x04'), shared, name, data]));
    offset += bodies.at(-1).length;
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(records.length, 8);
  end.writeUInt16LE(records.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...bodies, ...directory, end]);
}

import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { EDGE_TYPES, type GraphEdge, keyId, keyOfId, packageId, type UnresolvedSite } from '../../contracts/graph.ts';
import type { ParsedFile } from '../../contracts/parsing.ts';
import { token, tokenPrefix } from '../../contracts/search.ts';
import type { FileContent, FileLinks, GraphReader, Store } from '../../contracts/store.ts';
import { call, file, generation, links, paths, put } from './sample-graph.ts';

/** What every `Store` must do. `open` gives an empty store. */
export function storeContract(open: () => Promise<Store>, { cachesFactsAlone = false } = {}) {
  let store: Store;
  beforeEach(async () => void (store = await open()));
  afterEach(() => store.close());
  const read = <Result>(work: (graph: GraphReader) => Promise<Result>) => store.read('repo', work);
  const notIndexed = { code: 'not_indexed' };

  describe('repositories', () => {
    const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };

    test('are replaced by id, and their names are unique', async () => {
      await store.saveRepository(repository);
      await store.saveRepository({ ...repository, root: '/moved' });
      await expect(store.saveRepository({ ...repository, id: 'other' })).rejects.toMatchObject({
        code: 'invalid_input',
      });
      expect(await store.repositories()).toEqual([{ ...repository, root: '/moved' }]);
    });

    test('keep every field', async () => {
      const remote = {
        ...repository,
        name: 'é\0\ud800',
        root: '',
        isRemote: true as const,
        addedLater: { branch: 'main' },
      };
      await store.saveRepository(remote);
      expect(await store.repositories()).toEqual([remote]);
    });

    test('are found by what they name and what their edges end in', async () => {
      const topic = keyId('Topic', 'orders::100%');
      const consumes: GraphEdge = { ...call('a.py', topic), type: 'CONSUMES', detail: '{}' };
      for (const id of ['repo', 'empty', 'unindexed']) await store.saveRepository({ ...repository, id, name: id });
      await put(store, 3, [file('a.py', ['pay'])], [links('a.py', { edges: [consumes] })]);
      await store.write('empty', (writer) => writer.commit(generation(1)));

      expect(Object.fromEntries(await store.generations())).toEqual({ repo: generation(3), empty: generation(1) });
      expect(await store.repositoriesWith({ names: ['other', 'pay'] })).toEqual(['repo']);
      expect(await store.repositoriesWith({ targets: [topic] })).toEqual(['repo']);
      expect(await store.repositoriesWith({ names: ['other'], targets: [packageId('npm:pay')] })).toEqual([]);
      expect(await read((graph) => graph.edgesTo([topic], ['CONSUMES']))).toEqual([consumes]);
      expect(await read((graph) => graph.edgesOfType('CONSUMES', 'Topic'))).toEqual([consumes]);
      expect(await read((graph) => graph.edgesOfType('CONSUMES', 'Table'))).toEqual([]);
      expect(await read((graph) => graph.edgesOfType('PROVIDES', 'Topic'))).toEqual([]);
      expect(keyOfId(topic)).toEqual({ type: 'Topic', name: 'orders::100%' });
    });

    test('keep marks, and find the nodes that have them', async () => {
      const marked = file('a.py', ['old', 'new']);
      marked.content.nodes[1].marks = { deprecated: 'Use new.' };
      await put(store, 1, [marked, file('b.py', ['other'])]);
      expect(await read((graph) => graph.markedNodes())).toEqual([marked.content.nodes[1]]);
      await put(store, 2, [file('a.py', ['old'])]);
      expect(await read((graph) => graph.markedNodes())).toEqual([]);
    });

    test('keep what was derived from them until they are removed', async () => {
      await store.saveRepository(repository);
      for (const text of ['first', 'é second']) await store.derived('repo').put('history/1', text);
      expect(await store.derived('repo').get('history/1')).toBe('é second');
      expect(await store.derived('rep').get('history/1')).toBeUndefined();
      await store.removeRepository('repo');
      expect(await store.derived('repo').get('history/1')).toBeUndefined();
    });

    test('see nothing of each other', async () => {
      const unresolved: UnresolvedSite[] = [{ kind: 'import', name: 'lost', from: 'a.py', lines: [1] }];
      await put(
        store,
        1,
        [file('a.py', ['pay'])],
        [links('a.py', { edges: [call('a.py', 'b.py')], unresolved, dependencies: [7] })],
      );
      for (const id of ['rep', 'repo2']) {
        await store.write(id, (writer) => writer.commit(generation(1)));
        const found = await store.read(id, (graph) =>
          Promise.all([
            graph.files(),
            graph.filesContaining('pay', { ignoreCase: false }),
            graph.nodesInFiles(['a.py']),
            graph.nodesByName(['pay']),
            graph.names(),
            graph.edgesTo(['b.py'], EDGE_TYPES),
            graph.edgesOfType('CALLS'),
            graph.unresolvedImports(),
            graph.dependents([7]),
            graph.searchPostings(['tpay']),
          ]),
        );
        expect(found.flat()).toEqual([]);
      }
    });

    test('are removed with their own graph alone', async () => {
      await store.saveRepository(repository);
      await put(store, 1, [file('a.py')]);
      await store.write('other', (writer) => writer.commit(generation(4)));
      expect(await store.read('other', (graph) => graph.files())).toEqual([]);
      await store.removeRepository('repo');
      expect(await store.repositories()).toEqual([]);
      await expect(paths(store)).rejects.toMatchObject(notIndexed);
      expect(await store.read('other', async (graph) => graph.generation)).toEqual(generation(4));
    });
  });

  describe('generations', () => {
    test.each([
      ['a first build', false, false],
      ['an update', true, false],
      ['a build afresh', true, true],
    ])('%s shows nothing before its commit, and keeps nothing without one', async (_, hasBase, afresh) => {
      if (hasBase) await put(store, 1, [file('old.py')]);
      const seen = () => paths(store).catch((error) => error.code);
      const before = hasBase ? ['old.py'] : 'not_indexed';
      for (const ending of ['return', 'throw', 'commit']) {
        const writing = store.write('repo', async (writer) => {
          if (afresh) await writer.startAfresh();
          await writer.putFiles([file(`${ending}.py`)]);
          expect(await seen()).toEqual(before);
          if (ending === 'throw') throw new Error('given up');
          if (ending === 'commit') await writer.commit(generation(2));
        });
        await (ending === 'throw' ? expect(writing).rejects.toThrow('given up') : writing);
      }
      expect(await seen()).toEqual(hasBase && !afresh ? ['commit.py', 'old.py'] : ['commit.py']);
    });

    test.each([false, true])(
      'a read sees one generation whatever is written meanwhile (afresh: %s)',
      async (afresh) => {
        await put(store, 1, [file('a.py', [], 'one')]);
        let written: Promise<void> | undefined;
        const seen = await read(async (graph) => {
          await (written ??= store.write('repo', async (writer) => {
            if (afresh) await writer.startAfresh();
            await writer.putFiles([file('a.py', [], 'two')]);
            await writer.commit(generation(2));
          }));
          expect((await read((later) => later.sources(['a.py']))).get('a.py')).toBe('two');
          return [graph.generation.number, (await graph.sources(['a.py'])).get('a.py')];
        });
        expect(['1,one', '2,two']).toContain(seen.join());
      },
    );

    test('writers take turns', async () => {
      await put(store, 0, []);
      const raise = () =>
        store.write('repo', async (writer) => {
          const { number } = await read(async (graph) => graph.generation);
          await new Promise((resolve) => setTimeout(resolve, 5));
          await writer.commit(generation(number + 1));
        });
      await Promise.all([raise(), raise(), raise(), raise()]);
      expect(await read(async (graph) => graph.generation.number)).toBe(4);
    });

    test('a commit under the same number is seen', async () => {
      await put(store, 1, [file('a.py', ['f'])]);
      await read((graph) => graph.files());
      await store.write('repo', async (writer) => {
        await writer.restamp([{ path: 'a.py', stamp: 'later' }]);
        await writer.commit({ ...generation(1), revision: 'abc' });
      });
      await read(async (graph) => {
        expect(graph.generation.revision).toBe('abc');
        expect(await graph.files()).toEqual([{ ...file('a.py', ['f']).record, stamp: 'later' }]);
        expect(await graph.nodesByName(['f'])).toHaveLength(1);
      });
    });
  });

  describe('content', () => {
    test.each(['plain', 'nul\0inside', `"q' OR * \\ %`, 'é日本😀', 'lone\ud800'])('keeps %j exactly', async (odd) => {
      const path = `src/${odd.replace('\0', '')}.py`;
      const content = file(path, [odd], `\ufeffa\0${odd.replace('\ud800', '')}`);
      const symbol = content.content.nodes[1]!;
      Object.assign(symbol, { signature: odd, doc: odd, exported: false, role: 'test' });
      Object.assign(content.record, { status: 'partial', reason: odd, manifest: odd });
      const edge: GraphEdge = {
        ...call(symbol.id, packageId(odd)),
        type: 'IMPORTS',
        evidence: 'inferred',
        detail: odd,
      };
      const site: UnresolvedSite = { kind: 'import', name: odd, from: symbol.id, lines: [2, 9] };
      await put(store, 1, [content], [links(path, { edges: [edge], unresolved: [site] })]);
      await read(async (graph) => {
        expect(await graph.incompleteFiles()).toStrictEqual([content.record]);
        expect(await graph.files([path, 'missing'])).toStrictEqual([content.record]);
        expect(await graph.files([`${path}\0`])).toEqual([]);
        expect(await graph.sources([path, 'missing'])).toEqual(new Map([[path, content.content.text]]));
        expect(await graph.nodesById([symbol.id, symbol.id, `${symbol.id}\0`])).toStrictEqual([symbol]);
        expect(await graph.nodesByName([odd, 'nul', odd.toUpperCase()])).toStrictEqual([symbol]);
        expect(await graph.edgesTo([edge.to], ['IMPORTS'])).toStrictEqual([edge]);
        expect(await graph.edgesFrom([edge.from], ['CALLS'])).toEqual([]);
        expect(await graph.unresolvedByName([odd])).toStrictEqual([site]);
        expect(await graph.unresolvedImports()).toStrictEqual([site]);
        expect(await graph.searchDetails([path, 'missing'])).toEqual(
          new Map([[path, { nodes: content.content.nodes, entries: content.content.search.entries }]]),
        );
      });
    });

    test('keeps names and paths that are too long for an index', async () => {
      const long = '語'.repeat(12_000);
      const content = file(`${long}/${long}.py`, [`${long}1`, `${long}2`, '\ufffdd800']);
      const [, first, second, third] = content.content.nodes;
      const edge = call(first!.id, second!.id);
      await put(store, 1, [content], [links(content.record.path, { edges: [edge] })]);
      await read(async (graph) => {
        expect(await graph.nodesByName([second!.name, third!.name])).toEqual([second, third]);
        expect(await graph.names()).toContain(first!.name);
        expect(await graph.edgesTo([second!.id], ['CALLS'])).toEqual([edge]);
        expect(await graph.searchPostings([`t${long}`])).toEqual([]);
      });
    });

    test('a skipped file has a record alone, and an empty file has a source', async () => {
      const record = { ...file('big.bin').record, status: 'skipped', reason: 'binary' } as const;
      await put(store, 1, [{ record }, file('empty.py')]);
      await read(async (graph) => {
        expect(await graph.incompleteFiles()).toEqual([record]);
        expect(await graph.nodesInFiles(['big.bin'])).toEqual([]);
        expect(await graph.sources(['big.bin', 'empty.py'])).toEqual(new Map([['empty.py', '']]));
      });
    });

    test.each([
      ['Needle', false, ['a']],
      ['NEEDLE', true, ['a', 'b']],
      ['é', true, ['a']],
      ['0%', true, ['b']],
      ['n_edle', true, []],
      ['\0needle', false, ['b']],
      ['', false, ['a', 'b', 'c']],
    ])('finds the files containing %j (ignoreCase: %s)', async (text, ignoreCase, expected) => {
      await put(store, 1, [file('a', [], 'é Needle 100'), file('b', [], 'É\0needle 100%'), file('c')]);
      expect((await read((graph) => graph.filesContaining(text, { ignoreCase }))).sort()).toEqual(expected);
      const among = new Set([...expected.slice(1), 'gone.py']);
      expect((await read((graph) => graph.filesContaining(text, { ignoreCase, among }))).sort()).toEqual(
        expected.slice(1),
      );
    });

    test('finds the files containing a text in a large repository too', async () => {
      await put(store, 1, [
        file('a', [], 'é Needle (😀'),
        file('b', [], 'É\nneedle (😀'),
        file('c', [], '.'.repeat(9 << 20)),
      ]);
      const found = (text: string, ignoreCase: boolean) =>
        read(async (graph) => (await graph.filesContaining(text, { ignoreCase })).sort());
      expect(await found('Needle', false)).toEqual(['a']);
      expect(await found('NEEDLE (😀', true)).toEqual(['a', 'b']);
      expect(await found('é', true)).toEqual(['a']);
    });

    test('postings are found by prefix, paths included', async () => {
      await put(store, 1, [file('shop/cart.py', ['pay', 'payment', 'жук']), file('b.py', ['pay'])]);
      const found = async (...prefixes: string[]) =>
        (await read((graph) => graph.searchPostings(prefixes)))
          .map((posting) => `${posting.token} ${posting.files.map(({ path }) => path).sort()}`)
          .sort();
      const pay = `${token('text', 'pay', 1)} b.py,shop/cart.py`;
      expect(await found(tokenPrefix('text', 'pay', false))).toEqual([pay]);
      expect(await found('tpay', 'tpa')).toEqual([pay, `${token('text', 'payment', 1)} shop/cart.py`]);
      expect(await found('tжу', 'fcart', 'dshop')).toHaveLength(3);
      expect(await found('t*', '"', 'tpay OR tb', 'tpay\0')).toEqual([]);
    });

    test('thousands of keys and ids fit in one call', async () => {
      const keys = Array.from({ length: 40_000 }, (_, index) => 0xffffffff - index);
      await put(store, 1, [file('a.py')], [links('a.py', { dependencies: [keys.at(-1)!] })]);
      expect(await read((graph) => graph.dependents(keys))).toEqual(['a.py']);
      expect(await read((graph) => graph.files([...keys.map(String), 'a.py']))).toHaveLength(1);
    });

    test('after any sequence of updates, every answer equals that of a plain model', async () => {
      const allPaths = ['a.py', 'b.py', 'c/a.py'];
      const allNames = ['f', 'g', 'h'];
      const allIds = allPaths.flatMap((path) => [path, ...allNames.map((name) => `${path}::${name}`)]);
      const step = fc.record({
        action: fc.constantFrom('put', 'link', 'link', 'remove'),
        path: fc.constantFrom(...allPaths),
        names: fc.subarray(allNames),
        targets: fc.subarray(allIds),
        dependencies: fc.subarray([0, 1, 0xffffffff]),
      });
      const same = (actual: unknown[], expected: unknown[]) => {
        expect(actual).toHaveLength(expected.length);
        expect(actual).toEqual(expect.arrayContaining(expected));
      };
      const property = fc.asyncProperty(fc.array(fc.array(step), { minLength: 3, maxLength: 6 }), async (updates) => {
        const model = new Map<string, Required<FileContent> & FileLinks>();
        for (const [number, steps] of updates.entries()) {
          await store.write('repo', async (writer) => {
            if (number === 0) await writer.startAfresh();
            for (const { action, path, names, targets, dependencies } of steps) {
              if (action === 'remove') {
                model.delete(path);
                await writer.removeFiles([path]);
              } else if (action === 'put' || !model.has(path)) {
                model.set(path, { ...file(path, names), ...links(path, {}) });
                await writer.putFiles([file(path, names)]);
              } else {
                const unresolved = names.map((name): UnresolvedSite => ({
                  kind: 'call',
                  name,
                  from: path,
                  lines: [1],
                }));
                const fileLinks = links(path, { edges: targets.map((to) => call(path, to)), unresolved, dependencies });
                Object.assign(model.get(path)!, fileLinks);
                await writer.putLinks([fileLinks]);
              }
            }
            await writer.commit(generation(number));
          });
          const files = [...model.values()];
          const nodes = files.flatMap(({ content }) => content.nodes);
          const edges = files.flatMap((known) => known.edges);
          const sites = files.flatMap((known) => known.unresolved);
          await read(async (graph) => {
            same(await graph.nodesInFiles(allPaths), nodes);
            same(await graph.nodesById(allIds), nodes);
            same(await graph.nodesByName([...allNames, 'a.py', 'b.py']), nodes);
            same(await graph.names(), [...new Set(nodes.map((node) => node.name))]);
            same(await graph.edgesOfType('CALLS'), edges);
            same(await graph.edgesFrom(allIds, EDGE_TYPES), edges);
            same(await graph.edgesTo(allIds, EDGE_TYPES), edges);
            same(await graph.unresolvedInFiles(allPaths), sites);
            same(await graph.unresolvedByName(allNames), sites);
            const dependents = files.filter((known) => known.dependencies.includes(0)).map((known) => known.path);
            expect(await graph.dependents([0])).toEqual(expect.arrayContaining(dependents));
            const functions = nodes.filter((node) => node.type === 'Function');
            same(
              (await graph.searchPostings(['t'])).flatMap((posting) =>
                posting.files.map(({ path }) => path + posting.token),
              ),
              functions.map((node) => node.path + token('text', node.name, 1)),
            );
            expect(await graph.searchTotals()).toEqual({ files: files.length, length: functions.length });
            const counts = await graph.counts();
            expect([counts.nodes.File ?? 0, counts.edges.CALLS ?? 0, counts.unresolvedCalls]).toEqual([
              files.length,
              edges.length,
              sites.length,
            ]);
          });
        }
      });
      await fc.assert(property, { seed: 1, numRuns: 25 });
    });
  });

  test('answers a ping', () => expect(store.ping()).resolves.toBeUndefined());

  describe('records', () => {
    test('are added, replaced and deleted, each within its kind', async () => {
      const id = `"\0\ud800${'x'.repeat(10_000)}`;
      const value = { text: 'a\0\ud800', numbers: [1, 0.1, 2 ** 53], none: null };
      expect(await store.records.update('note', id, () => value)).toEqual(value);
      await store.records.update('note', 'zero', () => 0);
      await store.records.update('notes', id, () => 'of another kind');
      expect(await store.records.get('note', id)).toEqual(value);
      expect(await store.records.list('note')).toHaveLength(2);
      expect(await store.records.update('note', 'zero', (current: number) => current + 1)).toBe(1);
      await store.records.update('note', id, () => undefined);
      await store.records.update('note', 'never there', () => undefined);
      expect(await store.records.get('note', id)).toBeUndefined();
      expect(await store.records.list('note')).toEqual([1]);
    });

    test('are read by several ids, or by the start of their ids', async () => {
      for (const id of ['a/1', 'a/😀', 'a0', 'b"/1']) await store.records.update('note', id, () => id);
      expect([...(await store.records.getMany('note', ['a0', 'none', 'a/1'])).keys()]).toEqual(['a0', 'a/1']);
      expect((await store.records.list('note', 'a/')).sort()).toEqual(['a/1', 'a/😀']);
      expect(await store.records.list('note', 'b"')).toEqual(['b"/1']);
    });

    test('stay as they were when a change fails', async () => {
      await store.records.update('note', 'a', () => 1);
      await expect(store.records.update('note', 'a', () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
      expect(await store.records.get('note', 'a')).toBe(1);
    });

    test('lose no update to another at the same time', async () => {
      // Every fifth update deletes, so creating and deleting race too.
      const count = (current = 0) => (current === 4 ? undefined : current + 1);
      await Promise.all(Array.from({ length: 13 }, () => store.records.update('counter', 'a', count)));
      expect(await store.records.get('counter', 'a')).toBe(3);
    });

    test('are replaced together, or not at all', async () => {
      const odd = '"\0\ud800';
      await store.records.update('note', 'a', () => 1);
      const fresh = { kind: 'other', id: odd, before: undefined, after: odd };
      expect(await store.records.replaceAll([fresh, { kind: 'note', id: 'a', before: 0, after: 2 }])).toBe(false);
      expect(await store.records.snapshot([])).toEqual([{ kind: 'note', id: 'a', format: 1, value: '1' }]);
      expect(await store.records.replaceAll([fresh, { kind: 'note', id: 'a', before: 1, after: 2 }])).toBe(true);
      expect(await store.records.get('note', 'a')).toBe(2);
      expect(await store.records.size(['note'])).toBe(JSON.stringify(odd).length);
      expect(await store.records.ids('other')).toEqual([odd]);
      expect(await store.records.getRaw('note', ['b', 'a'])).toEqual([
        { kind: 'note', id: 'a', format: 1, value: '2' },
      ]);
      expect(await store.records.snapshot(['note'])).toEqual([
        { kind: 'other', id: odd, format: 1, value: JSON.stringify(odd) },
      ]);
    });

    test('are read as they were at one moment, while others write', async () => {
      const many = Array.from({ length: 1001 }, (_, id) => ({
        kind: 'note',
        id: `${id}`,
        before: undefined,
        after: 0,
      }));
      await store.records.replaceAll(many);
      expect(await store.records.ids('note')).toHaveLength(1001);
      const pair = (count: number) =>
        ['left', 'right'].map((kind) => ({ kind, id: 'a', before: count || undefined, after: count + 1 }));
      let isReading = true;
      const writing = (async () => {
        for (let count = 0; isReading; count++) await store.records.replaceAll(pair(count));
      })();
      const snapshots = [];
      for (let round = 0; round < 3; round++) snapshots.push(await store.records.snapshot([]));
      isReading = false;
      await writing;
      for (const records of snapshots) {
        const values = (wanted: string) => records.filter(({ kind }) => kind === wanted).map(({ value }) => value);
        expect(values('note')).toHaveLength(1001);
        expect(values('left')).toEqual(values('right'));
      }
    });

    test('outlive the graph of the same name', async () => {
      await store.records.update('repo', 'repo', () => 'kept');
      await put(store, 1, [file('a.py')]);
      await store.removeRepository('repo');
      expect(await store.records.list('repo')).toEqual(['kept']);
    });
  });

  describe('parse cache', () => {
    const parsed = (text: string, facts?: Uint8Array): ParsedFile => ({
      text,
      lineCount: 1,
      symbols: [{ name: text, qualifiedName: text, type: 'Function', start: 1, end: 1 }],
      search: file('a', ['word']).content.search,
      ...(facts && { facts }),
    });

    test('gives back what was put, to the same identity alone', async () => {
      const entries = new Map([
        ['code', parsed('a\0\ud800', Uint8Array.of(9, 0, 1).subarray(1))],
        ['no facts', parsed('')],
        ['empty facts', parsed('', new Uint8Array())],
      ]);
      await store.parseCache('one').put(entries);
      const keys = [...entries.keys(), 'missing'];
      expect(await store.parseCache('one').get(keys)).toEqual(cachesFactsAlone ? new Map() : entries);
      expect([...(await store.parseCache('one').getFacts(['code'])).get('code')!]).toEqual([0, 1]);
      expect((await store.parseCache('two').getFacts(keys)).size).toBe(0);
      expect([...(await store.parseCache('one').getFacts(keys)).keys()].sort()).toEqual(['code', 'empty facts']);
      expect((await store.parseCache('two').get(keys)).size).toBe(0);
    });

    test('prunes the oldest of the entries that are not kept, once they outnumber the rest', async () => {
      const cache = store.parseCache('one');
      const keys = [...'abcdefg'];
      const left = async () => [...(await cache.getFacts(keys)).keys()].sort().join('');
      for (const key of keys) await cache.put(new Map([[key, parsed(key, Uint8Array.of(1))]]));
      await cache.prune(new Set('abcd'));
      expect(await left()).toBe('abcdefg');
      await cache.prune(new Set('ab'));
      expect(await left()).toMatch(/^abf?g$/);
    });
  });
}

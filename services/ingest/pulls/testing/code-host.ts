import { createHmac } from 'node:crypto';
import { json } from 'node:stream/consumers';

export const BOT = 7;
const LONGEST = { github: 65_536, gitlab: 1_000_000 };
const ROUTES = {
  github:
    /^\/api\/v3\/repos\/(?<name>[^/]+\/[^/]+)(?:\/pulls\/(?<pull>\d+)|\/issues\/(?<thread>\d+)\/comments|\/issues\/comments\/(?<id>\d+))?$/,
  gitlab:
    /^\/api\/v4\/projects\/(?<name>[^/]+)(?:\/merge_requests\/(?:(?<pull>\d+)|(?<thread>\d+)\/notes|\d+\/notes\/(?<id>\d+)))?$/,
};

/**
 * Adds GitHub's or GitLab's API for pull requests and their comments to a git server. `fault(request)` may give
 * `[status, body, headers]` in place of the answer, and `afterWrite` in place of that to a write that was carried out.
 */
export function withApi(server, kind: 'github' | 'gitlab', token: string) {
  const api = {
    /** By `name#number`: `{ head, target, title, isClosed, isDraft }`. */
    pulls: new Map(),
    /** By name. A repository without an entry is private. */
    visibility: {},
    comments: [],
    requests: [],
    fault: undefined,
    afterWrite: undefined,
    add: (author, body, thread = 1) => api.comments[api.comments.push({ id: ++lastId, author, body, thread }) - 1],
    own: (thread = 1) => api.comments.filter((each) => each.author === BOT && each.thread === thread),
    /** The headers and body of a webhook. Every URL but the repository's own leads to `elsewhere`. */
    event(name, number, secret, { action = kind === 'github' ? 'synchronize' : 'update', elsewhere = '' } = {}) {
      const [own, fork] = [`${server.url}/${name}.git`, `${elsewhere}/stranger/fork.git`];
      const body = JSON.stringify(
        kind === 'github'
          ? {
              action,
              number,
              repository: { clone_url: own, url: elsewhere },
              pull_request: { url: elsewhere, comments_url: elsewhere, head: { repo: { clone_url: fork } } },
            }
          : {
              object_kind: 'merge_request',
              project: { git_http_url: own, web_url: elsewhere },
              object_attributes: { action, iid: number, url: elsewhere, source: { git_http_url: fork } },
            },
      );
      const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
      const headers =
        kind === 'github'
          ? { 'x-github-event': 'pull_request', 'x-hub-signature-256': signature }
          : { 'x-gitlab-event': 'Merge Request Hook', 'x-gitlab-token': secret };
      return { method: 'POST', headers, body };
    },
  };
  let lastId = 100;
  const linked = [];
  const viewOf = ({ id, author, body }) => ({ id, body, [kind === 'github' ? 'user' : 'author']: { id: author } });

  function answer(method, url, sent) {
    // GitHub's links name a repository by its number.
    url.pathname = url.pathname.replace(/\/repositories\/(\d+)/, (_, at) => `/repos/${linked[at]}`);
    if (url.pathname.endsWith('/user')) return [200, { id: BOT }];
    const { name: written, pull, thread, id } = ROUTES[kind].exec(url.pathname)?.groups ?? {};
    const missing = [404, { message: 'Not Found' }];
    if (!written) return missing;
    const name = decodeURIComponent(written);
    if (sent && [...sent.body].length > LONGEST[kind]) return [kind === 'github' ? 422 : 400, { message: 'too long' }];
    if (pull) {
      const {
        head,
        target = 'main',
        title = 'A change',
        isClosed,
        isDraft: draft,
      } = api.pulls.get(`${name}#${pull}`) ?? {};
      if (!head) return missing;
      return kind === 'github'
        ? [200, { title, draft, state: isClosed ? 'closed' : 'open', head: { sha: head }, base: { ref: target } }]
        : [200, { title, draft, state: isClosed ? 'merged' : 'opened', sha: head, target_branch: target }];
    }
    if (thread && method === 'POST') return [201, viewOf(api.add(BOT, sent.body, Number(thread)))];
    if (thread) {
      const all = api.comments.filter((each) => each.thread === Number(thread));
      if (kind === 'gitlab' && url.searchParams.get('sort') !== 'asc') all.reverse();
      const [size, page] = [
        Math.min(url.searchParams.get('per_page') ?? (kind === 'github' ? 30 : 20), 100),
        Number(url.searchParams.get('page') ?? 1),
      ];
      if (kind === 'github')
        url.pathname = url.pathname.replace(`/repos/${name}`, `/repositories/${linked.push(name) - 1}`);
      const last = Math.ceil(all.length / size);
      const link = Object.entries({ prev: page - 1, next: page + 1, first: 1, last })
        .filter(([, number]) => number >= 1 && number <= last)
        .map(([relation, number]) => (url.searchParams.set('page', number), `<${url}>; rel="${relation}"`))
        .join(', ');
      return [200, all.slice((page - 1) * size, page * size).map(viewOf), last > 1 && { link }];
    }
    if (id) {
      const comment = api.comments.find((each) => each.id === Number(id));
      if (!comment || !['DELETE', kind === 'github' ? 'PATCH' : 'PUT'].includes(method)) return missing;
      // A maintainer's token may edit anybody's comment.
      if (method !== 'DELETE') return [200, viewOf(Object.assign(comment, { body: sent.body }))];
      api.comments.splice(api.comments.indexOf(comment), 1);
      return [204];
    }
    const visibility = api.visibility[name] ?? 'private';
    const more = kind === 'github' ? { private: visibility !== 'public' } : { repository_access_level: 'enabled' };
    return [200, { visibility, ...more }];
  }

  server.intercept = async (request, response) => {
    const { method } = request;
    const url = new URL(request.url, server.url);
    if (!url.pathname.startsWith('/api/')) return;
    const sent = method.startsWith('P') ? await json(request) : undefined;
    api.requests.push(`${method} ${url.pathname}`);
    const refusal =
      (kind === 'github' && !request.headers['user-agent'] && [403, { message: 'A User-Agent header is required' }]) ||
      (request.headers.authorization !== `Bearer ${token}` && [401, { message: 'Bad credentials' }]);
    const early = refusal || (await api.fault?.({ method, path: url.pathname }));
    const real = early || answer(method, url, sent);
    const [status, body, headers] = (!early && sent && api.afterWrite?.()) || real;
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  };
  return api;
}

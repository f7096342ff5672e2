import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { type Response, type Router } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';

/** No dot, so it cannot lead out of the folder. */
const PAGE_PATH = /^(?:\/[\w-]+)*\/?$/;
const INLINE_SCRIPT = /<script\b[^>]*>([^]*?)<\/script>/g;
/** The names of these files hold the hash of their content. */
const LASTING_FILES = '/_next/static/';

/** The viewer's files. They hold nothing of any repository, so they need no token. */
export function viewerFiles(folder = builtViewer()): Router {
  const router = express.Router();
  router.use((_request, response, next) => {
    response.set({
      // A worker goes by the policy that came with its own script.
      'Content-Security-Policy': policyFor(''),
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Referrer-Policy': 'no-referrer',
    });
    next();
  });

  const read = (name: string): Promise<string | undefined> =>
    readFile(join(folder, name), 'utf8').catch(() => undefined);
  router.use(async (request, response, next) => {
    const path = request.path.replace(/(?:index)?\.html$/, '');
    if (!['GET', 'HEAD'].includes(request.method) || !PAGE_PATH.test(path)) return next();
    const page = (await read(`${path}/index.html`)) ?? (await read(`${path.replace(/\/$/, '')}.html`));
    if (page) return sendPage(response, page);
    if (path === '/') throw new CodeatlasError('not_found', 'The viewer is not built. Run `npm run build:web`.');
    // A program is better served by the API's own refusal.
    const missing = request.get('accept')?.includes('text/html') && (await read('404.html'));
    return missing ? sendPage(response.status(404), missing) : next();
  });

  return router.use(
    express.static(folder, {
      index: false,
      redirect: false,
      cacheControl: false,
      setHeaders(response) {
        const lasts = response.req.path.startsWith(LASTING_FILES);
        response.set('Cache-Control', lasts ? 'public, max-age=31536000, immutable' : 'no-cache');
      },
    }),
  );
}

function builtViewer(): string {
  return join(dirname(createRequire(import.meta.url).resolve('#dist/codeatlas.cjs')), 'web');
}

function sendPage(response: Response, html: string): void {
  response
    .set({ 'Content-Security-Policy': policyFor(html), 'Cache-Control': 'no-cache' })
    .type('html')
    .send(html);
}

/** Inline styles are allowed, since the dialog library writes them. They can load nothing from elsewhere. */
function policyFor(html: string): string {
  const scripts = [...html.matchAll(INLINE_SCRIPT)].flatMap(([, text]) =>
    // A browser hashes the text with its line ends made alike.
    text ? [`'sha256-${hash('sha256', text.replace(/\r\n?/g, '\n'), 'base64')}'`] : [],
  );
  return [
    "default-src 'none'",
    ["script-src 'self'", ...scripts].join(' '),
    "worker-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

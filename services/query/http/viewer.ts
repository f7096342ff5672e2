import express, { type Router } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** What a browser gets without a token: the page's files, and a session for a code. */
export function viewerRoutes(folder: string, exchange: (code: string) => object): Router {
  const router = express.Router();
  router.use((_request, response, next) => {
    response.set({ 'Content-Security-Policy': POLICY, 'Referrer-Policy': 'no-referrer' });
    next();
  });
  router.post('/session', express.json({ limit: 1000, type: () => true }), ({ body }, response) => {
    const code: unknown = body?.code;
    if (typeof code !== 'string') throw new CodeatlasError('invalid_input', 'Send the code as {"code": "..."}.');
    response.json(exchange(code));
  });
  return router.use(express.static(folder, { cacheControl: false }));
}

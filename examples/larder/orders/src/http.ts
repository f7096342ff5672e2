import type { NextFunction, Request, RequestHandler, Response } from 'express';

/** Sends a rejected handler's error to Express. */
export function asyncHandler<Params>(
  handler: (req: Request<Params>, res: Response) => Promise<void>,
): RequestHandler<Params> {
  return (req, res, next: NextFunction) => handler(req, res).catch(next);
}

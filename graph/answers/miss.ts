import type { Miss } from '../../contracts/operations/answer.ts';

/** Ends a handler early. The service turns it into an ordinary answer, so no caller ever sees it as an error. */
export class TargetMissed extends Error {
  constructor(readonly miss: Miss) {
    super(`${miss.target} is ${miss.reason}`);
  }
}

export * from './money.js';
export { withRetry, type RetryOptions } from './retry.js';

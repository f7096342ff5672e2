/**
 * Where a long-running service says what happens. The message is a fixed sentence, and what varies goes in the fields.
 * Fields never hold secrets, source text or a call's arguments. A failure goes in `error`.
 */
export type Log = Record<LogLevel, (fields: Record<string, unknown>, message: string) => void>;

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

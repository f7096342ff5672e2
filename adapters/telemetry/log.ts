import { trace } from '@opentelemetry/api';
import { pino } from 'pino';
import { errorBodyOf } from '../../contracts/error-body.ts';
import type { Log, LogLevel } from '../../contracts/log.ts';

/** Callers keep secrets out of fields. This catches the slip. */
const SECRET_FIELDS = ['password', 'token', 'secret', 'credentials', 'authorization'];

/** One JSON object a line on standard output, with the ids of the active span. */
export function createLog({
  service,
  version,
  logLevel,
}: {
  service: string;
  version: string;
  logLevel: LogLevel;
}): Log {
  return pino(
    {
      level: logLevel,
      base: { service, version },
      messageKey: 'message',
      errorKey: 'error',
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { error: describe },
      redact: SECRET_FIELDS.flatMap((name) => [name, `*.${name}`]),
      mixin() {
        const span = trace.getActiveSpan()?.spanContext();
        return span ? { trace_id: span.traceId, span_id: span.spanId } : {};
      },
    },
    process.stdout,
  );
}

/** An error's other properties are left out: libraries hang requests and credentials on them. */
function describe(error: unknown): object {
  const { code, message } = errorBodyOf(error).error;
  if (!(error instanceof Error)) return { message };
  return { code, message, stack: code === 'internal' ? error.stack : undefined };
}

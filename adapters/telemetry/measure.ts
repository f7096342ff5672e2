import { SpanStatusCode, trace, type Attributes } from '@opentelemetry/api';
import { errorBodyOf, type ErrorBody } from '../../contracts/error-body.ts';

export type Outcome = 'ok' | ErrorBody['error']['code'];

/** Whether an outcome is the platform's fault. The others are right answers to a call that cannot be served. */
export const IS_FAULT: Record<Outcome, boolean> = {
  ok: false,
  invalid_input: false,
  not_found: false,
  not_indexed: false,
  limit_exceeded: false,
  unauthorized: false,
  forbidden: false,
  rate_limited: false,
  cancelled: false,
  unavailable: true,
  internal: true,
};

/** Runs `action` in a span, and reports how it ended. The span gets no error message, which may quote an argument. */
export function measure<Result>(
  name: string,
  attributes: Attributes,
  action: () => Promise<Result>,
  report: (ending: { outcome: Outcome; seconds: number; error?: unknown }) => void,
): Promise<Result> {
  return trace.getTracer('codeatlas').startActiveSpan(name, { attributes }, async (span) => {
    const start = performance.now();
    const end = (outcome: Outcome, error?: unknown): void => {
      report({ outcome, seconds: (performance.now() - start) / 1000, error });
      if (IS_FAULT[outcome]) span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttribute('outcome', outcome).end();
    };
    try {
      const result = await action();
      end('ok');
      return result;
    } catch (error) {
      end(errorBodyOf(error).error.code, error);
      throw error;
    }
  });
}

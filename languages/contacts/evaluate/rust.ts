// Rust wraps values in results, options and pointers, which leave no trace in what they hold.
import { either, literalOf, text, UNKNOWN_VALUE, type Call, type Outside, type Value } from '../values.ts';

export const RUST_WRAPPER = /(?:^|\.)(?:Result|Option|Arc|Rc|Box|Lazy(?:Lock)?|State|Extension)$/;
export const RUST_ENVIRONMENT = /^(?:std(?:\.env)?\.var(?:_os)?|dotenvy?\.var)$/;
const KEEPS_ARGUMENT = /^(?:Ok|Some|String\.from|(?:\w+\.)*(?:(?:Arc|Rc|Box)\.new|Url\.parse))$/;
const KEEPS_RECEIVER =
  /^(?:unwrap|expect|ok|ok_or(?:_else)?|map_err|(?:with_)?context|to_string|to_owned|into|as_str|as_ref|as_deref)$/;

export function rustCall(callee: Outside, call: Call): Value | undefined {
  if (KEEPS_ARGUMENT.test(callee.origin)) return call.argument(0);
  if (!RUST_ENVIRONMENT.test(callee.origin)) return undefined;
  const name = literalOf(call.argument(0));
  return name === undefined ? UNKNOWN_VALUE : text([{ source: 'environment', name }]);
}

export function rustMethod(receiver: Value, name: string, call: Call): Value | undefined {
  if (KEEPS_RECEIVER.test(name) || (name === 'trim_end_matches' && literalOf(call.argument(0)) === '/'))
    return receiver;
  if (name !== 'unwrap_or' && name !== 'unwrap_or_else') return undefined;
  const other = call.argument(0);
  return either([receiver, other.kind === 'structure' && other.definition ? other.definition.result() : other]);
}

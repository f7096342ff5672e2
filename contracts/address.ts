import { CodeatlasError } from './errors.ts';

/** The URL of a remote, or a prefix of such URLs. */
export interface Address {
  /** Rebuilt from the parts that were checked, so git cannot read it as anything else. */
  url: string;
  scheme: 'https' | 'http' | 'ssh' | 'file';
  hostname: string;
  /** Empty for the scheme's default. */
  port: string;
  /** The parts of the path, without a final `.git`. */
  parts: string[];
}

const DEFAULT_PORTS = { https: '443', http: '80', ssh: '22', file: '' };
const HOST = String.raw`(?<host>[a-z\d][\w.-]*|\[[\da-f:]+\])`;
const USER = String.raw`(?<user>\w[\w.-]*@)?`;
const FULL_FORM = new RegExp(
  String.raw`^(?<scheme>https?|ssh)://${USER}${HOST}(?::(?<port>[1-9]\d{0,4}))?(?<path>/.*)?$`,
  'i',
);
const FILE_FORM = /^(?<scheme>file):\/\/(?<path>\/.*)$/i;
const SHORT_SSH_FORM = new RegExp(String.raw`^${USER}${HOST}:(?<path>(?!//)[^:]*)$`, 'i');
/** Only a space or a letter beyond ASCII may be escaped, because servers differ in what `%2f` and `%2e` mean. */
const PATH_PART = /^(?!\.+$)(?:[\p{L}\p{N}_.~+=,:-]|%20|%[89a-f][\da-f])+$/iu;

/** No message quotes the text, which may hold a secret. */
export function parseAddress(text: string): Address {
  if (/^https?:\/\/[^/]*@|^[^/]*(?::\/\/)[^/]*:[^/]*@|^[^/]*:[^/]*@/i.test(text)) {
    throw refusal('carries credentials. Take them out of it, and put the token in CODEATLAS_GIT_CREDENTIALS');
  }
  const groups = (FULL_FORM.exec(text) ?? FILE_FORM.exec(text) ?? SHORT_SSH_FORM.exec(text))?.groups;
  // One letter before a colon is a drive.
  if (!groups || (!groups.scheme && groups.host!.length === 1)) {
    throw refusal('must look like https://host/path, ssh://git@host/path or git@host:path');
  }
  const scheme = (groups.scheme?.toLowerCase() ?? 'ssh') as Address['scheme'];
  const { user = '', host = '', port: givenPort = '' } = groups;
  const path = (groups.path ?? '').replace(/\/$/, '');
  const parts = path ? path.replace(/^\//, '').split('/') : [];
  if (path.startsWith('-') || !parts.every((part) => PATH_PART.test(part))) {
    throw refusal('must have a plain path: no "..", empty part, space, query or special character');
  }
  const hostname = host.toLowerCase();
  const port = givenPort === DEFAULT_PORTS[scheme] ? '' : givenPort;
  const url = groups.scheme
    ? `${scheme}://${user}${hostname}${port && `:${port}`}${path}`
    : `${user}${hostname}:${path}`;
  if (parts.length) parts.push(parts.pop()!.replace(/(?<=.)\.git$/, ''));
  return { url, scheme, hostname, port, parts };
}

export function isUnder(address: Address, prefix: Address): boolean {
  return (
    address.scheme === prefix.scheme &&
    address.hostname === prefix.hostname &&
    address.port === prefix.port &&
    prefix.parts.every((part, index) => part === address.parts[index])
  );
}

/** The same for the https and ssh forms of one repository. */
export function placeOf({ hostname, parts }: Address): string {
  return [hostname, ...parts].join('/').toLowerCase();
}

/** Whether any text is a URL of the remote at `url`. An ssh port says nothing about the web server beside it. */
export function isSameRemote(text: string, url: string): boolean {
  try {
    const [one, other] = [parseAddress(text), parseAddress(url)];
    return placeOf(one) === placeOf(other) && (one.port === other.port || [one.scheme, other.scheme].includes('ssh'));
  } catch {
    return false;
  }
}

/** By git's rules for the name of a branch, which also keep it from being an option or a refspec. */
export function isBranchName(name: string): boolean {
  return !/^[-/]|^@$|^HEAD$|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|[./]$/u.test(name);
}

function refusal(problem: string): CodeatlasError {
  return new CodeatlasError('invalid_input', `The URL ${problem}`);
}

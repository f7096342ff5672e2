import { MASK } from '../contracts/parsing.ts';
import { extensionOf } from './registry.ts';

// Every pattern starts at a literal and repeats a bounded number of times, which keeps masking linear.
const KNOWN_TOKEN = new RegExp(
  String.raw`\b(?:${[
    String.raw`A[KS]IA[A-Z0-9]{16}\b`,
    String.raw`AIza[\w-]{35}`,
    String.raw`(?:gh[pousr]|npm|hf|whsec|[sr]k_live|[sr]k_test|shpat|dop_v1)_[A-Za-z0-9]{24,255}`,
    String.raw`github_pat_\w{40,255}`,
    String.raw`(?:glpat|xox[abeprs]|xapp|GOCSPX|sk|pypi)-(?=[\w-]{0,60}[A-Za-z0-9]{16})(?=[\w-]{0,60}\d)[\w-]{20,400}`,
    String.raw`SG\.[\w-]{22}\.[\w-]{43}`,
    String.raw`eyJ[\w-]{10,400}\.eyJ[\w-]{10,8000}\.[\w-]{10,1000}`,
  ].join('|')})`,
  'g',
);
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:(?!-----)[^]){0,16000})/g;
const URL_PASSWORD = /(:\/\/[^\s:/@'"`]{0,100}:)([^\s/@'"`]{1,200})(?=@)/g;
const CREDENTIAL_AFTER_PREFIX = /(Bearer |Basic |hooks\.slack\.com\/services\/)([\w+/=.~-]{20,2000})/g;

const SECRET_NAME = String.raw`(?:pass(?:word|wd|phrase)|_pass|pwd|secret|token|(?:api|secret|private|access|account|auth|signing|encryption|master)[_-]?key(?:_base)?)(?:_(?:prod(?:uction)?|live|stag(?:e|ing)|dev|test|\d))?`;
const QUOTED_ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_NAME})((?:["']\]?)?(?:: ?(?:str|string|bytes|Final|Optional)(?:\[str\]| \| None)?)?[ \t]{0,40}(?::=|=>|[:=])\s{0,40}(?:\(\s{1,40})?[bru]?)` +
    String.raw`("{3}|'{3}|["'\x60])((?:(?!\3)[^\\\n]|\\.){4,2000})\3`,
  'gi',
);
const BARE_SETTING = new RegExp(
  String.raw`(${SECRET_NAME})([ \t]{0,40}=[ \t]{0,40}|(?<=^[ \t-]{0,80}[\w.-]{0,80}):[ \t]{1,40})([^\s"'\x60=][^\s"'\x60]{2,2000}[^\s"'\x60;,])`,
  'gim',
);
const QUOTED_VALUE = String.raw`[^\s"'\\]{4,2000}(?=["'])`;
/** Other ways to give a name its value. Each captures the name, and ends with the value. */
const PAIRS = [
  // The fallback of an environment variable.
  String.raw`(?:env|environ\.get|environ\.setdefault)\(["']\w{0,60}?(${SECRET_NAME})["'],\s{0,40}(?:default=)?["'](${QUOTED_VALUE})`,
  String.raw`env\.\w{0,60}?(${SECRET_NAME})\s{0,40}(?:\|\||\?\?)\s{0,40}["'](${QUOTED_VALUE})`,
  // Most keys are harmless names, but not those that are one long run of letters and digits.
  String.raw`(_key)["']? ?[:=] ?["'](?=[a-z]{0,30}\d)([a-z\d]{20,2000})(?=["'])`,
  // A shell command, also in a document.
  String.raw`export \w{0,60}?(${SECRET_NAME})=([^\s"'\x60;]{4,2000})`,
  String.raw`--(password|api-key|client-secret|token)[ =]["']?(?=\S{0,60}\d)([^\s"'\x60;,]{4,2000})`,
  // The variables of a container, and settings in XML.
  String.raw`(?:name: |key=)["']?[\w.-]{0,60}?(${SECRET_NAME})["']?\s{1,80}value(?:: {1,9}["']?|=["'])([^\s"'\x60,]{4,2000})(?=["']| #|\n|$)`,
  String.raw`<(${SECRET_NAME})>([^\s<]{4,2000})(?=</)`,
].map((pattern) => new RegExp(pattern, 'gi'));
const YAML_KEY = /^([ -]*)(?![ -])["']?([\w./-]+)["']?:(?: +(.*))?$/;
const ENDS_IN_SECRET_NAME = new RegExp(`(?:${SECRET_NAME})$`, 'i');
/** In a query string or a connection string, which can sit in any kind of file. */
const PARAMETER = new RegExp(
  String.raw`([;?&]\w{0,20}?(?:password|pwd|secret|token|api_?key|accountkey))(=)([\w%+/=!@#-]{4,2000})(?=[;&"'\x60\n]|$)`,
  'gi',
);

/** Where a value needs no quotes. In code, the same shape is a variable. */
const BARE_VALUE_FORMATS = new Set(
  ' .yaml .yml .ini .cfg .conf .cnf .properties .sh .bash .zsh .example .sample .template .dockerfile'.split(' '),
);

const STAND_IN = new RegExp(
  [
    // Templates and references.
    /\$\{|\{\{|\{\w*\}|%\(\w+\)s|(?:^|\s)%s|^\$\(|^\$(?:[A-Z_]+\d?|[a-z_]+|\d)$|^[<[%@].*[>\]%@]$|^[!&*]+[A-Za-z_]+$/,
    // Paths, versions and addresses.
    /^[.~]{0,2}\/[\w./*-]+$|^[\w/-]+\/[\w.-]+\.[a-z]{2,4}$|^[\^~<>=v]*\d+\.[\dx]|^(?:https?|workspace|npm|file):/,
    // The name of a variable, and a value that is already hidden.
    /^[A-Z]+(?:_[A-Z]+)+$|^[\s*.•…-]+$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const PLAIN_WORD = /^(?:true|false|null|none|string|text|boolean|required|optional|hidden|inherit|write|read)$/i;

/** Replaces secret values, and nothing around them: lines and syntax stay as they were. Masking twice changes nothing. */
export function maskSecrets(text: string, fileName: string): string {
  let masked = text
    .replace(PRIVATE_KEY, (_, header: string, body: string) => header + maskKeyBody(body))
    .replace(KNOWN_TOKEN, MASK)
    .replace(URL_PASSWORD, (whole, start: string, value: string) => (STAND_IN.test(value) ? whole : start + MASK))
    .replace(CREDENTIAL_AFTER_PREFIX, (whole, start: string, value: string) =>
      looksRandom(value) ? start + MASK : whole,
    )
    .replace(QUOTED_ASSIGNMENT, maskQuoted)
    // Without a digit, it may be a variable in tightly written code.
    .replace(PARAMETER, (whole, name: string, sign: string, value: string) =>
      /\d/.test(value) ? maskBare(whole, name, sign, value) : whole,
    );
  for (const pair of PAIRS) {
    masked = masked.replace(pair, (whole, name: string, value: string) =>
      isSecret(name, value) ? whole.slice(0, -value.length) + MASK : whole,
    );
  }
  const extension = extensionOf(fileName);
  if (extension === '.yaml' || extension === '.yml')
    masked = masked
      .split(/^(?=---)/m)
      .map(maskYamlBlocks)
      .join('');
  return BARE_VALUE_FORMATS.has(extension) ? masked.replace(BARE_SETTING, maskBare) : masked;
}

/** Whether a text holds a token in the format of a known provider. */
export function hasKnownToken(text: string): boolean {
  return text.search(KNOWN_TOKEN) >= 0;
}

/** In one YAML document: the block scalar of a secret name, and every value under `data` in a Kubernetes Secret. */
function maskYamlBlocks(document: string): string {
  const isKubernetesSecret = /^kind: *["']?Secret\b/m.test(document);
  let inData = false;
  let blockIndent = Infinity;
  const lines = document.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return line;
    if (indent > blockIndent) return isReference(line.trim()) ? line : line.slice(0, indent) + MASK;
    blockIndent = Infinity;
    const [, lead, key, value = ''] = YAML_KEY.exec(line) ?? [];
    if (lead === undefined || key === undefined) return line;
    if (lead === '') inData = isKubernetesSecret && (key === 'data' || key === 'stringData');
    const isData = inData && lead !== '';
    if (/^[|>][\d+-]{0,2} *(?:#|$)/.test(value)) {
      if (isData || ENDS_IN_SECRET_NAME.test(key)) blockIndent = lead.length;
      return line;
    }
    return isData && value !== '' && !isReference(value) ? line.slice(0, -value.length) + MASK : line;
  });
  return lines.join('\n');
}

function isReference(value: string): boolean {
  return /\$\{|\{\{/.test(value);
}

/** Code that only mentions the header has no base64 after it, and is left alone. */
function maskKeyBody(body: string): string {
  const masked = body.replace(/(?<!\\)[A-Za-z0-9+/]{40,}={0,2}/g, (run) => (/\d/.test(run) ? MASK : run));
  if (masked === body) return body;
  // The last line of a key can be of any length.
  return masked.replace(
    /(REDACTED(?:\\[rn]|[\s"'+,]){1,80})(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]*(?=(?:\\[rn]|[\s"'+,])*$)/,
    `$1${MASK}`,
  );
}

function maskQuoted(
  whole: string,
  name: string,
  sign: string,
  quote: string,
  value: string,
  offset: number,
  text: string,
): string {
  const earlier = text.slice(Math.max(0, offset - 300), offset);
  const before = earlier.slice(earlier.lastIndexOf('\n') + 1);
  // In `"password=" + value + "&"` the quote ends a string, and in `hide ? 'password' : 'a'` nothing is assigned.
  const endsString = /^[\s+,.;%)\]}]/.test(value) && (before + sign).replace(/\\./g, '').split(quote).length % 2 === 0;
  const isChoice = sign.includes(':') && /\?\s+["']?[\w.]*$/.test(before);
  // A line that ends with a colon opens a block, and what follows is a docstring or the next key.
  const opensBlock = /:\s*\n/.test(sign);
  // After a colon, words with spaces are a label or a message far more often than a secret.
  const isProse = value.includes(' ') && !sign.includes('=') && !/phrase/i.test(name);
  if (endsString || isChoice || opensBlock || isProse || !isSecret(name, value)) return whole;
  return name + sign + quote + MASK + quote;
}

function maskBare(whole: string, name: string, sign: string, value: string): string {
  return isSecret(name, value) ? name + sign + MASK : whole;
}

function isSecret(name: string, value: string): boolean {
  if (STAND_IN.test(value) || PLAIN_WORD.test(value)) return false;
  // Lexers, themes and injection all have tokens, and a compiler has passes.
  if (/token|^_pass(?!w|p)/i.test(name)) return looksRandom(value) || (name === '_PASS' && /\d/.test(value));
  // `RESET_PASSWORD = 'reset-password'` and `apiKey: 'x-api-key'` only repeat the name.
  return /\d/.test(value) || !lettersOf(value).includes(lettersOf(name));
}

function looksRandom(value: string): boolean {
  if (value.length < 8 || value.includes(' ')) return false;
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return /\d.*\d|\d[a-z]/i.test(value) || caseChanges * 5 > value.length;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z]/g, '');
}

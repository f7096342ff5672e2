import { extensionOf } from '../registry.ts';
import type { CommentSpan } from './comment-lines.ts';

/** How a language without a parser here writes comments, and everything that can hold a comment's marker as text. */
interface Syntax {
  /** Extensions, or whole names in lower case. */
  files: string;
  comments: RegExp[];
  literals: RegExp[];
}

// What is left open runs to the end of the file: nothing after it is certain, and no pattern has to search twice.
const SLASHES = /\/\/.*/;
const STARS = /\/\*[^]*?(?:\*\/|$)/;
const NESTED_STARS = /\/\*(?:\/\*[^]*?(?:\*\/|$)|[^])*?(?:\*\/|$)/;
const HASH = /#.*/;
const HASH_AFTER_SPACE = /(?<!\S)#.*/;
const MARKUP = /<!--[^]*?(?:-->|$)/;
const DOUBLE = /"(?:[^"\\]|\\[^])*"?/;
const SINGLE = /'(?:[^'\\]|\\[^])*'?/;
const RAW_SINGLE = /'[^']*'?/;
const RAW_BACKTICK = /`[^`]*`?/;
const CHARACTER = /'(?:[^'\\\n]|\\.[^'\n]{0,8})'/;
const TRIPLE = /"""(?:[^\\]|\\[^])*?(?:"{3,}|$)/;
const RAW_TRIPLE = /(?<quotes>"{3,})[^]*?(?:\k<quotes>"*|$)/;
const HERE_DOCUMENT = /(?<!<)<<[-~]? ?["'\\]?(?<word>[A-Za-z_]\w*)[^]*?(?:\n[ \t]*\k<word>(?=\n)|$)/;
const C_COMMENTS = [SLASHES, STARS];
const NESTING_COMMENTS = [SLASHES, NESTED_STARS];

const SYNTAXES: readonly Syntax[] = [
  { files: '.go', comments: C_COMMENTS, literals: [DOUBLE, CHARACTER, RAW_BACKTICK] },
  { files: '.java', comments: C_COMMENTS, literals: [TRIPLE, DOUBLE, CHARACTER] },
  { files: '.kt .kts .scala', comments: NESTING_COMMENTS, literals: [RAW_TRIPLE, DOUBLE, CHARACTER] },
  {
    files: '.cs',
    comments: C_COMMENTS,
    literals: [/@\$?"(?:[^"]|"")*"?/, RAW_TRIPLE, DOUBLE, CHARACTER],
  },
  {
    files: '.c .h .cc .cpp .cxx .hh .hpp .hxx',
    comments: C_COMMENTS,
    literals: [/R"(?<tag>[^\s()\\]{0,16})\([^]*?(?:\)\k<tag>"|$)/, DOUBLE, CHARACTER],
  },
  { files: '.rs', comments: NESTING_COMMENTS, literals: [/\b[bc]?r(?<tag>#*)"[^]*?(?:"\k<tag>|$)/, DOUBLE, CHARACTER] },
  { files: '.swift', comments: NESTING_COMMENTS, literals: [/(?<!#)(?<tag>#+)"[^]*?(?:"\k<tag>|$)/, TRIPLE, DOUBLE] },
  { files: '.proto .jsonc .json5', comments: C_COMMENTS, literals: [DOUBLE, SINGLE] },
  { files: '.css', comments: [STARS], literals: [DOUBLE, SINGLE] },
  { files: '.scss .less', comments: C_COMMENTS, literals: [/url\([^)"']*/, DOUBLE, SINGLE] },
  {
    files: '.php',
    comments: [...C_COMMENTS, /#(?!\[).*/],
    literals: [/(?:^(?!<\?)|\?>)[^]*?(?:<\?|$)/, /<<< *["']?(?<word>\w+)[^]*?(?:\n[ \t]*\k<word>\b|$)/, DOUBLE, SINGLE],
  },
  {
    files: '.sql',
    comments: [/--.*/, STARS],
    literals: [/\$(?<tag>[A-Za-z_]*)\$[^]*?(?:\$\k<tag>\$|$)/, /\b[Ee]'(?:[^'\\]|\\[^])*'?/, RAW_SINGLE, /"[^"]*"?/],
  },
  {
    files: '.sh .bash .zsh',
    comments: [HASH_AFTER_SPACE],
    literals: [/\\[^]/, HERE_DOCUMENT, DOUBLE, /\$'(?:[^'\\]|\\[^])*'?/, RAW_SINGLE],
  },
  {
    files: '.rb .rake',
    comments: [HASH],
    literals: [
      /\n__END__\n[^]*|\n=begin[^]*?(?:\n=end|$)|\$['"]/,
      /<<[-~]?["']?(?<word>[A-Z_]\w*)[^]*?(?:\n[ \t]*\k<word>(?=\n)|$)/,
      /%[qQwWiIrx]?(?:\([^)]*|\[[^\]]*|\{[^}]*)/,
      /(?<=[(,=~] ?)\/(?:[^/\\\n]|\\.)*/,
      DOUBLE,
      SINGLE,
    ],
  },
  {
    files: '.yaml .yml',
    comments: [HASH_AFTER_SPACE],
    literals: [
      // A block scalar runs for as long as lines are indented as its first one is.
      /(?=[|>])(?<=[:-] +(?:[&!]\S+ +)?)[|>][-+\d]*(?: +#.*| *)\n(?: *\n)*(?<indent> +).*(?:\n(?:\k<indent>.*| *(?=\n)))*/,
      // A quote opens a string only where a value starts.
      /(?=["'])(?<=(?:^|\n|[:-] |[[{,]) *(?:[&!]\S+ +)?)(?:"(?:[^"\\]|\\[^])*"?|'(?:[^']|'')*'?)/,
    ],
  },
  { files: '.toml', comments: [HASH], literals: [TRIPLE, /'''[^]*?(?:'{3,}|$)/, DOUBLE, RAW_SINGLE] },
  { files: '.graphql .gql', comments: [HASH], literals: [TRIPLE, DOUBLE] },
  { files: '.tf', comments: [HASH, ...C_COMMENTS], literals: [HERE_DOCUMENT, DOUBLE] },
  { files: '.ini .cfg .conf .properties', comments: [/(?<=^|\n)[#;].*/], literals: [/\\\n./] },
  { files: 'dockerfile .dockerfile', comments: [/(?<=^|\n)#.*/], literals: [HERE_DOCUMENT] },
  { files: 'makefile .mk', comments: [/(?<=^|\n)#.*/], literals: [/\ndefine [^]*?(?:\nendef|$)/] },
  {
    files: '.html .htm .xml',
    comments: [MARKUP],
    literals: [/<!\[CDATA\[[^]*?(?:\]\]>|$)/, /<(?<tag>script|style|textarea)\b[^]*?(?:<\/\k<tag>|$)/, /="[^"]*"?/],
  },
  {
    files: '.md .markdown',
    // Further in, it may be inline or indented code.
    comments: [/(?<=^|\n)<!--[^]*?(?:-->|$)/],
    literals: [/(?<=^|\n) *(?<fence>`{3,}(?!.*`)|~{3,})[^]*?(?:\n *\k<fence>|$)/],
  },
];

/** The comments of a file in a language that is indexed as text. There are none where they cannot be told. */
export function textComments(text: string, fileName: string): CommentSpan[] {
  return textTokens(text, fileName).filter(({ isComment }) => isComment);
}

/** Its comments and its literals, in order. */
export function textTokens(text: string, fileName: string): (CommentSpan & { isComment: boolean })[] {
  const kind = extensionOf(fileName) || fileName.toLowerCase();
  const isScript = /^#!.*\b(?:ba|z|da|k)?sh\b/.test(text.slice(0, 100)) && !extensionOf(fileName);
  const syntax = SYNTAXES.find(({ files }) => files.split(' ').includes(isScript ? '.sh' : kind));
  if (!syntax) return [];
  const either = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');
  const tokens = new RegExp(`${either(syntax.literals)}|(?<comment>${either(syntax.comments)})`, 'g');
  return Array.from(text.matchAll(tokens), ({ index, 0: token, groups }) => ({
    start: index,
    end: index + token.length,
    isComment: groups!.comment !== undefined,
  }));
}

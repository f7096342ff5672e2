/** A sentence, an item of a list or a cell of a table ends here. A line that goes on in lower case was only wrapped. */
const SENTENCE_END = /[.!?](?=\s)|\||\n(?=[ \t]*(?:\n|[-*+#>] |\d+[.)] |\p{Lu}))/u;
const CLAUSE_END = /[,;:]\s|\s(?:so|then|[-–—])\s/;
const PATH_OR_LINK = /\S*[\w`][./]\w\S*|\b(?:and|or|but|also|so|then)\b/gi;
/** An order opens with a plain verb. A statement opens with its subject, a circumstance or a participle. */
const OPENS_STATEMENT =
  /^\W*(?:the|this|that|these|those|an?|it|its|they|there|we|i|our|every|each|all|both|some|no|which|where|while|today|(?:current|previous)ly|\w{2,}(?<!e|mb)ed|\w{3,}(?<!str)ing)\b/i;
const CALLS_FOR_CHANGE =
  /\b(?:should|must|needs?|ha(?:s|ve) to|wants?|will|please|(?:edit|chang|updat|add|fix|remov|delet|renam|mov|creat|rewrit|modif[iy]|replac|refactor|implement)(?:e?[sd]?|ing))\b/i;
/** What a path is to the rest of the program, or what was done to check it. */
const TELLS_OF_USE =
  /\b(?:us(?:e[sd]|ages?)|call(?:s|ed|ers?)?|(?:render|show|read|import|export|mention|document|check|test|cover|load|return)(?:s|ed)|shown|pass(?:e[sd])|(?:consum|referenc|describ|defin|declar|reproduc|notic)e[sd]|verified|comes? (?:from|out)|already|unchanged|unaffected)\b/i;
/** A statement of a fault or a wish may well name the place to change. */
const POINTS_AT_WORK =
  /\b(?:bugs?|faults?|wrong\w*|incorrect\w*|broken|missing|never|not|\w+n['’]t|too|also|as well|same|now|instead|longer|would|ought|like|goal)\b/i;
/** How far around a path its sentence is looked for. */
const REACH = 400;

/**
 * Whether the words from `start` to `end` only tell how things are, as in "It is rendered by src/view.ts". A goal's
 * first sentence is its request, whatever its form. In doubt a path is asked for, so that undone work does not pass.
 */
export function isInBackground(goal: string, start: number, end: number): boolean {
  const sentences = goal.slice(Math.max(0, start - REACH), start).split(SENTENCE_END);
  if (start <= REACH && sentences.slice(0, -1).every((sentence) => /^\s*(?:#+ \w+:?\s*)?$/.test(sentence)))
    return false;
  const lead = sentences
    .at(-1)!
    .split(CLAUSE_END)
    .map((clause) => clause.replace(PATH_OR_LINK, ''))
    .findLast((clause) => /\p{L}/u.test(clause));
  const rest = goal.slice(end, end + REACH).split(SENTENCE_END, 1)[0]!;
  const tail = rest.split(CLAUSE_END, 1)[0]!.replace(PATH_OR_LINK, '');
  // A path that stands alone, or before a colon, is an item in a list of work.
  const isStatement = lead === undefined ? /^[`'"]?\s+\p{Ll}/u.test(tail) : OPENS_STATEMENT.test(lead);
  const words = `${lead} ${tail}`;
  const written = sentences.at(-1)!.split(CLAUSE_END).at(-1)! + rest.split(CLAUSE_END, 1)[0]!;
  return (
    isStatement &&
    TELLS_OF_USE.test(words) &&
    !CALLS_FOR_CHANGE.test(words) &&
    !POINTS_AT_WORK.test(`${lead} ${written}`)
  );
}

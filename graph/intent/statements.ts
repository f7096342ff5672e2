/** A sentence, an item of a list or a cell of a table ends here. A line that goes on in lower case was only wrapped. */
const SENTENCE_END = /[.!?](?=\s)|\||\n(?=[ \t]*(?:\n|[-*+#>] |\d+[.)] |\p{Lu}))/u;
const CLAUSE_END = /[,;:]\s|\s(?:so|then|[-–—])\s/;
const PATH_OR_LINK = /\S*[\w`][./]\w\S*|\b(?:and|or|but|also|so|then)\b/gi;
/** An order opens with a plain verb. A statement opens with its subject, a circumstance or a participle. */
const OPENS_STATEMENT =
  /^\W*(?:the|this|that|these|those|an?|it|its|they|there|we|i|our|every|each|all|both|some|no|which|where|while|today|(?:current|previous)ly|\w{2,}(?<!e|mb)ed|\w{3,}(?<!str)ing)\b/i;
const CALLS_FOR_CHANGE =
  /\b(?:should|must|needs?|ha(?:s|ve) to|wants?|will|please|(?:edit|chang|updat|add|fix|remov|delet|renam|mov|creat|rewrit|modif[iy]|replac|refactor|implement)(?:e?[sd]?|ing))\b/i;
/** How far around a path its sentence is looked for. */
const REACH = 400;

/**
 * Whether the words from `start` to `end` only tell how things are, as in "It is rendered by src/view.ts". A goal's
 * first sentence is its request, whatever its form.
 */
export function isInBackground(goal: string, start: number, end: number): boolean {
  const sentences = goal.slice(Math.max(0, start - REACH), start).split(SENTENCE_END);
  if (start <= REACH && sentences.slice(0, -1).every((sentence) => sentence.trim() === '')) return false;
  const lead = sentences
    .at(-1)!
    .split(CLAUSE_END)
    .map((clause) => clause.replace(PATH_OR_LINK, ''))
    .findLast((clause) => /\p{L}/u.test(clause));
  const rest = goal.slice(end, end + REACH).split(SENTENCE_END, 1)[0]!;
  const tail = rest.split(CLAUSE_END, 1)[0]!.replace(PATH_OR_LINK, '');
  // A path that stands alone, or before a colon, is an item in a list of work.
  const isStatement = lead === undefined ? /^[`'"]?\s+\p{Ll}/u.test(tail) : OPENS_STATEMENT.test(lead);
  return isStatement && !CALLS_FOR_CHANGE.test(`${lead} ${tail}`);
}

/** Words that hold `plan` by accident. */
const OTHER_WORDS = /explan[ae]|[ie]mplant|transplant|esplanade|plan(?:et|tuml|kton|ck|(?:es?|ts?|ks?|ar)(?![a-z]))/g;

/** `*plan*.md` in any letter case, but not `explanation.md` or `control-plane.md`. */
export function isPlan(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (!/plan.*\.md$/i.test(name)) return false;
  // `PlanTemplate` and `planE` are plans, whatever their letters spell together.
  const words = name.replace(/(?<=[a-z])(?=[A-Z])(?!UML)/g, ' ').toLowerCase();
  return words.replace(OTHER_WORDS, ' ').includes('plan');
}

export function alignmentInputs({ api, functionAt, phraseAt, write, unique, git, base }) {
  const edited = () => {
    const rate = unique('1.');
    write({ 'till/index.ts': git('show', 'HEAD:till/index.ts').replace('1.2;', `${rate}1;`) });
    return { goal: 'Raise the rate in addLevy', base };
  };
  const after = () => git('checkout', '-q', '.');
  let checked;
  return {
    declare_intent: (n) => ({ goal: `Change ${phraseAt(n)} for ${functionAt(n).name}` }),
    check_alignment: { input: edited, says: /\bALIGNED\b/, isOnce: true, after },
    list_alignment_checks: { input: async () => (await (checked ??= api('check_alignment', edited())), {}), after },
  };
}

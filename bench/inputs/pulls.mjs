export function pullInputs({ write, unique, git, base }) {
  const edited = () => {
    write({ 'till/index.ts': git('show', 'HEAD:till/index.ts').replace('1.2;', `${unique('1.')}1;`) });
    return { goal: 'Raise the rate in addLevy', base };
  };
  return {
    review_change: {
      input: edited,
      says: /\bPASSED\b/,
      isOnce: true,
      mayBeEmpty: true,
      after: () => git('checkout', '-q', '.'),
    },
    get_pr_review: () => ({ number: 1 }),
    get_review_policy: () => ({}),
    set_auto_review: () => ({ mode: 'off' }),
  };
}

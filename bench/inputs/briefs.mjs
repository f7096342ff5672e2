export function briefInputs({ functionAt }) {
  return {
    export_task_prompt: (n) => ({ task: `Handle empty input in \`${functionAt(n).name}\`` }),
    get_dashboard: () => ({}),
  };
}

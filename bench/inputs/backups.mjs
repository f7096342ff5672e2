export function backupInputs() {
  return {
    export_backup: () => ({}),
    import_backup: { input: () => ({ data: '' }), untimed: 'only a person at a terminal restores on this machine' },
  };
}

export function fusionInputs({ api, unique }) {
  const undo = async () => {
    const { reading } = await api('get_fusion_report', { ask: false });
    if (reading?.instructions.length) await api('refine_fusion', { undo: true });
  };
  return {
    get_fusion_report: { input: () => ({}), mayBeEmpty: true },
    refine_fusion: {
      input: async () => (await undo(), { instruction: unique('Be brief ') }),
      needs: 'model',
      says: /As instructed: Be brief.*\n- On /,
      after: undo,
    },
  };
}

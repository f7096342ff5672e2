export function fusionInputs() {
  return {
    get_fusion_report: { input: () => ({}), mayBeEmpty: true },
    refine_fusion: { untimed: 'It needs two services, and then takes as long as the model does.' },
  };
}

export const ENDPOINT_EXAMPLES = {
  get_api_surface: { input: { path: 'src' }, words: ['src'], says: 'no served routes found' },
};

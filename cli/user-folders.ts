import envPaths from 'env-paths';

/** Where this platform keeps a user's data, settings and caches. */
export const USER_FOLDERS = envPaths('codeatlas', { suffix: '' });

export const THEME_KEY = 'codeatlas-theme';

/** Runs before the first paint, so that the other theme never flashes. */
export const THEME_SCRIPT = `document.documentElement.dataset.theme = localStorage.getItem('${THEME_KEY}') ?? 'system'`;

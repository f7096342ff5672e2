export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const lines = (count, make) => `${times(count, make).join('\n')}\n`;
export const filesOf = (count, make) => Object.fromEntries(times(count, make));

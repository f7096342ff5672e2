/** What one call of `reword` takes. The viewer fills its batches by these. */
export const MOST_REWORDED_TEXTS = 20;
export const LONGEST_REWORDED_TEXT = 4000;

// How long to wait before trying a server again.

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 4000;

/**
 * The longest pause after this many failures in a row.
 * @param {number} failures
 */
export const longestPause = (failures) =>
  Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);

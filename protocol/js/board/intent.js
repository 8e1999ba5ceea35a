// Decides what a press on a cell means. A move cannot be taken back, so in any doubt it is not one.

/** @import { Cell } from "../types.js" */

/**
 * @typedef {object} Choice
 * @property {Cell} cell Where the mark would go.
 * @property {boolean} isRepeat Whether the press is a later one of a burst.
 * @property {boolean} isFarOut Whether cells are too small to tell apart.
 * @property {boolean} isDoubtful Whether the press may have been meant for another cell.
 * @property {boolean} [hasShifted] Whether the board has just moved under the press.
 * @property {boolean} [invitesZoom] Whether a double press is likely to be a wish to come closer.
 */

export class Intent {
  /** @type {Cell | null} The cell that the next press there will play. */
  aim = null;
  /** A burst has one effect. Only aiming at a still board leaves room for a second. */
  #isBurstSpent = false;

  /**
   * @param {Choice} choice
   * @returns {"nothing" | "zoom" | "aim" | "play"}
   */
  judge({ cell, isRepeat, isFarOut, isDoubtful, hasShifted = false, invitesZoom = false }) {
    const isConfirming = cell.join() === this.aim?.join();
    if (isRepeat && this.#isBurstSpent) return "nothing";
    const zooms = isFarOut || (isRepeat && invitesZoom);
    const isUnsure = isDoubtful || hasShifted || invitesZoom;
    const verdict = zooms ? "zoom" : isUnsure && !isConfirming ? "aim" : "play";
    this.aim = verdict === "aim" ? cell : null;
    this.#isBurstSpent = verdict !== "aim" || hasShifted;
    return verdict;
  }

  /** Drops any aim, and with it the rest of the current burst. */
  drop() {
    this.aim = null;
    this.#isBurstSpent = true;
  }
}

// Decides whether a press on a cell plays a move, selects the cell or zooms in. A press that may be
// a mistake only selects the cell, because a move cannot be cancelled once it is sent.

/** @import { Cell } from "../types.js" */

/**
 * @typedef {object} CellPress
 * @property {Cell} cell Where the mark would go.
 * @property {boolean} [isRepeat] Whether the press quickly follows another, as in a double tap.
 * @property {boolean} isZoomedOut Whether cells are too small to tell apart.
 * @property {boolean} [needsConfirming] Whether a move needs a second press to confirm it.
 * @property {boolean} [hasViewMoved] Whether the board scrolled or resized just before the press.
 * @property {boolean} [doublePressZooms] Whether a double press should zoom in, as cells are small.
 */

export class PressInterpreter {
  /** @type {Cell | null} The selected cell, which a second press will play. */
  selected = null;
  /**
   * Whether to ignore the second tap of a double tap, because the first tap already had an effect. False if
   * the first tap only selected a cell on a stationary board, so that the second tap can confirm the move.
   */
  #ignoresRepeats = false;
  /** Whether the last press zoomed in. The next may be aimed at the earlier view, however late it comes. */
  #hasZoomed = false;

  /**
   * Decides what a press on a cell should do, and updates the selected cell.
   * @param {CellPress} press
   * @returns {"nothing" | "zoom" | "select" | "play"}
   */
  interpret({ cell, isRepeat, isZoomedOut, needsConfirming, hasViewMoved, doublePressZooms }) {
    const isConfirming = cell.join() === this.selected?.join();
    if (isRepeat && this.#ignoresRepeats) return "nothing";
    hasViewMoved ||= this.#hasZoomed;
    const zooms = isZoomedOut || (isRepeat && doublePressZooms);
    const isAmbiguous = needsConfirming || hasViewMoved || doublePressZooms;
    const outcome = zooms ? "zoom" : isAmbiguous && !isConfirming ? "select" : "play";
    this.selected = outcome === "select" ? cell : null;
    this.#ignoresRepeats = outcome !== "select" || Boolean(hasViewMoved);
    this.#hasZoomed = outcome === "zoom";
    return outcome;
  }

  /** Clears the selection, and ignores any quick repeats of the last press. */
  reset() {
    this.selected = null;
    this.#ignoresRepeats = true;
    this.#hasZoomed = false;
  }
}

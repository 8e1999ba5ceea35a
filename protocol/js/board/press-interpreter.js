// Decides whether a press on a cell plays it, selects it or zooms in. A move cannot be taken back,
// so a press that may be a mistake only selects.

/** @import { Cell } from "../types.js" */

/**
 * @typedef {object} CellPress
 * @property {Cell} cell Where the mark would go.
 * @property {boolean} [isRepeat] Whether the press quickly follows another, as in a double tap.
 * @property {boolean} isZoomedOut Whether cells are too small to tell apart.
 * @property {boolean} [needsConfirming] Whether a move needs a second press to confirm it.
 * @property {boolean} [hasViewMoved] Whether the board has just moved under the press.
 * @property {boolean} [doublePressZooms] Whether a double press should zoom in, as cells are small.
 */

export class PressInterpreter {
  /** @type {Cell | null} The selected cell, which a second press will play. */
  selected = null;
  /**
   * Set once a press has had an effect, so that a double tap does not have two. The exception is
   * selecting a cell on a board that has not moved, which the second tap may confirm.
   */
  #ignoresRepeats = false;

  /**
   * @param {CellPress} press
   * @returns {"nothing" | "zoom" | "select" | "play"}
   */
  interpret({ cell, isRepeat, isZoomedOut, needsConfirming, hasViewMoved, doublePressZooms }) {
    const isConfirming = cell.join() === this.selected?.join();
    if (isRepeat && this.#ignoresRepeats) return "nothing";
    const zooms = isZoomedOut || (isRepeat && doublePressZooms);
    const isAmbiguous = needsConfirming || hasViewMoved || doublePressZooms;
    const outcome = zooms ? "zoom" : isAmbiguous && !isConfirming ? "select" : "play";
    this.selected = outcome === "select" ? cell : null;
    this.#ignoresRepeats = outcome !== "select" || Boolean(hasViewMoved);
    return outcome;
  }

  /** Clears the selection, and ignores any quick repeats of the last press. */
  reset() {
    this.selected = null;
    this.#ignoresRepeats = true;
  }
}

// Reads a start position in `h8` notation.

import { cellName, cellNamed, hasLetters } from "../../../../protocol/js/board/internals.js";
import { START } from "../../text/words.js";

/** @import { Cell } from "../../../../protocol/js/types.js" */

const MAX_MARKS = 400;
/** How much of what cannot be read is quoted. */
const QUOTED = 12;

/**
 * The cells of a text such as `h8i9` or `H8, I9`, or what is wrong with it.
 * @param {string} text
 * @param {{rows: number, cols: number}} size
 * @returns {{cells: Cell[], fault?: string}}
 */
export function readStart(text, size) {
  const refuse = (/** @type {string} */ fault) => ({ cells: [], fault });
  const pieces = text.match(/[a-z]\d+|[^\s,]+/gi) ?? [];
  const unreadable = pieces.find((piece) => !/^[a-z]\d+$/i.test(piece));
  if (unreadable) return refuse(START.unreadable([...unreadable].slice(0, QUOTED).join("")));
  if (pieces.length && !hasLetters(size)) return refuse(START.tooWide);
  if (pieces.length > MAX_MARKS) return refuse(START.tooLong(MAX_MARKS));
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const piece of pieces) {
    const cell = cellNamed(size, piece);
    if (!cell) {
      const corner = cellName(size, [0, size.cols - 1]);
      return refuse(START.offBoard(piece.slice(0, QUOTED).toLowerCase(), corner));
    }
    const name = cellName(size, cell);
    if (cells.has(name)) return refuse(START.twice(name));
    cells.set(name, cell);
  }
  return { cells: [...cells.values()] };
}

// Parses a start position that is written as a list of cells, such as `h8 i9 j7`.

import { cellName, hasLetters, parseCell } from "../../../../protocol/js/board/internals.js";
import { info } from "../../info.js";
import { START } from "../../text/home.js";

/** @import { Cell } from "../../../../protocol/js/types.js" */

/** How many characters of invalid input an error message quotes. */
const MAX_QUOTED_CHARS = 12;

/**
 * Parses text such as `h8i9` or `H8, I9`. Returns the cells, or an error message.
 * @param {string} text
 * @param {{rows: number, cols: number}} size
 * @returns {{cells: Cell[], startError?: string}}
 */
export function parseStartPosition(text, size) {
  const fail = (/** @type {string} */ startError) => ({ cells: [], startError });
  const pieces = text.match(/[a-z]\d+|[^\s,]+/gi) ?? [];
  const unreadable = pieces.find((piece) => !/^[a-z]\d+$/i.test(piece));
  if (unreadable)
    return fail(START.unreadable([...unreadable].slice(0, MAX_QUOTED_CHARS).join("")));
  if (pieces.length && !hasLetters(size)) return fail(START.tooWide);
  if (info.max_start && pieces.length > info.max_start) return fail(START.tooLong(info.max_start));
  /** @type {Map<string, Cell>} */
  const cells = new Map();
  for (const piece of pieces) {
    const cell = parseCell(size, piece);
    if (!cell) {
      const corner = cellName(size, [0, size.cols - 1]);
      return fail(START.offBoard(piece.slice(0, MAX_QUOTED_CHARS).toLowerCase(), corner));
    }
    const name = cellName(size, cell);
    if (cells.has(name)) return fail(START.twice(name));
    cells.set(name, cell);
  }
  return { cells: [...cells.values()] };
}

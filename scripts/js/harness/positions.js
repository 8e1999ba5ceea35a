// Positions on a board of 15×15, written as players write them.

import { cellNamed } from "../../../protocol/js/board/coordinates.js";

export const BOARD = { rows: 15, cols: 15 };

/** Each has black to move, and `h8` banned for the reason that names it. */
export const BANNED_AT_H8 = {
  double_three: "f8 a1 g8 c1 h7 e1 h6 g1",
  double_four: "e8 a1 f8 c1 g8 e1 h7 g1 h6 i1 h5 k1",
  overline: "e8 a1 f8 c1 g8 e1 i8 g1 j8 i1",
};

/** The cells of a text such as `h8 i9`. */
export const cellsOf = (text) => text.split(" ").map((name) => cellNamed(BOARD, name));

/** Has a client catch up, and then place each of the marks in a text. */
export async function place(client, text) {
  await client.ping();
  for (const [row, col] of cellsOf(text)) await client.move({ row, col });
}

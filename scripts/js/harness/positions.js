// Test positions on a 15×15 board, in gomoku notation such as `h8`.

import { parseCell } from "../../../protocol/js/board/coordinates.js";

export const BOARD = { rows: 15, cols: 15 };

/** Renju positions in which black is to move and may not play `h8`, keyed by the kind of ban. */
export const BANNED_AT_H8 = {
  double_three: "f8 a1 g8 c1 h7 e1 h6 g1",
  double_four: "e8 a1 f8 c1 g8 e1 h7 g1 h6 i1 h5 k1",
  overline: "e8 a1 f8 c1 g8 e1 i8 g1 j8 i1",
};

/** Parses moves such as `h8 i9` into cells. */
export const cellsOf = (text) => text.split(" ").map((name) => parseCell(BOARD, name));

/** Waits for the client to be up to date, then plays each move in `text`. */
export async function place(client, text) {
  await client.ping();
  for (const [row, col] of cellsOf(text)) await client.move({ row, col });
}

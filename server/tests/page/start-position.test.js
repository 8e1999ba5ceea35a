// Parsing a start position in `h8` notation.

import assert from "node:assert/strict";
import { test } from "node:test";

import { info } from "../../web/info.js";
import { parseStartPosition } from "../../web/screens/home/start-position.js";

info.max_start = 3;

const parse = (text, cols = 15) => parseStartPosition(text, { rows: 15, cols });

test("moves are read in either case, with or without separators", () => {
  const cells = [
    [7, 7],
    [0, 0],
    [14, 14],
  ];
  for (const text of ["h8a15o1", "H8, A15, O1", " h8\na15\to1 "])
    assert.deepEqual(parse(text), { cells });
  assert.deepEqual(parse("", 100), { cells: [] });
});

test("an invalid position has no cells, and says what is wrong", () => {
  for (const [text, message, cols] of [
    ["h8 pass", /“pass” is not a move/],
    ["x".repeat(100), /“x{12}” is not a move/],
    ["p1", /p1 is off this board, which runs from a1 to o15/],
    ["a0", /a0 is off this board/],
    ["h8 H08", /h8 is in the start position twice/],
    ["a1 a2 a3 a4", /at most 3 marks/],
    ["h8", /at most 26 columns/, 27],
  ]) {
    const { cells, startError } = parse(text, cols);
    assert.deepEqual(cells, []);
    assert.match(startError, message);
  }
});

// Which of a player's chat lines are new when the server sends a whole state.

import assert from "node:assert/strict";
import { test } from "node:test";

import { newLinesOf } from "../../web/app/new-lines.js";

test("a line is new only if it comes after those already known, whatever its text", () => {
  const lines = (texts) => texts.map((text) => ({ seat: text === "theirs" ? 2 : 1, text }));
  const added = (known, latest) =>
    newLinesOf(1, lines(known), lines(latest)).map(({ text }) => text);
  assert.deepEqual(added(["gg"], ["gg", "theirs"]), []);
  assert.deepEqual(added(["gg"], ["gg", "gg"]), ["gg"]);
  assert.deepEqual(added(["hi", "theirs", "gg"], ["gg", "bye"]), ["bye"]);
  assert.deepEqual(added([], ["theirs", "gg"]), ["gg"]);
});

// Tests how the board shows and explains the cells that renju forbids to black.

import assert from "node:assert/strict";

import { BANNED_AT_H8, BOARD, cellsOf, place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { seriousViolations } from "./harness/axe.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { againstClient } from "./harness/tab.js";

const H8 = [7, 7];
const hint = (tab) => tab.page.locator("[part=hint]").textContent();

/** Starts a rematch in which the browser tab plays black, and `h8` is a forbidden cell. */
async function asBlack(t, visit, ban, options) {
  const rules = { preset: "renju", start: cellsOf(BANNED_AT_H8[ban]) };
  const [ann, bo] = await againstClient(await Server.start(t), visit, rules, options);
  await ann.resign();
  await ann.offer("rematch");
  await bo.press("Accept");
  await bo.says("Your turn");
  return [ann, bo];
}

browserTest(
  "whoever opens is black, and a banned cell is marked and explained",
  async (t, visit) => {
    const [ann, bo] = await asBlack(t, visit, "double_three");
    await bo.lists(2, "black");
    assert.equal(await bo.coloursAt(cellsOf("f8 a1 h8"), BOARD), "black white red");
    const { x, y } = await bo.pointOf(...H8, BOARD);
    await bo.page.mouse.move(x, y);
    await bo.shows(
      "Black can’t play there: it would make two open threes at once (a double three).",
    );
    assert.deepEqual(await seriousViolations(bo.page), []);
    await bo.page.mouse.move(0, 0);
    await untilEqual(() => hint(bo), "");

    await bo.play(0, 0, BOARD);
    assert.equal(await bo.coloursAt([H8], BOARD), "wood");
    await place(ann, "h8");
  },
);

browserTest("a touch on a banned cell says why, and sends nothing", async (t, visit) => {
  const [, bo] = await asBlack(t, visit, "overline", PHONE);
  await bo.page.evaluate(() => {
    const { client } = document.querySelector("inarow-board");
    globalThis.sent = 0;
    client.move = async () => globalThis.sent++;
  });
  for (let touches = 0; touches < 2; touches++) await bo.pick(...H8, { ...BOARD, how: "tap" });
  await bo.shows("six or more in a row (an overline)");
  await bo.pick(0, 0, { ...BOARD, how: "tap" });
  await bo.shows("Press again to play a15");
  assert.equal(await bo.page.evaluate(() => globalThis.sent), 0);
});

browserTest("the keyboard's cursor has a ban explained, to white too", async (t, visit) => {
  const rules = { preset: "renju", start: cellsOf(BANNED_AT_H8.double_four) };
  const [, bo] = await againstClient(await Server.start(t), visit, rules);
  await bo.shows("Renju · starts from 12 marks");
  await bo.board.press("l");
  for (const key of [...Array(3).fill("ArrowLeft"), ...Array(7).fill("ArrowUp")])
    await bo.board.press(key);
  await bo.announces("h8: banned to black");
  await bo.announces("two fours at once (a double four)");
  await bo.board.press("ArrowUp");
  await until(async () => (await hint(bo)) === "");
});

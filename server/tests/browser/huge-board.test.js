// A board far larger than the screen.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";

const MARKS = 100_000;

/** Runs in the page: counts every call that draws on a canvas, in `globalThis.drawCalls`. */
function countDrawCalls() {
  globalThis.drawCalls = 0;
  for (const name of ["arc", "drawImage", "fill", "fillRect", "lineTo", "rect", "stroke"]) {
    const draw = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      globalThis.drawCalls += 1;
      return draw.apply(this, args);
    };
  }
}

browserTest("100,000 marks on 10,000×10,000 load, pan, zoom and take a move", async (t, visit) => {
  const server = await Server.start(t, { limits: "off" });
  const ann = await visit(server.url, { reducedMotion: "reduce" });
  await ann.choose("Custom", { Rows: 10_000, Columns: 10_000, "Line to win": 1000 });
  await ann.page.getByRole("combobox", { name: "Turns" }).selectOption("free");
  const link = await ann.invite("Ann");
  const { room } = ann;
  await ann.page.goto("about:blank");
  // Fill a solid rectangle of cells. The last mark is at row 2249, column 3399.
  await server.flood(
    room,
    Array.from({ length: MARKS }, (_, n) => [2000 + Math.floor(n / 400), 3000 + (n % 400)]),
  );

  await ann.page.goto(link);
  await ann.says("Move at any time");
  await ann.press("Last move");
  await ann.announces("row 2,250, column 3,400: Flood");

  /** Runs `act`, and waits until the board's picture changes. */
  const redraws = async (act) => {
    const before = await ann.picture();
    await act();
    await until(async () => (await ann.picture()) !== before);
  };
  await ann.page.evaluate(countDrawCalls);
  await redraws(() => ann.board.press("Shift+ArrowUp"));
  const calls = await ann.page.evaluate(() => globalThis.drawCalls);
  assert.ok(calls > 0 && calls < MARKS / 10, `${calls} calls drew what is in view`);

  const { mouse } = ann.page;
  const { x, y, width, height } = await ann.board.boundingBox();
  await mouse.move(x + width / 2, y + height / 2);
  await redraws(async () => {
    await mouse.down();
    await mouse.move(x + width / 4, y + height / 4, { steps: 3 });
    await mouse.up();
  });
  await redraws(() => mouse.wheel(0, 400));
  for (let step = 0; step < 15; step++) await ann.board.press("-");

  for (const key of ["l", "ArrowDown", "Enter"]) await ann.board.press(key);
  await ann.announces("Ann played row 2,251, column 3,400.");
  await untilEqual(async () => (await server.snapshot(room)).state.move_count, MARKS + 1);
});

browserTest("zoomed far out, a white stone's dot has a dark outline", async (t, visit) => {
  const server = await Server.start(t);
  const rules = { size: 10_000, win_length: 5 };
  const [ann, bo] = [server.client(), server.client()];
  await ann.create({ rules });
  await bo.join({ room: ann.room });
  await ann.ping();
  await ann.move({ row: 1000, col: 1000 });
  await bo.ping();
  await bo.move({ row: 5000, col: 5000 });
  await ann.ping();
  // The last move has an outline of its own, so black moves again.
  await ann.move({ row: 9000, col: 9000 });
  const tab = await visit(`${server.url}/?room=${ann.room}`, { reducedMotion: "reduce" });
  for (let step = 0; step < 25; step++) await tab.board.press("-");
  await tab.settledPicture();
  const [darkest, lightest] = await tab.board.evaluate((canvas) => {
    const pen = new OffscreenCanvas(40, 40).getContext("2d");
    pen.drawImage(canvas, 20 - canvas.width / 2, 20 - canvas.height / 2);
    const blues = pen.getImageData(0, 0, 40, 40).data.filter((_, index) => index % 4 === 2);
    return [Math.min(...blues), Math.max(...blues)];
  });
  assert.ok(darkest < 40 && lightest > 200, `${darkest} to ${lightest}`);
});

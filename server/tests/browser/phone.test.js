// Tests the page on phone screens, in portrait and landscape.

import assert from "node:assert/strict";

import { readQr } from "../../../scripts/js/harness/packages.js";
import { place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { againstClient } from "./harness/tab.js";

const SIZES = [
  [320, 480],
  [375, 553],
  [844, 340],
  [802, 293],
  [683, 325],
];
const LONG_NAME = "Wolfeschlegelsteinhausenbergerdo";

/** Runs in the page. Lists the visible controls that are too small to tap, and any overflow. */
function faults() {
  const root = document.documentElement;
  const controls = [...document.querySelectorAll("a, button, input, select")];
  const small = controls.filter((control) => {
    const { width, height } = (control.closest(".check") ?? control).getBoundingClientRect();
    return width > 0 && Math.min(width, height) < 43.5;
  });
  const isRoom = document.querySelector(".room");
  const overflows = root.scrollWidth > innerWidth || (isRoom && root.scrollHeight > innerHeight);
  return [...small.map((control) => control.outerHTML), ...(overflows ? ["overflow"] : [])];
}

/** Runs in the page. Returns whether an element is fully on screen with its centre uncovered. */
function isInView(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const over = element.getRootNode().elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return (
    left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && element.contains(over)
  );
}

browserTest("the board, both clocks and an offer are in view at every size", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.client();
  const rules = { preset: "connect6", clock: { initial_ms: 3_600_000, turn_ms: 600_000 } };
  await ann.create({ rules, name: LONG_NAME });
  const bo = await visit(`${server.url}/?room=${ann.room}`, PHONE);
  await bo.join("Bo");
  await ann.move({ row: 9, col: 9 });
  await ann.offer("undo");
  await bo.button("Accept").waitFor();
  const clocks = await bo.players.getByRole("timer").all();
  assert.equal(clocks.length, 2);

  for (const [width, height] of SIZES) {
    await bo.page.setViewportSize({ width, height });
    await bo.settledPicture();
    const buttons = ["Accept", "Decline", "Resign", "Chat"].map((name) => bo.button(name));
    for (const part of [bo.board, ...clocks, ...buttons])
      assert.ok(await part.evaluate(isInView), `${part} at ${width}×${height}`);
    assert.deepEqual(await bo.page.evaluate(faults), [], `${width}×${height}`);
    const box = await bo.board.boundingBox();
    assert.ok(Math.min(box.width, box.height) > 0.75 * Math.min(width, height));

    await bo.board.press("l");
    await bo.board.press("ArrowRight");
    assert.equal(
      await bo.page.locator("inarow-board [aria-live] p").last().textContent(),
      "k10: empty",
    );
  }
});

browserTest(
  "the choice of colour is in view, with all its words, at every size",
  async (t, visit) => {
    const server = await Server.start(t);
    const ann = server.client();
    await ann.create({ rules: { preset: "gomoku-swap2" }, name: LONG_NAME });
    const bo = await visit(`${server.url}/?room=${ann.room}`, PHONE);
    await bo.join("Bo");
    await place(ann, "h8 i9 j7");
    await bo.says("Your choice");
    const advice = bo.page.locator(".prompt p");
    for (const [width, height] of SIZES) {
      await bo.page.setViewportSize({ width, height });
      await bo.settledPicture();
      const buttons = ["Play black", "Play white", "Resign"].map((name) => bo.button(name));
      for (const part of [bo.board, advice, ...buttons])
        assert.ok(await part.evaluate(isInView), `${part} at ${width}×${height}`);
      assert.ok(await advice.evaluate((words) => words.scrollHeight <= words.clientHeight + 1));
      assert.deepEqual(await bo.page.evaluate(faults), [], `${width}×${height}`);
    }
  },
);

browserTest("the home screen and an invitation fit, with large targets", async (t, visit) => {
  const server = await Server.start(t);
  await server
    .client()
    .create({ name: LONG_NAME, public: true, rules: { size: 1000, players: 9 } });
  const ann = await visit(server.url, { ...PHONE, viewport: { width: 320, height: 480 } });
  await ann.choose("Custom", { Players: 4 });
  await ann.page.getByText(LONG_NAME).waitFor();
  assert.deepEqual(await ann.page.evaluate(faults), []);
  await ann.invite("Ann");
  assert.deepEqual(await ann.page.evaluate(faults), []);
});

browserTest(
  "chat is one tap away, counts what is unread, and keeps to its end",
  async (t, visit) => {
    const server = await Server.start(t, { limits: "off" });
    const [ann, bo] = await againstClient(server, visit, {}, PHONE);
    for (let line = 1; line <= 20; line++) await ann.chat(`line ${line}`);
    await bo.press("Chat, 20 unread");
    await ann.offer("draw");
    await ann.chat("the last line");
    await until(() => bo.page.getByText("the last line").evaluate(isInView));
    await bo.press("Close chat");
    await bo.button("Chat").waitFor();
  },
);

browserTest("an invitation goes to the share sheet, and shows as a QR code", async (t, visit) => {
  const ann = await visit((await Server.start(t)).url, PHONE);
  await ann.page.evaluate(() => (navigator.share = async (data) => (globalThis.shared = data)));
  const link = await ann.invite("Ann");
  await ann.press("Share");
  const shared = await until(() => ann.page.evaluate(() => globalThis.shared));
  assert.deepEqual(shared, { text: "Play with me: Tic-tac-toe", url: link });

  await ann.press("QR code");
  const code = ann.page.getByRole("dialog").locator("canvas");
  const { width, data } = await code.evaluate((canvas) => {
    const large = new OffscreenCanvas(canvas.width * 4, canvas.height * 4);
    const pen = Object.assign(large.getContext("2d"), { imageSmoothingEnabled: false });
    pen.drawImage(canvas, 0, 0, large.width, large.height);
    return {
      width: large.width,
      data: [...pen.getImageData(0, 0, large.width, large.height).data],
    };
  });
  assert.equal(readQr(Uint8ClampedArray.from(data), width, width).data, link);
});

browserTest("a name is clipped to its line, whatever is stacked on it", async (t, visit) => {
  const server = await Server.start(t);
  const [, bo] = await againstClient(server, visit, {}, PHONE);
  for (const name of [bo.players.locator("bdi").first(), bo.page.locator("h1 .ellipsis")])
    assert.equal(await name.evaluate((element) => getComputedStyle(element).overflowY), "hidden");
});

browserTest(
  "a tall phone, or one on its side, shows four clocks and an offer",
  async (t, visit) => {
    const server = await Server.start(t);
    const rules = { size: 9, players: 4, clock: { initial_ms: 600_000 } };
    const [ann, bo] = await againstClient(server, visit, rules, PHONE);
    for (const name of ["Cy", "Di"]) await server.client().join({ room: ann.room, name });
    await ann.ping();
    await ann.offer("draw");
    await bo.button("Accept").waitFor();
    for (const [width, height] of [
      [390, 780],
      [844, 340],
    ]) {
      await bo.page.setViewportSize({ width, height });
      await bo.settledPicture();
      for (const part of [...(await bo.players.getByRole("timer").all()), bo.button("Accept")])
        assert.ok(await part.evaluate(isInView), `${part} at ${width}×${height}`);
    }
  },
);

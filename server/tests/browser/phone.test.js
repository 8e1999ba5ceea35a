// Tests the page on phone screens, in portrait and landscape.

import assert from "node:assert/strict";

import { load } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { faults, isInView } from "./harness/layout.js";
import { againstClient } from "./harness/tab.js";

const { default: readQr } = await load("jsqr");

const LONG_NAME = "Wolfeschlegelsteinhausenbergerdo";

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

// How the page notifies a player: sounds, dialogs and connection failures.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import { againstClient } from "./harness/tab.js";

const banner = (tab, hasText) => tab.page.getByRole("status").filter({ hasText });
const clockOf = (tab) => tab.players.first().getByRole("timer").innerText();

browserTest("a move, low time and the end each sound, unless muted", async (t, visit) => {
  const [ann, bo] = await againstClient(await Server.start(t), visit, {
    clock: { initial_ms: 14_000, increment_ms: 60_000 },
  });
  await bo.recordTones();
  const tones = () => bo.tones();
  await ann.move({ row: 0, col: 0 });
  await untilEqual(tones, "330 1250 988 988 988");
  await ann.resign();
  await until(async () => (await tones()).endsWith("784 659 523"));

  const before = await tones();
  await bo.press("Settings");
  await bo.field("Sound").uncheck();
  await bo.answer("Close");
  await ann.offer("rematch");
  await bo.press("Accept");
  await bo.play(1, 1);
  assert.equal(await tones(), before);
});

browserTest("a dialog outlasts redraws, and closes when the game ends", async (t, visit) => {
  const [ann, bo] = await againstClient(await Server.start(t), visit, {});
  await bo.press("Resign");
  await ann.move({ row: 0, col: 0 });
  await until(async () => (await bo.page.title()) === "● Your turn · inarow");
  assert.ok(await bo.button("Keep playing").isVisible());
  await ann.resign();
  await bo.page.getByRole("dialog").waitFor({ state: "hidden" });
});

browserTest("an offer to several says who has yet to agree", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await againstClient(server, visit, { size: 5, players: 3 });
  const cy = server.client();
  await cy.join({ room: ann.room, name: "Cy" });
  await bo.press("Draw");
  await bo.shows("You offered a draw. Waiting for Ann and Cy.");
  await until(() => ann.state.offer);
  await ann.offer("draw");
  await bo.shows("You offered a draw. Waiting for Cy.");
  await cy.decline();
  await bo.alerts("Cy declined the draw.");
});

browserTest(
  "a silent connection is reported, and the clocks are marked stale",
  async (t, visit) => {
    const server = await Server.start(t);
    const via = await Wire.to(t, server);
    const [, bo] = await againstClient(server, visit, { clock: { initial_ms: 600_000 } }, { via });
    await bo.says("Ann to move");
    via.allow({ down: 0 });
    await banner(bo, "not answering").waitFor();
    assert.match(await clockOf(bo), /^~\d/);
    via.allow({});
    await banner(bo, "not answering").waitFor({ state: "detached" });
    assert.match(await clockOf(bo), /^\d/);
  },
);

browserTest("a move made offline shows as pending, and then as not sent", async (t, visit) => {
  const server = await Server.start(t);
  const via = await Wire.to(t, server);
  const [ann, bo] = await againstClient(server, visit, {}, { via, ...OUTAGE });
  await bo.page.clock.install();
  await ann.move({ row: 0, col: 0 });
  await bo.says("Your turn");
  await bo.page.context().setOffline(true);
  await banner(bo, "Reconnecting").waitFor();
  await bo.pick(1, 1);
  await bo.shows("Sending b2…");
  await bo.page.clock.fastForward(30_000);
  await bo.shows("Your move b2 was not sent.");

  await bo.page.context().setOffline(false);
  await banner(bo, "Reconnecting").waitFor({ state: "detached" });
  assert.equal((await server.snapshot(ann.room)).state.move_count, 1);
  await bo.play(2, 2);
});

browserTest("while the server is down, it is looked for over HTTP", async (t, visit) => {
  const server = await Server.start(t, { store: "inarow.db" });
  const via = await Wire.to(t, server);
  const [, bo] = await againstClient(server, visit, {}, { via, ...OUTAGE });
  let [sockets, looks] = [0, 0];
  bo.page.on("websocket", () => sockets++).on("requestfailed", () => looks++);
  await server.stop("SIGKILL");
  await until(() => looks >= 4);
  assert.equal(sockets, 1);
  await server.launch();
  await banner(bo, "Reconnecting").waitFor({ state: "detached" });
});

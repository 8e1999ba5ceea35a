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

browserTest("an offer's maker is told who has yet to agree, and how it ended", async (t, visit) => {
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
  await bo.press("Draw");
  await until(() => ann.state.offer);
  await ann.move({ row: 0, col: 0 });
  await bo.alerts("A move was made, so the draw offer is no longer open.");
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

browserTest(
  "after a long outage, the page says what arrived and keeps what did not",
  async (t, visit) => {
    const server = await Server.start(t);
    const via = await Wire.to(t, server);
    const [ann, bo] = await againstClient(server, visit, {}, { via, ...OUTAGE });
    const hint = bo.page.locator("[part=hint]");
    const setOffline = async (isOffline) => {
      await bo.page.context().setOffline(isOffline);
      await banner(bo, "Reconnecting").waitFor({ state: isOffline ? "visible" : "detached" });
    };
    await bo.page.clock.install();
    await ann.move({ row: 0, col: 0 });
    await bo.says("Your turn");
    await setOffline(true);
    await bo.pick(1, 1);
    await bo.shows("Sending b2…");
    for (const line of ["first", "second"]) await bo.say(line);
    await bo.page.clock.fastForward(30_000);
    await bo.shows("Your move b2 may not have been sent.");
    await setOffline(false);
    await bo.shows("Your move b2 was not sent.");
    for (const line of ["first", "second"]) await bo.press(`Send again: ${line}`);
    await untilEqual(() => ann.state.chat.map(({ text }) => text), ["first", "second"]);
    assert.equal(ann.state.move_count, 1);

    via.allow({ down: 0 });
    await bo.pick(2, 2);
    await until(() => ann.state.move_count === 2);
    await setOffline(true);
    via.cut();
    await bo.page.clock.fastForward(30_000);
    await bo.shows("Your move c1 may not have been sent.");
    await setOffline(false);
    await bo.says("Ann to move");
    await hint.waitFor({ state: "hidden" });
  },
);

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

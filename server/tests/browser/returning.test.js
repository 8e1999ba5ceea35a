// Returning to a seat: from another tab, after a reload, and after a network or server failure.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import { againstClient, playTopRow, twoPlayers } from "./harness/tab.js";

browserTest(
  "a second tab joins as another player, and a reload keeps each seat",
  async (t, visit) => {
    const ann = await visit((await Server.start(t)).url);
    const bo = await ann.another(await ann.invite("Ann"));
    await bo.join("Bo");
    await Promise.all([ann.page.reload(), bo.page.reload()]);
    await playTopRow(ann, bo);
    await ann.says("You win");
    await bo.says("Ann wins");
  },
);

browserTest("a reload in mid-game returns to the seat and the marks", async (t, visit) => {
  const [ann, bo] = await twoPlayers(visit, (await Server.start(t)).url);
  await ann.play(1, 1);
  await bo.page.reload();
  await bo.says("Your turn");
  await bo.pick(1, 1);
  await bo.alerts("taken");
  await bo.play(0, 0);
  await ann.says("Your turn");
});

browserTest("a browser that is opened again returns to the seat", async (t, visit) => {
  const [ann, bo] = await twoPlayers(visit, (await Server.start(t)).url);
  const [link, storageState] = [ann.page.url(), await ann.page.context().storageState()];
  await ann.page.context().close();
  await bo.lists(1, /offline/i);
  await (await visit(link, { storageState })).play(1, 1);
  await bo.says("Your turn");
});

browserTest("a tab whose seat is taken over says so, and can take it back", async (t, visit) => {
  const [ann] = await twoPlayers(visit, (await Server.start(t)).url);
  const other = await ann.another(ann.page.url());
  await other.press("Continue as Ann");
  await ann.says("another tab");
  await ann.press("Play here");
  await other.says("another tab");
  await ann.play(1, 1);
});

browserTest("a game heals by itself after the server is killed", async (t, visit) => {
  const server = await Server.start(t, { store: "inarow.db" });
  const [ann, bo] = await twoPlayers(visit, (await Wire.to(t, server)).url, OUTAGE);
  await ann.play(0, 0);
  await bo.says("Your turn");

  await server.stop("SIGKILL");
  const banner = bo.page.getByRole("status").filter({ hasText: "Reconnecting" });
  await banner.waitFor();
  await bo.pick(1, 0);
  await server.launch();
  await banner.waitFor({ state: "hidden" });
  await ann.play(0, 1);
  await bo.play(1, 1);
  await ann.play(0, 2);
  await bo.says("Ann wins");
});

browserTest("a page goes back with a server that is restored from a backup", async (t, visit) => {
  const server = await Server.start(t, { store: "inarow.db" });
  const [ann, bo] = await twoPlayers(visit, (await Wire.to(t, server)).url, OUTAGE);
  await ann.play(0, 0);
  const restore = server.backUp();
  await bo.play(1, 1);
  await ann.says("Your turn");

  await restore();
  await ann.says("Bo to move");
  await bo.play(2, 2);
  await ann.play(1, 1);
});

browserTest("a move shows before the server has it", async (t, visit) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const [ann, bo] = await twoPlayers(visit, wire.url, { hasTouch: true });
  await ann.says("Your turn");
  const before = await ann.picture();
  wire.allow({ up: 0 });
  await ann.pick(1, 1, { how: "tap" });
  await until(async () => (await ann.picture()) !== before);
  assert.equal((await server.snapshot(ann.room)).state.move_count, 0);
  wire.allow({});
  await bo.says("Your turn");
});

browserTest("a reload while Join is unanswered returns to the seat", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.client();
  await ann.create({ name: "Ann" });
  const bo = await visit("about:blank");
  let isHeard = false;
  await bo.page.routeWebSocket(/v1\/ws/, (near) => {
    const far = near.connectToServer();
    far.onMessage((text) => (isHeard || !text.includes('"token":"')) && near.send(text));
  });
  await bo.page.goto(`${server.url}/?room=${ann.room}`);
  await bo.press("Join game");
  await until(() => ann.state.status.state === "playing");
  isHeard = true;
  await bo.page.reload();
  await bo.lists(2, "you");
});

browserTest("a second tab whose seat was freed leaves the first tab's alone", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const ann = await visit(server.url);
  await ann.choose("Custom", { Players: 3 });
  const link = await ann.invite("Ann");
  const bo = await ann.another(link);
  await bo.join("Bo");
  await bo.page.goto("about:blank");
  await ann.press("Remove: Bo");
  await ann.lists(2, "Open seat");
  await bo.page.goto(link);
  await bo.alerts("Your seat was given up");
  await ann.lists(1, "you");
});

browserTest(
  "a tab that was offline while another device took its seat is told",
  async (t, visit) => {
    const server = await Server.start(t);
    const wire = await Wire.to(t, server);
    const [ann, bo] = await againstClient(server, visit, {}, { via: wire, ...OUTAGE });
    const guest = await bo.page.evaluate(() => JSON.parse(localStorage.getItem("inarow:/:guest")));
    wire.isDown = true;
    wire.cut();
    await server.player(guest.credential).join({ room: ann.room });
    wire.isDown = false;
    await bo.shows("opened it on another device");
    await bo.press("Back to the game");
    await bo.lists(2, "you");
  },
);

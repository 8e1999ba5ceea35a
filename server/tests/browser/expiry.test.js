// The warning that a room will expire. Only a cluster says when, so these tests add that to each state.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { browserTest } from "./harness/browser.js";

const HOUR_MS = 3_600_000;

async function watchExpiring(t, visit, rules, inMs) {
  const server = await Server.start(t);
  const [ann] = await server.game(rules);
  const tab = await visit(server.url);
  const expiry = `"state":{"expires_at":${Date.now() + inMs},`;
  await tab.page.routeWebSocket(/ws$/, (socket) =>
    socket.connectToServer().onMessage((text) => socket.send(text.replace('"state":{', expiry))),
  );
  await tab.page.goto(`${server.url}/?room=${ann.room}`);
  await tab.says("Ann to move");
  return tab;
}

browserTest("a room warns as its last day begins, and again near the end", async (t, visit) => {
  const tab = await watchExpiring(t, visit, {}, 25 * HOUR_MS);
  const warning = tab.page.getByText("This room expires");
  const skip = (ms) =>
    tab.page.evaluate((ms) => {
      const { now } = Date;
      Date.now = () => now() + ms;
    }, ms);
  assert.equal(await warning.count(), 0);
  await skip(2 * HOUR_MS);
  await tab.shows(/This room expires on .*, even in mid-game/);
  await tab.press("OK");
  await warning.waitFor({ state: "detached" });
  await skip(22.5 * HOUR_MS);
  await tab.shows(/This room expires in \d+ min/);
});

browserTest("a room warns sooner if its clocks could outlast it", async (t, visit) => {
  const tab = await watchExpiring(t, visit, { clock: { initial_ms: 48 * HOUR_MS } }, 72 * HOUR_MS);
  await tab.shows("This room expires on");
});

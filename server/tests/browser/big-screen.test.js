// Tests that the big screen shows everything without scrolling, whatever the field and the projector.

import assert from "node:assert/strict";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, roundOf } from "../../../scripts/js/harness/tournaments.js";
import { browserTest } from "./harness/browser.js";
import { EXPECTED_4XX, assertAccessible } from "./harness/tournaments.js";

const PROJECTORS = [
  { width: 1280, height: 720 },
  { width: 1024, height: 768 },
  { width: 1920, height: 1080 },
];
const NAME = "The Wednesday Evening Gomoku and Renju Club Winter Championship";
const FIELDS = [
  { players: 3, system: "round-robin", games_per_pairing: 2 },
  { players: 15, system: "round-robin" },
  { players: 20, system: "round-robin" },
  { players: 64, system: "round-robin" },
  { players: 11, system: "swiss" },
  { players: 255, system: "swiss" },
];

/** Runs in the page. Lists whatever is outside the window, or overflows the part that holds it. */
function findCutOffParts() {
  const parts = document.querySelectorAll("html, main, .column, .card, .scroller, .small-boards");
  return [...parts]
    .filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1)
    .map((it) => it.className || it.localName);
}

async function assertNothingCutOff({ page }, what) {
  for (const size of PROJECTORS) {
    await page.setViewportSize(size);
    assert.deepEqual(await page.evaluate(findCutOffParts), [], JSON.stringify({ ...what, size }));
  }
}

browserTest("nothing on the big screen is cut off", async (t, visit) => {
  const { host, url } = await Server.start(t, { ...KEYS, limits: "off" });
  const tab = await visit(url, EXPECTED_4XX);
  for (const field of FIELDS) {
    const { players, ...request } = field;
    const { id } = await host.createTournament({ ...FRIDAY, name: NAME, ...request });
    const enter = (_, index) =>
      host.enterTournament(id, `u${index}`, { name: `${index} Wolfgang Maximilian Moor` });
    await Promise.all(Array.from({ length: players }, enter));
    await tab.page.goto(`${url}/?tournament=${id}&projector`);
    await tab.shows(`${players} players`);
    await assertNothingCutOff(tab, field);

    await host.startTournament(id);
    const { games } = await roundOf(host, id, 1);
    for (const { game_id } of games.slice(0, 5)) await host.correctResult(id, game_id, [0.5, 0.5]);
    await host.withdrawFromTournament(id, games[0].players[0]);
    await tab.shows("removed");
    await assertNothingCutOff(tab, field);
    await tab.press("Cross-table");
    await tab.shows("marks a corrected result");
    await assertNothingCutOff(tab, field);
  }
  await assertAccessible(tab);
});

browserTest("the big screen invites entries only while a pairing is left", async (t, visit) => {
  const { host, url } = await Server.start(t, KEYS);
  const { id } = await host.createTournament({ ...FRIDAY, rounds: 1 });
  for (const name of ["Ann", "Bo"]) await host.enterTournament(id, name, { name });
  const tab = await visit(`${url}/?tournament=${id}&projector`);
  await tab.shows("Scan to enter");
  await host.startTournament(id);
  await tab.shows("Scan to follow");
});

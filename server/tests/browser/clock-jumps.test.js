// Timestamps and countdowns while the server's system clock jumps, simulated with libfaketime.

import assert from "node:assert/strict";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { browserTest } from "./harness/browser.js";

const HOUR_S = 3600;
const CLOCK_MS = 600_000;
/** The tolerance for times: far below any simulated clock jump, but above a slow test's duration. */
const SLACK_MS = 60_000;

async function start(t, errorSeconds) {
  const server = new Server(t, { ...KEYS, store: "inarow.db", "away-grace": "10m" });
  server.setDateError(errorSeconds);
  await server.launch();
  return server;
}

function assertDated(date, errorSeconds) {
  const error = date - Date.now();
  assert.ok(Math.abs(error - 1000 * errorSeconds) < SLACK_MS, `the date is ${error} ms off`);
}

/** Asserts that a countdown from `CLOCK_MS` is still near its start, and is running. */
async function assertRunning(read) {
  const before = await read();
  assert.ok(before > CLOCK_MS - SLACK_MS && before <= CLOCK_MS, `${before} ms are left`);
  await until(async () => (await read()) < before - 100);
}

browserTest("a game's clocks run on through steps of the date and restarts", async (t, visit) => {
  if (process.platform !== "linux") return t.skip("libfaketime is set up only for Linux");
  const server = await start(t, 3 * HOUR_S);
  const wire = await Wire.to(t, server);
  const [ann, bo] = await server.game({ clock: { initial_ms: CLOCK_MS } }, wire);
  bo.close();
  await until(() => ann.graceLeft(2));
  const tab = await visit(`${wire.url}/?room=${ann.room}`, { expectedErrors: /./ });
  const events = [];
  ann.on("event", (event) => events.push(event));
  const clockOnServer = async () => (await server.snapshot(ann.room)).state.status.clocks_ms[0];

  for (const [hours, restarts] of [[0], [5], [-1, true], [9, true]]) {
    if (restarts) await server.stop("SIGKILL");
    server.setDateError(hours * HOUR_S);
    if (restarts) await server.launch();
    const text = `Now ${hours} hours off`;
    await ann.chat(text);
    assertDated(events.at(-1).at, hours * HOUR_S);
    const { headers } = await fetch(`${server.url}/v1/info`);
    assertDated(Date.parse(headers.get("Date")), hours * HOUR_S);
    for (const read of [clockOnServer, () => ann.clocks()[0], () => ann.graceLeft(2)]) {
      await assertRunning(read);
    }
    await tab.shows(text);
    await tab.shows(/\b9:[0-5]\d\b/);
  }
});

browserTest(
  "a break keeps its length through a correction of the date and a restart",
  async (t) => {
    if (process.platform !== "linux") return t.skip("libfaketime is set up only for Linux");
    const server = await start(t, -3 * HOUR_S);
    const { id } = await server.host.createTournament({
      name: "Cup",
      system: "round-robin",
      rules: { clock: { initial_ms: CLOCK_MS } },
      games_per_pairing: 2,
      start_within_ms: 1,
      break_ms: 1000 * HOUR_S,
    });
    for (const player of ["ann", "bo"]) await server.host.enterTournament(id, player);
    await server.host.startTournament(id);
    const nextRoundAt = async () => (await server.host.tournament(id)).next_round_at;
    await until(nextRoundAt);

    server.setDateError(0);
    assertDated(await nextRoundAt(), HOUR_S);
    await server.stop("SIGTERM");
    await server.launch();
    assertDated(await nextRoundAt(), HOUR_S);
  },
);

// A rolling upgrade from an earlier build, with games running in the library and on the page.
// It needs that build, so it runs only by hand: docs/developing.md has the command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { ROOT, Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { browserTest } from "../browser/harness/browser.js";
import { againstClient } from "../browser/harness/tab.js";

const { EARLIER } = process.env;
assert.ok(EARLIER, "set EARLIER to the path of an earlier build");

/** An old node has none of the new routes, and the browser logs each refusal. */
const expectedErrors = /^WebSocket connection to .* failed|^Failed to load resource/;

async function startNats(t) {
  const spare = createServer();
  await once(spare.listen(0, "127.0.0.1"), "listening");
  const { port } = spare.address();
  await once(spare.close(), "close");
  const folder = mkdtempSync(join(tmpdir(), "inarow-"));
  const binary = execFileSync(join(ROOT, "scripts/get-nats"), { encoding: "utf8" }).trim();
  const flags = ["-js", "-sd", folder, "-a", "127.0.0.1", "-p", `${port}`];
  const nats = spawn(binary, flags, { stdio: "ignore" });
  t.after(async () => {
    nats.kill("SIGKILL");
    await once(nats, "exit");
    rmSync(folder, { recursive: true });
  });
  return `nats://127.0.0.1:${port}`;
}

/** A balancer that takes the nodes that are up in turn, unless it is `pinned` to one. */
async function balance(t, nodes) {
  let turn = 0;
  const balancer = {
    get port() {
      const up = nodes.filter((node) => node.port);
      return (this.pinned ?? up[turn++ % up.length]).port;
    },
  };
  return Object.assign(balancer, { wire: await Wire.to(t, balancer) });
}

browserTest("games go on through a rolling upgrade", async (t, visit) => {
  const settings = { store: await startNats(t), limits: "off" };
  const nodes = await Promise.all([0, 1, 2].map(() => Server.start(t, settings, EARLIER)));
  const balancer = await balance(t, nodes);
  const { wire } = balancer;
  const rules = { size: 99, win_length: 50, clock: { initial_ms: 600_000 } };

  const games = [];
  const addGame = async (credentials = []) => {
    const pair = [0, 1].map((index) => nodes[0].client(wire, credentials[index]));
    await pair[0].create({ rules });
    await pair[1].join({ room: pair[0].room });
    games.push(pair);
  };
  const playEverywhere = async () => {
    for (const pair of games) {
      for (const [row, client] of pair.entries()) {
        await untilEqual(() => client.state.status.turn, client.seat);
        await client.move({ row, col: client.state.move_count });
      }
    }
  };
  const upgrade = async (index) => {
    await nodes[index].stop("SIGTERM");
    await playEverywhere();
    nodes[index] = await Server.start(t, settings);
    wire.cut();
    await playEverywhere();
  };

  for (let count = 0; count < 6; count++) await addGame();
  await playEverywhere();
  await upgrade(0);

  // What is made at a new node can be of a format that the old ones refuse.
  balancer.pinned = nodes[0];
  await addGame([1, 2].map((number) => `g_${`${number}`.repeat(22)}`));
  const [ann, bo] = await againstClient(nodes[0], visit, {}, { via: wire, expectedErrors });
  const reply = async (col) => {
    await untilEqual(() => ann.state.status.turn, 1);
    await ann.move({ row: 0, col });
    await bo.play(1, col);
  };
  balancer.pinned = nodes[1];
  const { attempts } = wire;
  wire.cut();
  await until(() => wire.attempts > attempts + 2 * games.length);
  balancer.pinned = null;
  await reply(0);
  await playEverywhere();

  await upgrade(1);
  await reply(1);
  await upgrade(2);
  await ann.move({ row: 0, col: 2 });
  await bo.says("Ann wins");
  for (const [first] of games) {
    await untilEqual(() => first.state.status.turn, 1);
    assert.deepEqual((await nodes[0].snapshot(first.room)).state.moves, first.state.moves);
  }
});

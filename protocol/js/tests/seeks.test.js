// Waiting for a match in the lobby, against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";

const lobby = async (server) => (await (await fetch(`${server.url}/v1/rooms`)).json()).rooms;

test("a program's seek can be joined as listed, and a spectator's state gets none of its chat", async (t) => {
  const server = await Server.start(t);
  const bot = server.client(server, undefined, { program: true });
  const [ann, spectator] = [server.client(), server.client()];
  await bot.match();
  const [seek] = await lobby(server);
  await spectator.watch(seek);
  await ann.join(seek);
  await ann.chat("hello");
  await Promise.all([bot.ping(), spectator.ping()]);
  assert.deepEqual([bot.state.chat.length, spectator.state.chat.length], [1, 0]);
  assert.deepEqual(
    spectator.state.lineup.map(({ program }) => program),
    [true, undefined],
  );
});

test("a seeker whose link stalls leaves the lobby, and is matched once it recovers", async (t) => {
  const server = await Server.start(t, { "ping-after": "500ms", "drop-after": "5s" });
  const wire = await Wire.to(t, server);
  const [ann, bo] = [server.client(wire), server.client()];
  await ann.match();
  // The server's first ping arrives before the first answer, and the client's pong before the second.
  await ann.ping();
  await ann.ping();
  wire.allow({ up: 0, down: 0 });
  await until(async () => (await lobby(server)).length === 0);
  await bo.match();
  assert.equal(bo.state.game, 0);

  wire.allow({});
  await untilEqual(() => [ann.state.game, ann.seat, wire.attempts], [1, 2, 1]);
});

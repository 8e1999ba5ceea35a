// Tests the live lists of `Subscription`, and countdowns under a clock that limits only each turn.

import assert from "node:assert/strict";
import { test } from "node:test";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { WebSocket } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { Subscription, guestCredential } from "../inarow.js";

const DAY_MS = 86_400_000;

test("the lists follow a slow game from the lobby to the player's turn, across a restart", async (t) => {
  const server = await Server.start(t, { store: "inarow.db" });
  const wire = await Wire.to(t, server);
  const credential = guestCredential();
  const lists = new Subscription(wire.url, { credential, lobby: true, WebSocket });
  t.after(() => lists.close());
  const ann = server.client(wire);
  await ann.create({ rules: { clock: { turn_ms: DAY_MS } }, public: true });
  await until(() => lists.lobby?.rooms[0]?.room === ann.room && lists.mine);
  assert.deepEqual(lists.mine.rooms, []);

  const bo = server.player(credential);
  await bo.join({ room: ann.room });
  assert.equal(bo.clocks(), null);
  assert.ok(bo.turnLeft() > DAY_MS / 2 && bo.turnLeft() <= DAY_MS);
  bo.close();
  lists.subscribe({ lobby: false });
  await until(() => lists.mine.rooms[0]?.status.turn === 1);

  await server.stop("SIGKILL");
  await server.launch();
  await ann.move({ row: 0, col: 0 });
  await until(() => lists.mine.rooms[0].status.turn === 2);
  assert.equal(lists.lobby, null);
});

test("a failing credential function is called again, and a refused credential closes", async (t) => {
  const server = await Server.start(t, KEYS);
  const wire = await Wire.to(t, server);
  const answers = [new Error("the site is down"), jwt({ sub: "ann" }), jwt({ sub: "ann", exp: 1 })];
  const credential = () => {
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return answer;
  };
  const lists = new Subscription(wire.url, { credential, WebSocket });
  t.after(() => lists.close());
  await until(() => lists.mine);
  assert.deepEqual([lists.player, lists.connection], ["ann", "open"]);

  wire.cut();
  await until(() => lists.connection === "closed");
  assert.equal(lists.closeReason.why, "expired");
});

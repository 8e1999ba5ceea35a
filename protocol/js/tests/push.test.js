// Tests Web Push from `Api.subscribeToPush` to the decrypted message. A player's messages keep their
// order, so each expected message also shows that nothing else was sent before it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PushService } from "../../../scripts/js/harness/push-service.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people, roundOf } from "../../../scripts/js/harness/tournaments.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";

/** Starts a server with two guests. Bo has subscribed with his phone. */
async function start(t, settings) {
  const service = await PushService.start(t);
  const server = await Server.start(t, { "push-origins": service.url, ...settings });
  const [ann, bo] = await people(server, ["Ann", "Bo"]);
  const { push_key } = await (await fetch(`${server.url}/v1/info`)).json();
  const phone = service.subscribe(push_key);
  await bo.api.subscribeToPush(bo.player, phone);
  return { server, ann, bo, phone };
}

const untilBoIsOffline = ({ state }) => until(() => !state.seats[1].online);

test("a round, a challenge and a turn each send one message, also after a restart", async (t) => {
  const { server, ann, bo, phone } = await start(t, { store: "inarow.db" });
  const { id } = await ann.api.createTournament(FRIDAY);
  for (const person of [ann, bo]) await person.enter(id);
  await ann.api.startTournament(id);
  const [game] = (await roundOf(ann.api, id, 1)).games;
  const round = { what: "round", room: game.room };
  assert.deepEqual(await phone.next(), { message: round, sub: "https://127.0.0.1" });

  await ann.client.create({ rules: { clock: { turn_ms: 86_400_000 } }, invite: [bo.player] });
  const { room } = ann.client;
  assert.deepEqual((await phone.next()).message, { what: "challenge", room });
  await bo.client.join({ room });
  await server.stop("SIGKILL");
  await server.launch();
  const annAgain = server.player(ann.credential);
  await annAgain.join({ room });
  await annAgain.move({ row: 0, col: 0 });
  assert.deepEqual((await phone.next()).message, { what: "turn", room });
});

test("a phone that slept in the room is called, and one that saw its turn is not", async (t) => {
  const sub = "mailto:club@example.org";
  const { server, ann, bo, phone } = await start(t, { "push-contact": sub });
  await ann.client.create({});
  await bo.client.join({ room: ann.client.room });
  await ann.client.move({ row: 0, col: 0 });
  bo.client.close();
  await untilBoIsOffline(ann.client);

  const wire = await Wire.to(t, server);
  const [awake, asleep] = [server.player(ann.credential), server.client(wire, bo.credential)];
  await awake.create({});
  await asleep.join({ room: awake.room });
  wire.allow({ up: 0, down: 0 });
  await awake.move({ row: 0, col: 0 });
  wire.isDown = true;
  wire.cut();
  assert.deepEqual(await phone.next(), { message: { what: "turn", room: awake.room }, sub });

  await bo.api.unsubscribeFromPush(bo.player, phone);
  await bo.api.unsubscribeFromPush(bo.player);
});

// How a client authenticates, and what happens when its credential is refused or unavailable.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { Tap } from "../../../scripts/js/harness/tap.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { Api, guestCredential } from "../inarow.js";

const EXPIRED = jwt({ sub: "ann", exp: 1 });
const reasonOf = ({ closeReason }) => [closeReason?.code, closeReason?.why];

/** Starts a game. Ann connects through a proxy, and gets her credential from `site.answer`. */
async function annPlaying(t) {
  const server = await Server.start(t, KEYS);
  const wire = await Wire.to(t, server);
  const site = { calls: 0, answer: () => jwt({ sub: "ann" }) };
  const ann = server.client(wire, async () => (site.calls++, site.answer()));
  await ann.create();
  await server.client().join({ room: ann.room });
  await until(() => ann.state.game === 1);
  const reconnect = async () => {
    const { calls } = site;
    wire.cut();
    await until(() => site.calls > calls && ann.connection === "open");
  };
  return { server, site, ann, reconnect };
}

test("a guest is the same player on every client, and takes their seat back", async (t) => {
  const server = await Server.start(t);
  const credential = guestCredential();
  const [first, second, other] = [credential, credential, guestCredential()].map((secret) =>
    server.player(secret),
  );
  await first.create();
  const digest = createHash("sha256").update(credential).digest("hex");
  assert.equal(first.snapshot().player, `guest:${digest.slice(0, 20)}`);
  await second.join({ room: first.room });
  await other.join({ room: first.room });
  assert.deepEqual([second.seat, other.seat], [1, 2]);
});

test("a client without a credential says hello anonymously", async (t) => {
  const server = await Server.start(t);
  const tap = new Tap(server);
  const client = server.client(tap);
  await client.create();
  assert.deepEqual([tap.sent("hello"), client.player], [[{ type: "hello", id: 1 }], null]);
});

test("each connection asks for a fresh credential", async (t) => {
  const { site, ann, reconnect } = await annPlaying(t);
  site.answer = () => jwt({ sub: "ann", name: "Ann Again" });
  await reconnect();
  await ann.leave();
  await ann.create();
  assert.deepEqual([site.calls, ann.player, ann.state.seats[0].name], [2, "ann", "Ann Again"]);
});

test("a refused credential stops the client before it asks for anything", async (t) => {
  const server = await Server.start(t, KEYS);
  for (const [credential, why] of [
    [EXPIRED, "expired"],
    [jwt({ sub: "ann" }, "another key"), "wrong_value"],
    ["g_short", "wrong_value"],
    ["", "wrong_value"],
  ]) {
    const tap = new Tap(server);
    const client = server.client(tap, credential);
    await assert.rejects(client.create(), { code: "disconnected", message: /credential/ });
    assert.deepEqual([reasonOf(client), tap.sent("create")], [["bad_token", why], []]);
  }
});

test("a seat survives an expired JWT, but no new seat is taken anonymously", async (t) => {
  const { server, site, ann, reconnect } = await annPlaying(t);
  site.answer = () => EXPIRED;
  await reconnect();
  await ann.move({ row: 0, col: 0 });

  const reloaded = server.player(EXPIRED);
  await reloaded.resume({ room: ann.room, token: ann.token });
  await reloaded.leave();
  await assert.rejects(reloaded.create(), { code: "disconnected" });
  assert.deepEqual(reasonOf(reloaded), ["bad_token", "expired"]);
});

test("a seat survives a failing credential function, and a new seat waits until it works", async (t) => {
  const { site, ann, reconnect } = await annPlaying(t);
  site.answer = () => Promise.reject(new Error("the site is down"));
  await reconnect();
  await ann.leave();
  const { calls } = site;
  const created = ann.create();
  await until(() => site.calls > calls + 1);
  site.answer = () => jwt({ sub: "ann" });
  await created;
  assert.equal(ann.state.seats[0].player, "ann");
});

test("a ban closes the player's client, and refuses their next one", async (t) => {
  const { server, ann } = await annPlaying(t);
  await server.host.ban({ player: "ann" });
  await until(() => ann.connection === "closed");
  assert.deepEqual(reasonOf(ann), [1008, "banned"]);
  const again = server.player(jwt({ sub: "ann" }));
  await assert.rejects(again.create());
  assert.deepEqual(reasonOf(again), ["not_allowed", "banned"]);
});

test("a client without a credential stops if its address is banned", async (t) => {
  const server = await Server.start(t, KEYS);
  await server.host.ban({ address: "127.0.0.1" });
  const client = server.client();
  await until(() => client.connection === "closed");
  assert.equal(client.closeReason.why, "banned");
});

test("the HTTP API reports the same player id as the socket", async (t) => {
  const server = await Server.start(t);
  const credential = guestCredential();
  const client = server.player(credential);
  await client.ping();
  assert.deepEqual(await new Api(server.url, { credential }).me(), { player: client.player });
  await assert.rejects(new Api(server.url).me(), { code: "unauthorized" });
});

test("an erased user's search for a match ends, and does not seat them again", async (t) => {
  const server = await Server.start(t, KEYS);
  const ann = server.player(jwt({ sub: "ann" }));
  ann.match().catch(() => {});
  await until(() => ann.seat === 1);
  await assert.rejects(server.host.erasePlayer("ann"), { code: "not_found" });
  await until(() => ann.connection === "closed");
  assert.deepEqual(reasonOf(ann), ["bad_token", "erased"]);
});

// Tests the client's requests and room state over a healthy connection.

import assert from "node:assert/strict";
import { test } from "node:test";

import { WebSocket } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { socketUrl } from "../address.js";
import { Client, RequestError } from "../inarow.js";

test("an address can be written in any usual way", () => {
  for (const [address, expected] of [
    ["http://127.0.0.1:8080", "ws://127.0.0.1:8080/v1/ws"],
    ["https://localhost/games/", "wss://localhost/games/v1/ws"],
    ["ws://localhost/games", "ws://localhost/games/v1/ws"],
    ["wss://localhost/games/v1/ws/", "wss://localhost/games/v1/ws"],
    [new URL("http://localhost/v1/ws?key=1#top"), "ws://localhost/v1/ws?key=1"],
  ]) {
    assert.equal(socketUrl(address), expected);
  }
  assert.throws(() => new Client("localhost:8080", { WebSocket }), /pass the server's address/);
  assert.throws(() => new Client(undefined, { WebSocket }), /pass the server's address/);
});

test("requests made while connecting go out in order", async (t) => {
  const client = (await Server.start(t)).client();
  assert.deepEqual([client.connection, client.room, client.state], ["connecting", null, null]);
  await Promise.all([client.create({ rules: { players: 1 } }), client.move({ row: 1, col: 2 })]);
  assert.deepEqual([client.connection, client.seat], ["open", 1]);
  assert.deepEqual(client.state.moves, [[1, 1, 2]]);
});

test("a refusal rejects with its code, cause, field and time to wait", async (t) => {
  const server = await Server.start(t);
  const error = await server
    .client()
    .create({ rules: { win_length: 4 } })
    .catch((error) => error);
  assert.ok(error instanceof RequestError);
  assert.deepEqual(
    [error.code, error.field, error.retryAfterMs],
    ["bad_rules", "rules.win_length", null],
  );

  const [ann, bo] = await server.game();
  await assert.rejects(server.client().resume({ room: ann.room }), RequestError);
  bo.close();
  await until(() => !ann.state.seats[1].online);
  await assert.rejects(
    ann.claim(2),
    (error) => error.code === "not_allowed" && error.why === "in_grace" && error.retryAfterMs > 0,
  );
});

test("listeners receive an event after it is applied, until they unsubscribe", async (t) => {
  const client = (await Server.start(t)).client();
  const heard = [];
  const stops = [
    client.on("joined", () => heard.push(`joined ${client.seat}`)),
    client.on("event", (event) =>
      heard.push(`${Object.keys(event).sort()} ${client.state.chat.length}`),
    ),
    client.on("change", () => heard.push(`change ${client.connection} ${client.seq}`)),
  ];
  await client.create();
  await client.chat("hello");
  for (const stop of stops) stop();
  await client.leave();
  assert.deepEqual(heard, [
    "change open 0",
    "joined 1",
    "change open 2",
    "at,author,seat,seq,text,type 1",
    "change open 3",
  ]);
  assert.deepEqual(
    [client.room, client.seat, client.token, client.state],
    [null, null, null, null],
  );
  assert.throws(() => client.on("moved", () => {}), TypeError);
});

test("a listener that throws is reported, and the other listeners still run", async (t) => {
  const client = (await Server.start(t)).client();
  const error = new Error("a bug in a listener");
  client.on("change", () => assert.fail(error));
  const next = t.mock.fn();
  client.on("change", next);
  const { mock } = t.mock.method(globalThis, "queueMicrotask", () => {});
  client.close();
  const [report] = mock.calls[0].arguments;
  mock.restore();
  assert.throws(report, error);
  assert.equal(next.mock.callCount(), 1);
});

test("the marks are one array until the next game starts", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = await server.game({ undo: "free" });
  const { state } = ann;
  const { moves } = state;
  await Promise.all([ann.move({ row: 0, col: 0 }), ann.offer("undo")]);
  await ann.move({ row: 2, col: 2 });
  assert.equal(ann.state.moves, moves);

  await Promise.all([ann.resign(), ann.offer("rematch")]);
  await bo.ping();
  await bo.offer("rematch");
  await ann.ping();
  assert.equal(ann.state, state);
  assert.deepEqual([moves, state.moves], [[[1, 2, 2]], []]);
});

test("quick moves are all played under free turns, and within one turn", async (t) => {
  const server = await Server.start(t);
  const [free] = await server.game({ size: 9, win_length: 9, turns: "free" });
  await Promise.all([0, 1, 2].map((col) => free.move({ row: 0, col })));
  assert.equal(free.state.move_count, 3);

  const [ann, bo] = await server.game({ preset: "connect6" });
  await ann.move({ row: 9, col: 9 });
  await Promise.all([bo.move({ row: 0, col: 0 }), bo.move({ row: 0, col: 1 })]);
  assert.equal(bo.state.status.turn, 1);
});

test("a double click does not play the next turn too", async (t) => {
  const [ann] = await (await Server.start(t)).game();
  const [first, second] = [ann.move({ row: 0, col: 0 }), ann.move({ row: 0, col: 1 })];
  await first;
  await assert.rejects(second, { code: "stale" });
});

test("only the clock of the seat to move runs", async (t) => {
  const server = await Server.start(t);
  assert.equal((await server.game())[0].clocks(), null);

  const hour = 3_600_000;
  const [ann, bo] = await server.game({ clock: { initial_ms: hour, increment_ms: hour } });
  await until(() => bo.clocks()[0] < hour - 20);
  assert.equal(bo.clocks()[1], hour);
  await ann.move({ row: 0, col: 0 });
  const [stopped] = ann.state.status.clocks_ms;
  await until(() => ann.clocks()[1] < hour - 20);
  assert.equal(ann.clocks()[0], stopped);
  await ann.resign();
  assert.deepEqual(ann.clocks(), ann.state.status.clocks_ms);
});

test("a bot is seated, plays and is unseated", async (t) => {
  const server = await Server.start(t);
  const client = server.client();
  await client.create({ rules: { preset: "four-in-a-row" } });
  await client.addBot("easy");
  assert.equal(client.state.status.state, "playing");
  await client.move({ col: 3 });
  await until(() => client.state.move_count === 2);
  assert.deepEqual(client.state, (await server.snapshot(client.room)).state);
  await Promise.all([client.resign(), client.unseat(2)]);
  assert.equal(client.state.seats.length, 1);
});

test("closing rejects what is waiting and what comes later", async (t) => {
  const client = (await Server.start(t)).client();
  const waiting = client.create();
  client.close();
  await assert.rejects(waiting, { code: "disconnected" });
  await assert.rejects(client.ping(), { code: "disconnected" });
  assert.deepEqual([client.connection, client.closeReason], ["closed", null]);
});

test("requests resolve although the game waits for someone who is offline", async (t) => {
  const server = await Server.start(t);
  const [ann, bo, back] = [server.client(), server.client(), server.client()];
  await ann.create({ rules: { wait_for_all: true } });
  const { room, token } = ann;
  ann.close();
  await until(async () => (await server.snapshot(room)).state.reserved.length);
  await bo.join({ room });
  assert.equal(bo.state.status.state, "waiting");
  await back.resume({ room, token });
  assert.equal(back.state.status.state, "playing");

  await back.resign();
  await back.offer("rematch");
  back.close();
  await until(() => !bo.state.seats[0].online);
  await bo.offer("rematch");
  assert.deepEqual([bo.state.game, bo.state.offer.seats], [1, [1, 2]]);
  await server.client().resume({ room, token });
  await until(() => bo.state.game === 2);
});

test("a lobby's entry, or another request's options, can be passed whole", async (t) => {
  const server = await Server.start(t);
  const [options, guest] = [{ rules: { size: 4 }, name: "Ann", public: true }, server.client()];
  await server.client().create(options);
  const { rooms } = await (await fetch(`${server.url}/v1/rooms`)).json();
  await guest.join({ ...options, ...rooms[0] });
  assert.equal(guest.seat, 2);
  await server.client().match(options);
});

test("a misspelt option is rejected by name", async (t) => {
  const client = (await Server.start(t)).client();
  const refusal = (field) => ({ code: "bad_request", why: "unknown_field", field });
  await assert.rejects(client.create({ rule: { size: 9 } }), refusal("rule"));
  await assert.rejects(client.match({ Name: "Ann" }), refusal("Name"));
  await assert.rejects(client.join({ room: "7KQ2M9XD4T", token: "t" }), refusal("token"));
  await client.create({ name: "Ann", colour: undefined });
  assert.equal(client.seat, 1);
});

test("half of an emoji is rejected with the field and the cause", async (t) => {
  const [ann] = await (await Server.start(t)).game();
  await assert.rejects(ann.chat("😀".slice(0, 1)), { field: "text", why: "half_character" });
});

test("a snapshot is the same value until something changes, and never changes itself", async (t) => {
  const [ann] = await (await Server.start(t)).game();
  const before = ann.snapshot();
  const kept = structuredClone(before);
  await ann.ping();
  assert.equal(ann.snapshot(), before);

  const counts = [];
  ann.on("event", () => counts.push(ann.snapshot().state.move_count));
  await ann.move({ row: 1, col: 1 });
  await ann.resign();
  assert.deepEqual([counts, before], [[1, 1], kept]);
  assert.deepEqual([ann.snapshot().state, ann.snapshot().seq], [ann.state, ann.seq]);
  ann.close();
  assert.equal(ann.snapshot().connection, "closed");
});

// What happens to a seat and its requests when the connection or the server fails.

import assert from "node:assert/strict";
import { test } from "node:test";

import { WebSocket } from "../../../scripts/js/harness/packages.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { guestCredential } from "../inarow.js";

async function setUp(t, settings) {
  const server = await Server.start(t, settings);
  return { server, wire: await Wire.to(t, server) };
}

test("missed events are applied after a reconnect, to the same array of marks", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann, bo] = await server.game({ turns: "free" }, wire);
  const { moves } = ann.state;
  const heard = [];
  ann.on("joined", () => heard.push(ann.connection));
  ann.on("event", (event) => event.type === "moved" && heard.push(event.col));

  wire.isDown = true;
  wire.cut();
  await until(() => ann.connection === "reconnecting");
  await bo.move({ row: 0, col: 2 });
  const waiting = ann.move({ row: 1, col: 1 });
  wire.isDown = false;
  await waiting;
  assert.deepEqual(heard, ["open", 2, 1]);
  assert.equal(ann.state.moves, moves);
});

for (const [lost, direction] of [
  ["the request", "up"],
  ["the answer", "down"],
]) {
  test(`a move counts once when ${lost} is lost, and so does the next`, async (t) => {
    const { server, wire } = await setUp(t);
    const [ann] = await server.game({ preset: "four-in-a-row", turns: "free" }, wire);
    wire.allow({ [direction]: 0 });
    const moves = [ann.move({ col: 3 }), ann.move({ col: 3 })];
    await until(() => wire.held(direction));
    wire.cut();
    await Promise.all(moves);
    assert.deepEqual((await server.snapshot(ann.room)).state.moves, [
      [1, 5, 3],
      [1, 4, 3],
    ]);
  });

  test(`a join takes one seat when ${lost} is lost`, async (t) => {
    const { server, wire } = await setUp(t);
    const [ann, bo] = [server.client(), server.client(wire)];
    await Promise.all([ann.create({ rules: { players: 3 } }), bo.ping()]);
    wire.allow({ [direction]: 0 });
    const joining = bo.join({ room: ann.room });
    await until(() => wire.held(direction));
    wire.cut();
    await joining;
    assert.deepEqual([bo.seat, bo.state.seats.length], [2, 2]);
  });

  test(`a leave resolves when ${lost} is lost`, async (t) => {
    const { server, wire } = await setUp(t);
    const [ann, bo] = await server.game({}, wire);
    wire.allow({ [direction]: 0 });
    const leaving = ann.leave();
    await until(() => wire.held(direction));
    wire.cut();
    await leaving;
    assert.deepEqual([ann.room, ann.connection], [null, "open"]);
    await until(() => bo.state.seats.length === 1);
  });
}

test("a move whose answer was lost is found in a whole new state", async (t) => {
  const { server, wire } = await setUp(t, { limits: "off" });
  const [ann, bo] = await server.game({}, wire);
  const { state } = ann;
  const { moves } = state;
  wire.allow({ down: 0 });
  const move = ann.move({ row: 1, col: 1 });
  await until(() => bo.state.move_count === 1);
  for (let line = 0; line < 520; line++) await bo.chat(`${line}`);
  wire.cut();
  await move;
  assert.equal(ann.state, state);
  assert.deepEqual([moves, state.moves], [[], [[1, 1, 1]]]);
});

test("a whole new state keeps nothing of the one before", async (t) => {
  const { server, wire } = await setUp(t, { limits: "off" });
  const [ann, bo, fan] = [server.player(guestCredential()), server.client(), server.client(wire)];
  await ann.create();
  await bo.join({ room: ann.room });
  await fan.watch({ room: ann.room });
  assert.ok(fan.state.game_id);

  wire.isDown = true;
  wire.cut();
  await bo.leave();
  await ann.addBot();
  await ann.offer("rematch");
  await until(() => ann.state.game === 2);
  for (let line = 0; line < 520; line++) await ann.chat(`${line}`);
  wire.isDown = false;
  await until(() => fan.state.game === 2);
  assert.deepEqual(Object.keys(fan.state).sort(), Object.keys(ann.state).sort());
  assert.equal(fan.state.game_id, undefined);
});

test("a move that arrives after an undo is stale", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann, bo] = await server.game({ turns: "free", undo: "free" }, wire);
  wire.allow({ up: 0 });
  const move = ann.move({ row: 1, col: 1 });
  await Promise.all([bo.move({ row: 0, col: 0 }), bo.offer("undo")]);
  wire.cut();
  await assert.rejects(move, { code: "stale" });
});

test("a request that could count twice is not sent again", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann] = await server.game({}, wire);
  wire.allow({ down: 0 });
  const [first, second] = [ann.chat("first"), ann.chat("second")];
  await until(() => wire.held("down"));
  wire.cut();
  await assert.rejects(first, { code: "disconnected" });
  await second;
  assert.deepEqual(
    ann.state.chat.map(({ text }) => text),
    ["first", "second"],
  );
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`a game goes on after ${signal} and a restart`, async (t) => {
    const { server, wire } = await setUp(t, { store: "inarow.db" });
    const [ann, bo, watcher] = [server.client(wire), server.client(wire), server.client(wire)];
    await ann.create();
    await bo.join({ room: ann.room });
    await watcher.watch({ room: ann.room });
    await ann.ping();
    await ann.move({ row: 0, col: 0 });

    await server.stop(signal);
    const move = bo.move({ row: 1, col: 1 });
    await server.launch();
    await move;
    await until(() => watcher.state.move_count === 2 && ann.state.move_count === 2);
    await ann.move({ row: 2, col: 2 });
  });
}

test("a match is asked for again when the waiting seat was freed", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann, bo] = [server.client(wire), server.client()];
  await ann.match({ rules: { preset: "gomoku" }, name: "Ann" });
  wire.isDown = true;
  wire.cut();
  await untilEqual(async () => (await server.snapshot(ann.room)).state.seats, []);
  await bo.match({ rules: { preset: "gomoku" }, name: "Bo" });
  wire.isDown = false;
  await until(() => ann.state.status.state === "playing");
  assert.deepEqual([ann.room, ann.seat, ann.state.seats[1].name], [bo.room, 2, "Ann"]);
});

test("a client whose seat is taken over closes permanently", async (t) => {
  const { server } = await setUp(t);
  const [ann] = await server.game();
  const newer = server.client();
  await newer.resume({ room: ann.room, token: ann.token });
  await until(() => ann.connection === "closed");
  assert.equal(ann.closeReason.code, 4001);
  await assert.rejects(ann.ping(), { code: "disconnected" });
  await newer.move({ row: 0, col: 0 });
});

test("a client whose seat was freed closes permanently", async (t) => {
  const { server, wire } = await setUp(t, { "away-grace": "0s" });
  const [ann, bo] = await server.game({}, wire);
  wire.isDown = true;
  wire.cut();
  await until(() => !bo.state.seats[0].online);
  await Promise.all([bo.claim(1), bo.unseat(1)]);
  wire.isDown = false;
  await until(() => ann.connection === "closed");
  assert.equal(ann.closeReason.code, "bad_token");
});

test("a client whose room is gone closes permanently", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann] = await server.game({}, wire);
  await server.stop("SIGKILL");
  await server.launch();
  await until(() => ann.connection === "closed");
  assert.equal(ann.closeReason.code, "no_such_room");
});

for (const how of ["an event", "a whole state"]) {
  test(`a restore is noticed at a reused seq, by a client that last had ${how}`, async (t) => {
    const { server, wire } = await setUp(t, { store: "inarow.db" });
    const [ann] = await server.game();
    const { room, token } = ann;
    const restore = server.backUp();
    const watcher = server.client(wire);
    if (how === "an event") await watcher.watch({ room });
    await ann.move({ row: 0, col: 0 });
    if (how === "a whole state") await watcher.watch({ room });
    await until(() => watcher.state.move_count === 1);

    wire.isDown = true;
    await restore();
    const back = server.client();
    await back.resume({ room, token });
    await back.move({ row: 2, col: 2 });
    assert.ok(back.seq >= watcher.seq);
    wire.isDown = false;
    await untilEqual(() => watcher.state.moves, [[1, 2, 2]]);
  });
}

test("a move made in a position that a restore rolled back is stale", async (t) => {
  const { server, wire } = await setUp(t, { store: "inarow.db" });
  const [ann, bo] = await server.game({ turns: "free" }, wire);
  const restore = server.backUp();
  await bo.move({ row: 0, col: 0 });
  await ann.ping();
  wire.isDown = true;
  await restore();
  const move = ann.move({ row: 1, col: 1 });
  wire.isDown = false;
  await assert.rejects(move, { code: "stale" });
  assert.deepEqual([ann.state.moves, (await server.snapshot(ann.room)).state.moves], [[], []]);
});

test("a move is played in a game whose start the client has not received yet", async (t) => {
  const { server, wire } = await setUp(t);
  const [ann, bo] = [server.client(wire), server.client()];
  await ann.create();
  const moveAfter = async (start) => {
    wire.allow({ down: 0 });
    await start();
    const move = ann.move({ row: 1, col: 1 });
    wire.allow({});
    await move;
    assert.deepEqual(ann.state.moves.at(-1), [1, 1, 1]);
  };
  await moveAfter(() => bo.join({ room: ann.room }));

  await ann.resign();
  await ann.offer("rematch");
  await moveAfter(async () => {
    await until(() => bo.state.offer);
    await bo.offer("rematch");
    await bo.move({ row: 0, col: 0 });
  });
});

test("a socket that fails to open with an error and no close is tried again at once", async (t) => {
  const server = await Server.start(t);
  let attempts = 0;
  // The first socket fails as in Node 22, with no `close`. Timers are mocked, so only `error` retries.
  function Socket(url) {
    if (attempts++ > 0) return new WebSocket(url);
    queueMicrotask(() => this.onerror());
    this.close = () => {};
  }
  Socket.OPEN = WebSocket.OPEN;
  t.mock.timers.enable({ apis: ["setInterval"] });
  await server.client({ url: server.url, WebSocket: Socket }).create();
  assert.equal(attempts, 2);
});

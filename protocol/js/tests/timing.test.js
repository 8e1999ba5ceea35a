// Backoff, timeouts and dead connections, with the client's timers driven by the test.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { Client } from "../inarow.js";

const TICK_MS = 5000;

/** Mocks `setInterval`. Returns a function that fires the client's idle check `count` times. */
function mockTicks(t) {
  const callbacks = new Set();
  t.mock.method(globalThis, "setInterval", (callback, ms) => {
    assert.equal(ms, TICK_MS);
    callbacks.add(callback);
    return callback;
  });
  t.mock.method(globalThis, "clearInterval", (callback) => callbacks.delete(callback));
  return (count) => {
    for (let done = 0; done < count; done++) [...callbacks].forEach((callback) => callback());
  };
}

/** Creates a client with a mocked `setTimeout`, and with fake sockets that the test controls. */
function clientWithFakeSockets(t, credential) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const sockets = [];
  class WebSocket {
    static OPEN = 1;
    static CLOSING = 2;
    readyState = 0;
    constructor() {
      sockets.push(this);
    }
    open() {
      this.readyState = WebSocket.OPEN;
      this.onopen();
    }
    send() {}
    close() {}
  }
  const client = new Client("http://127.0.0.1", { WebSocket, credential });
  t.after(() => client.close());
  return { client, sockets };
}

test("retries start at once, and back off to four seconds with jitter", (t) => {
  const { sockets } = clientWithFakeSockets(t);
  const waits = Array.from({ length: 20 }, (_, index) => {
    sockets[index].open();
    sockets[index].onclose({ code: 1013 });
    let waited = 0;
    for (; sockets.length === index + 1; waited++) t.mock.timers.tick(1);
    return waited;
  });
  for (const [index, waited] of waits.entries()) {
    const ceiling = Math.min(100 * 2 ** index, 4000);
    assert.ok(waited >= ceiling / 2 && waited <= ceiling, `${waits}`);
  }
  assert.ok(new Set(waits.slice(10)).size > 1);
});

test("the close code decides whether to reconnect", async (t) => {
  const codes = {
    1006: true,
    1009: false,
    1011: true,
    1012: true,
    4001: false,
    4002: false,
    4999: true,
  };
  for (const [code, reconnects] of Object.entries(codes)) {
    await t.test(code, (t) => {
      const { client, sockets } = clientWithFakeSockets(t);
      sockets[0].open();
      sockets[0].onclose({ code: Number(code) });
      t.mock.timers.tick(100);
      assert.deepEqual(
        [client.connection, client.closeReason?.code, sockets.length],
        reconnects ? ["reconnecting", undefined, 2] : ["closed", Number(code), 1],
      );
    });
  }
});

/** Returns a function that fires the browser's `online` event. */
function mockOnlineEvent(t) {
  const window = new EventTarget();
  globalThis.addEventListener = window.addEventListener.bind(window);
  t.after(() => delete globalThis.addEventListener);
  return () => window.dispatchEvent(new Event("online"));
}

test("the browser's online event does not hide why a socket is closing", (t) => {
  const goOnline = mockOnlineEvent(t);
  const { client, sockets } = clientWithFakeSockets(t);
  sockets[0].open();
  sockets[0].readyState = 2;
  goOnline();
  sockets[0].onclose({ code: 4001 });
  assert.deepEqual([client.closeReason.code, sockets.length], [4001, 1]);
});

test("the browser's online event cuts the wait short", (t) => {
  const goOnline = mockOnlineEvent(t);
  const { sockets } = clientWithFakeSockets(t);
  sockets[0].onclose({ code: 1006 });
  goOnline();
  assert.equal(sockets.length, 2);
  t.mock.timers.tick(4000);
  assert.equal(sockets.length, 2);
});

test("a request waits thirty seconds for a connection, however often one fails", async (t) => {
  const { client, sockets } = clientWithFakeSockets(t);
  let error = null;
  const ping = client.ping().catch((reason) => (error = reason));
  sockets[0].open();
  t.mock.timers.tick(29_999);
  sockets[0].onclose({ code: 1013 });
  await new Promise(setImmediate);
  assert.equal(error, null);
  t.mock.timers.tick(1);
  await ping;
  assert.deepEqual([error.code, client.connection], ["disconnected", "reconnecting"]);
});

test("a credential function that takes over ten seconds causes a reconnect", async (t) => {
  const { sockets } = clientWithFakeSockets(t, () => new Promise(() => {}));
  sockets[0].open();
  for (const [ms, socketCount] of [
    [9999, 1],
    [1, 1],
    [100, 2],
  ]) {
    t.mock.timers.tick(ms);
    await new Promise(setImmediate);
    assert.equal(sockets.length, socketCount);
  }
});

test("a frozen connection is noticed, and its move is sent again", async (t) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const tick = mockTicks(t);
  const [ann, bo] = await server.game({}, wire);
  bo.close();
  await until(() => !ann.state.seats[1].online);

  wire.allow({ up: 0, down: 0 });
  const move = ann.move({ row: 1, col: 1 });
  tick(3);
  assert.equal(ann.connection, "open");
  tick(1);
  assert.equal(ann.connection, "reconnecting");
  await move;
});

test("a quiet connection is pinged and kept", async (t) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const tick = mockTicks(t);
  const client = server.client(wire);
  await client.create();
  for (let round = 0; round < 5; round++) {
    wire.allow({ down: 0 });
    tick(2);
    await until(() => wire.held("down"));
    wire.allow({});
    await client.ping();
  }
  assert.equal(wire.attempts, 1);
});

test("a slow load is waited for, and entering resolves with every mark", async (t) => {
  const server = await Server.start(t, { limits: "off" });
  const wire = await Wire.to(t, server);
  const creator = server.client();
  await creator.create({ rules: { size: 1000, win_length: 1000, turns: "free" } });
  const cells = Array.from({ length: 6500 }, (_, index) => [Math.floor(index / 100), index % 100]);
  await server.flood(creator.room, cells);
  creator.close();

  const tick = mockTicks(t);
  const client = server.client(wire);
  await client.ping();
  wire.allow({ down: 0 });
  const watching = client.watch({ room: creator.room });
  await until(() => wire.held("down") > 50_000);
  tick(8);
  wire.allow({ down: 30_000 });
  tick(3);
  assert.deepEqual([client.connection, client.state], ["open", null]);
  wire.allow({});
  await watching;
  assert.deepEqual(
    client.state.moves,
    cells.map((cell) => [2, ...cell]),
  );
  assert.equal(wire.attempts, 1);
});

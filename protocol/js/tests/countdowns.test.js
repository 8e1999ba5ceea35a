// Tests a client's countdowns: game clocks, the turn limit, and an offline player's grace period.

import assert from "node:assert/strict";
import { test } from "node:test";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { cellsOf, place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { Tap } from "../../../scripts/js/harness/tap.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";

const HOUR = 3_600_000;
const FIRST_TURN = { initial_ms: HOUR, first_turn_ms: 600_000 };
/** Both limits are equal, so a client cannot tell from `turn_ms` whether this is a first turn. */
const BOTH_LIMITS = { ...FIRST_TURN, turn_ms: 600_000 };

/** Waits until the countdown that `read` returns has fallen by more than `ms`. */
async function falls(read, ms = 20) {
  const before = read();
  await until(() => read() < before - ms);
}

async function assertFree(client) {
  await falls(() => client.turnLeft());
  assert.equal(client.clocks()[client.state.status.turn - 1], HOUR);
}

const assertCharged = (client) => falls(() => client.clocks()[client.state.status.turn - 1]);

async function watcherOf(server, room, via) {
  const watcher = server.client(via);
  await watcher.watch({ room });
  return watcher;
}

test("a clock stands still in its first turn, whose limit counts down", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = await server.game({ clock: FIRST_TURN });
  await assertFree(ann);
  await ann.move({ row: 0, col: 0 });
  await assertFree(ann);
  await bo.ping();
  await bo.chat("thinking");
  assert.ok(bo.state.status.turn_ms < FIRST_TURN.first_turn_ms);
  await assertFree(bo);
  await bo.move({ row: 1, col: 1 });
  assert.equal(bo.turnLeft(), null);
  await assertCharged(bo);
});

test("a start position does not use up a free first turn, but placing swap2's marks does", async (t) => {
  const server = await Server.start(t);
  const [cy] = await server.game({ preset: "gomoku", start: cellsOf("h8 i9"), clock: BOTH_LIMITS });
  await assertFree(cy);

  const [ann, bo] = await server.game({ preset: "gomoku-swap2", clock: BOTH_LIMITS });
  await place(ann, "h8 i9");
  await assertFree(ann);
  await place(ann, "j7");
  await assertFree(ann);
  await bo.ping();
  await bo.choose(2);
  await assertCharged(bo);
});

test("a first turn of two marks is free to its end, and the next is not", async (t) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const [ann, bo] = await server.game({ size: 9, marks_per_turn: 2, clock: BOTH_LIMITS }, wire);
  await ann.move({ row: 0, col: 0 });
  await bo.ping();
  await bo.move({ row: 1, col: 1 });
  await assertFree(bo);
  await assertFree(await watcherOf(server, ann.room));
  wire.allow({ up: 0 });
  await bo.move({ row: 2, col: 2 });
  await until(() => ann.state.move_count === 3);
  await assertCharged(ann);
});

test("a first turn that was undone is not free again", async (t) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const [ann, bo] = await server.game({ undo: "free", clock: BOTH_LIMITS });
  const witness = await watcherOf(server, ann.room, wire);
  // Block this spectator's `clocks` requests, so that its countdown is based only on events.
  wire.allow({ up: 0 });
  await ann.move({ row: 0, col: 0 });
  await bo.ping();
  await bo.move({ row: 1, col: 1 });
  await ann.ping();
  await ann.offer("undo");
  await until(() => witness.seq === ann.seq);
  await assertCharged(witness);

  const latecomer = await watcherOf(server, ann.room);
  await ann.move({ row: 0, col: 0 });
  await until(() => witness.seq === ann.seq && latecomer.seq === ann.seq);
  await assertCharged(witness);
  await assertCharged(latecomer);
});

test("an offline player's grace counts down, and begins again with a game", async (t) => {
  const server = await Server.start(t, { "away-grace": "1h" });
  const [ann, bo] = await server.game();
  assert.equal(ann.graceLeft(2), null);
  await bo.resign();
  await bo.offer("rematch");
  bo.close();
  await until(() => ann.graceLeft(2));
  await falls(() => ann.graceLeft(2), 300);
  const watcher = await watcherOf(server, ann.room);
  await falls(() => watcher.graceLeft(2));
  const before = ann.graceLeft(2);
  assert.ok(Math.abs(watcher.graceLeft(2) - before) < 250);

  await ann.offer("rematch");
  assert.ok(ann.graceLeft(2) > before);
  await server.client().resume({ room: ann.room, token: bo.token });
  await until(() => ann.graceLeft(2) === null);
});

test("a grace regains the time during which the server was stopped", async (t) => {
  const server = await Server.start(t, { store: "inarow.db", "away-grace": "1h" });
  const [ann, bo] = await server.game({}, await Wire.to(t, server));
  bo.close();
  await until(() => ann.graceLeft(2));
  const endsAt = () => performance.now() + ann.graceLeft(2);
  const before = endsAt();
  await server.stop("SIGKILL");
  await falls(() => ann.graceLeft(2), 600);
  await server.launch();
  await until(() => endsAt() > before + 500);
});

test("a grace is over only once the server would allow a claim", async (t) => {
  const server = await Server.start(t, { "away-grace": "1s" });
  const [ann, bo] = await server.game();
  bo.close();
  await until(() => ann.graceLeft(2));
  await server.frozen(() => until(() => ann.graceLeft(2) <= 1));
  await until(() => ann.graceLeft(2) === 0);
  await ann.claim(2);
});

test("a clock regains the time during which the server was frozen, with no event", async (t) => {
  const server = await Server.start(t);
  const [ann] = await server.game({ clock: { initial_ms: HOUR } });
  const watcher = await watcherOf(server, ann.room);
  const { seq } = ann;
  await server.frozen(() => falls(() => ann.clocks()[0], 4500));
  const [low] = ann.clocks();
  await until(() => [ann, watcher].every((client) => client.clocks()[0] > low + 500));
  assert.equal(ann.seq, seq);
});

test("a countdown at zero with no timeout is polled again, without delaying a move", async (t) => {
  const server = await Server.start(t);
  const tap = new Tap(server);
  const [ann] = await server.game({ clock: { initial_ms: HOUR, turn_ms: 2500 } }, tap);
  const { move } = await server.frozen(async () => {
    await until(() => tap.sent("clocks").length);
    assert.equal(ann.turnLeft(), 0);
    assert.ok(
      ann.clocks()[0] > HOUR - 5000,
      "the client should poll before the usual five seconds",
    );
    const move = ann.move({ row: 0, col: 0 });
    assert.equal(tap.sent("move").length, 1);
    return { move };
  });
  await move;
  assert.equal(tap.sent("clocks").length, 1);
});

test("the clocks are polled every five seconds, and never in an untimed game", async (t) => {
  const server = await Server.start(t);
  const [untimed, timed] = [new Tap(server), new Tap(server)];
  await server.game({}, untimed);
  const [ann] = await server.game({ clock: { initial_ms: HOUR } }, timed);
  await until(() => timed.sent("clocks").length === 2);
  assert.ok(ann.clocks()[0] < HOUR - 9000, "two requests should take ten seconds");
  assert.deepEqual(untimed.sent("clocks"), []);
});

test("a bot's countdowns stand still while its opponent is offline", async (t) => {
  const server = await Server.start(t);
  const ann = server.client();
  await ann.create({ rules: { preset: "gomoku", clock: { initial_ms: HOUR, turn_ms: HOUR } } });
  await ann.addBot("hard");
  const watcher = await watcherOf(server, ann.room);
  await ann.move({ row: 7, col: 7 });
  ann.close();
  await until(() => watcher.state.status.paused);
  const { clocks_ms, turn_ms } = watcher.state.status;
  await falls(() => watcher.graceLeft(1));
  assert.deepEqual([watcher.clocks(), watcher.turnLeft()], [clocks_ms, turn_ms]);
});

test("a hosted room's wait counts down, is reported again after a reconnect, and ends", async (t) => {
  const server = await Server.start(t, KEYS);
  const wire = await Wire.to(t, server);
  const request = { seats: [{ name: "Ann" }, { name: "Bo" }], start_within_ms: HOUR };
  const { room, seats } = await server.host.hostRoom(request);
  const ann = server.client(wire);
  await ann.resume({ room, token: seats[0].token });
  await falls(() => ann.startLeft());
  const reported = ann.state.start_in_ms;
  wire.cut();
  await until(() => ann.state.start_in_ms < reported);
  await server.client().resume({ room, token: seats[1].token });
  await until(() => ann.state.game === 1);
  assert.equal(ann.startLeft(), null);
});

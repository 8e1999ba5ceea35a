// Swap2, renju, start positions and exported records.

import assert from "node:assert/strict";
import { test } from "node:test";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { BANNED_AT_H8, cellsOf, place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { Api, guestCredential } from "../inarow.js";

const SWAP2 = { preset: "gomoku-swap2" };
const sidesOf = ({ state }) => [state.seats, state.lineup].map((all) => all.map((at) => at.side));

test("seats and lineup follow the choice, a newcomer and a rematch", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = await server.game(SWAP2);
  await place(ann, "h8 i9 j7");
  await bo.ping();
  await bo.choose(1);
  assert.deepEqual(sidesOf(bo).flat(), [2, 1, 2, 1]);
  assert.equal(bo.state.status.turn, 1);

  await ann.leave();
  await server.client().join({ room: bo.room });
  await bo.ping();
  assert.deepEqual(bo.state, (await server.snapshot(bo.room)).state);
  assert.deepEqual([bo.state.seats[0].side, sidesOf(bo)[1]], [2, [2, 1]]);
});

test("a choice counts once, and a move queued after it is played only if the turn stays", async (t) => {
  const server = await Server.start(t);
  for (const [side, outcomes] of [
    [2, ["fulfilled", "fulfilled", "rejected"]],
    [1, ["fulfilled", "rejected", "rejected"]],
  ]) {
    const [ann, bo] = await server.game(SWAP2);
    await place(ann, "h8 i9 j7");
    await bo.ping();
    const requests = [bo.choose(side), bo.move({ row: 0, col: 0 }), bo.choose(3 - side)];
    const settled = await Promise.allSettled(requests);
    assert.deepEqual(
      settled.map(({ status }) => status),
      outcomes,
    );
    assert.equal(bo.state.seats[1].side, side);
  }
});

for (const [lost, direction] of [
  ["the request", "up"],
  ["the answer", "down"],
]) {
  test(`a choice resolves when ${lost} is lost`, async (t) => {
    const server = await Server.start(t);
    const wire = await Wire.to(t, server);
    const [ann, bo] = await server.game(SWAP2, wire);
    await place(ann, "h8 i9 j7");
    await place(bo, "a1 b2");
    await assert.rejects(place(ann, "c3"), { code: "not_allowed", why: "must_choose" });
    wire.allow({ [direction]: 0 });
    const choosing = ann.choose(2);
    await until(() => wire.held(direction));
    wire.cut();
    await choosing;
    assert.deepEqual(sidesOf(ann).flat(), [2, 1, 2, 1]);
  });
}

for (const [fault, badCredential] of [
  ["has expired", () => jwt({ sub: "ann", exp: 1 })],
  ["cannot be fetched", () => Promise.reject(new Error("the site is down"))],
]) {
  test(`a seat in swap2 is resumed when the credential ${fault}`, async (t) => {
    const server = await Server.start(t, KEYS);
    const wire = await Wire.to(t, server);
    let answer = () => jwt({ sub: "ann" });
    const ann = server.client(wire, () => answer());
    await ann.create({ rules: SWAP2 });
    await server.client().join({ room: ann.room });
    answer = badCredential;
    wire.cut();
    await until(() => wire.attempts > 1 && ann.connection !== "reconnecting");
    await place(ann, "h8");
    assert.deepEqual([ann.state.move_count, ann.player], [1, "ann"]);
  });
}

test("a banned cell is listed, and refused with its ban", async (t) => {
  const server = await Server.start(t);
  for (const [ban, position] of Object.entries(BANNED_AT_H8)) {
    const [ann] = await server.game({ preset: "renju", start: cellsOf(position) });
    assert.deepEqual(ann.state.status.forbidden, [[7, 7, ban]]);
    await assert.rejects(place(ann, "h8"), { code: "forbidden", ban });
    await assert.rejects(place(ann, "a1"), { code: "occupied", ban: null });
  }
});

test("no request resolves, and no change fires, until a start position is complete", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = [server.client(), server.client()];
  await ann.create({ rules: { preset: "gomoku", start: cellsOf("h8 i9 j7 a1 b2") } });
  const counts = new Set();
  ann.on("change", () => ann.state.game && counts.add(ann.state.move_count));
  await bo.join({ room: ann.room });
  assert.equal(bo.state.move_count, 5);
  await bo.move({ row: 0, col: 0 });
  await ann.ping();
  assert.deepEqual([...counts], [5, 6]);
});

test("a move made before the start is played after it, and is not confused with a start mark", async (t) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  for (const [start, outcome, count] of [
    ["h8 i9", "fulfilled", 3],
    ["h8 i9 j7", "rejected", 3],
  ]) {
    const ann = server.client(wire);
    await ann.create({ rules: { preset: "gomoku", start: cellsOf(start) } });
    wire.allow({ down: 0 });
    await server.client().join({ room: ann.room });
    const moving = Promise.allSettled([ann.move({ row: 0, col: 0 })]);
    wire.allow({});
    const [{ status }] = await moving;
    assert.deepEqual([status, ann.state.move_count], [outcome, count]);
  }
});

test("a game is exported by its id or from its room, unless it does not fit", async (t) => {
  const server = await Server.start(t);
  const api = new Api(server.url);
  const [ann, bo] = [server.player(guestCredential()), server.client()];
  await ann.create({ rules: SWAP2, name: "Ann" });
  await bo.join({ room: ann.room, name: "Bo" });
  await place(ann, "h8 i13 a1");
  await bo.ping();
  await bo.choose(1);
  await bo.resign();
  assert.equal(await api.exportGame({ room: bo.room, game: 1 }, "h8"), "h8i13a1");
  const sgf = await until(() => api.exportGame(bo.state.game_id, "sgf"));
  assert.match(sgf, /PB\[Bo\]PW\[Ann\]RE\[W\+R\];B\[hh\];W\[ic\];B\[ao\]\)/);

  const [cy] = await server.game({ size: 30 });
  await cy.resign();
  const wide = { room: cy.room, game: 1 };
  assert.match(await api.exportGame(wide, "psq"), /^Piskvorky 30x30/);
  await assert.rejects(api.exportGame(wide, "h8"), { code: "bad_request", why: "does_not_fit" });
});

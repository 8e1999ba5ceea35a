// After any sequence of requests, the state built from events equals the state from a fresh join.

import assert from "node:assert/strict";
import { test } from "node:test";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { BANNED_AT_H8, cellsOf } from "../../../scripts/js/harness/positions.js";
import { seeded } from "../../../scripts/js/harness/seeded.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { RequestError, applyEvent, guestCredential } from "../inarow.js";

const ACTIONS = 400;
const VARIANTS = [
  {},
  {
    size: 4,
    players: 4,
    teams: [
      [2, 4],
      [1, 3],
    ],
    undo: "free",
  },
  { size: 5, players: 3, turns: "free", gravity: true },
  { size: 5, players: 3, marks_per_turn: 2, clock: { initial_ms: 3_600_000, increment_ms: 7 } },
  { players: 3, wait_for_all: true, clock: { initial_ms: 3_600_000, first_turn_ms: 600_000 } },
  { undo: "free", clock: { initial_ms: 3_600_000, first_turn_ms: 600_000, turn_ms: 900_000 } },
  { preset: "gomoku-swap2", size: 5, undo: "free" },
  { preset: "renju", size: 6, opening: "swap2", clock: { initial_ms: 3_600_000 } },
  { preset: "renju", start: cellsOf(BANNED_AT_H8.double_three), undo: "free" },
];

function act(client, room, random, wire) {
  if (!client.room) return client.join({ room, name: `Name ${random(100)}` });
  const { rules, offer } = client.state;
  const choices = [
    [
      12,
      () =>
        client.move({ row: rules.gravity ? null : random(rules.rows), col: random(rules.cols) }),
    ],
    [rules.opening ? 3 : 0, () => client.choose(random(2) + 1)],
    [3, () => client.offer(["undo", "draw", "rematch"][random(3)])],
    [5, () => client.offer(offer?.what ?? "rematch")],
    [3, () => client.chat(`line ${random(100)}`)],
    [1, () => client.decline()],
    [1, () => [() => client.resign(), () => client.leave(), () => wire.cut()][random(3)]()],
  ].flatMap(([weight, choice]) => Array(weight).fill(choice));
  return choices[random(choices.length)]();
}

/** Removes the values of running countdowns, which differ from one moment to the next. */
function withoutCountdowns({ seq, state }) {
  const { turn, clocks_ms, turn_ms } = state.status;
  const stopped = clocks_ms?.filter((_, index) => index + 1 !== turn);
  const status = { ...state.status, clocks_ms: stopped, turn_ms: typeof turn_ms };
  const seats = state.seats.map((seat) => ({ ...seat, claim_in_ms: typeof seat.claim_in_ms }));
  return { seq, state: { ...state, status, seats, start_in_ms: typeof state.start_in_ms } };
}

async function assertCurrent(server, client) {
  await client.ping();
  assert.deepEqual(
    withoutCountdowns(client),
    withoutCountdowns(await server.snapshot(client.room)),
  );
}

/**
 * Asserts that every client's state equals the state that a new spectator, `fresh`, receives.
 * First waits until all have the same `seq`, because presence events may still be arriving.
 */
async function assertSame(fresh, clients, room, when) {
  await until(async () => {
    await Promise.all(clients.map((client) => client.ping()));
    if (fresh.room) await fresh.leave();
    await fresh.watch({ room });
    return clients.every((client) => !client.room || client.seq === fresh.seq);
  });
  for (const client of clients.filter(({ room }) => room)) {
    assert.deepEqual(withoutCountdowns(client), withoutCountdowns(fresh), when);
  }
}

/**
 * Sends random requests, checking the clients' states after each. Returns the state rebuilt from
 * the room's history. `extra` holds the state's fields that no event sets.
 */
async function playAtRandom(
  { server, wire, random, players, watchers = [] },
  room,
  actions,
  extra,
) {
  const [fresh, clients] = [server.client(), [...players, ...watchers]];
  await assertSame(fresh, clients, room, "at first");
  for (let action = 0; action < actions; action++) {
    const client = players[random(players.length)];
    await act(client, room, random, wire)?.catch((error) =>
      assert.ok(error instanceof RequestError, error),
    );
    await assertSame(fresh, clients, room, `after action ${action}`);
  }

  const history = await (await fetch(`${server.url}/v1/rooms/${room}/events`)).text();
  const empty = {
    game: 0,
    status: { state: "waiting" },
    offer: null,
    seats: [],
    chat: [],
    moves: [],
  };
  const state = { ...empty, ...extra };
  for (const line of history.trim().split("\n")) applyEvent(state, JSON.parse(line));
  assert.deepEqual(withoutCountdowns({ seq: fresh.seq, state }), withoutCountdowns(fresh));
  return state;
}

for (const [index, rules] of VARIANTS.entries()) {
  test(`random play of ${JSON.stringify(rules)}`, async (t) => {
    const server = await Server.start(t, { limits: "off" });
    const wire = await Wire.to(t, server);
    const random = seeded(index + 1);
    // With the first set of rules, nobody has a credential. With the others, most players do.
    const players = Array.from({ length: rules.players ?? 2 }, (_, place) =>
      server.client(wire, index && place !== 1 ? guestCredential() : undefined, {
        program: place === 0,
      }),
    );
    await players[0].create({ rules });
    const state = await playAtRandom({ server, wire, random, players }, players[0].room, ACTIONS);
    assert.ok(state.game > 1, "the play should reach a rematch");
    assert.equal(Boolean(state.game_id), index > 0);
  });
}

for (const present of [3, 2, 1, 0]) {
  test(`random play in a hosted room to which ${present} of 3 come`, async (t) => {
    const server = await Server.start(t, { ...KEYS, limits: "off" });
    const wire = await Wire.to(t, server);
    const all = Array.from({ length: 3 }, () => server.client(wire, guestCredential()));
    const [players, watcher] = [all.slice(0, present), server.client()];
    await Promise.all([...all, watcher].map((client) => client.ping()));
    const { room, game_id } = await server.host.hostRoom({
      rules: { size: 5, players: 3 },
      seats: all.map(({ player }, index) => ({ player, name: `Name ${index}` })),
      start_within_ms: present === 3 ? 600_000 : 3000,
    });
    await watcher.watch({ room });
    await Promise.all(players.map((player) => player.join({ room })));
    await assertSame(server.client(), [watcher, ...players], room, "on arriving");
    await until(() => watcher.state.game === 1);
    await untilEqual(
      () => watcher.state.lineup.filter(({ retired }) => retired).length,
      3 - present,
    );
    const setup = { server, wire, random: seeded(present + 1), players, watchers: [watcher] };
    const state = await playAtRandom(setup, room, present && 60, { hosted: true });
    assert.equal(state.game_id, game_id);
    assert.deepEqual(
      state.lineup.map(({ player }) => player),
      all.map(({ player }) => player),
    );
  });
}

test("a game's id changes when an undo reopens it, and goes when the next has none", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = [server.player(guestCredential()), server.client()];
  await ann.create({ rules: { undo: "free", size: 2, win_length: 2 } });
  await bo.join({ room: ann.room });
  for (const [client, row, col] of [
    [ann, 0, 0],
    [bo, 1, 0],
    [ann, 0, 1],
  ]) {
    await client.ping();
    await client.move({ row, col });
  }
  const ended = ann.state.game_id;
  await ann.offer("undo");
  await assertCurrent(server, bo);
  assert.notEqual(bo.state.game_id, ended);

  await ann.leave();
  const cy = server.client();
  await cy.join({ room: bo.room });
  for (const client of [cy, bo]) await client.ping().then(() => client.offer("rematch"));
  await assertCurrent(server, bo);
  assert.deepEqual([bo.state.game, bo.state.game_id], [2, undefined]);
});

test("the lineup and the chat keep the name of a player who has left", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = await server.game();
  await ann.chat("bye");
  await ann.leave();
  await server.client().join({ room: bo.room, name: "Eve" });
  await assertCurrent(server, bo);
  assert.deepEqual(bo.state.lineup[0], { seat: 1, side: 1, name: "Ann", retired: "resigned" });
  assert.deepEqual(bo.state.chat, [{ seat: 1, text: "bye", author: "Ann" }]);
});

test("seats are reserved, taken back and freed before a game that waits for all", async (t) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const [ann, cy] = [server.client(), server.client()];
  const bo = server.client(server, undefined, { program: true });
  await ann.create({ rules: { players: 4, wait_for_all: true } });
  const { room } = ann;
  await bo.join({ room, name: "Bo" });
  await cy.join({ room, name: "Cy" });
  const reserved = () => ann.state.reserved.map(({ name }) => name);
  cy.close();
  await untilEqual(reserved, ["Cy"]);
  bo.close();
  await untilEqual(reserved, ["Bo", "Cy"]);
  await assertCurrent(server, ann);

  await server.client().resume({ room, token: bo.token });
  await assertCurrent(server, ann);
  assert.deepEqual(reserved(), ["Cy"]);
  await ann.unseat(3);
  await assertCurrent(server, ann);
  assert.deepEqual(reserved(), []);
});

test("a result becomes final when a player leaves", async (t) => {
  const server = await Server.start(t);
  const [ann, bo] = await server.game({ size: 2, win_length: 1 });
  await ann.move({ row: 0, col: 0 });
  assert.deepEqual([ann.state.status.state, ann.state.status.final], ["won", undefined]);
  await bo.leave();
  await assertCurrent(server, ann);
  assert.equal(ann.state.status.final, true);
});

test("a stored chat event with no author is credited to the seat's occupant", () => {
  const state = { seats: [{ seat: 1, name: "Ann" }], chat: [], moves: [] };
  applyEvent(state, { type: "said", seat: 1, text: "hello" });
  assert.deepEqual(state.chat, [{ seat: 1, text: "hello", author: "Ann" }]);
});

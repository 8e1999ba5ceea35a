// Which games need a player, and the order of the home screen's rows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DAY_MS } from "../../../protocol/js/board/internals.js";
import { gamesAwaitingMove, mustStay, startNeeds } from "../../web/app/turns.js";
import { steadyRows } from "../../web/ui/steady.js";

test("games that wait for a player's move are listed by deadline, without those against bots", () => {
  const game = (room, turn, turn_ends_at, opponent = { player: "bo" }) => ({
    room,
    turn_ends_at,
    status: { state: "playing", turn },
    players: [
      { seat: 1, player: "me" },
      { seat: 2, ...opponent },
    ],
  });
  const rooms = [
    game("untimed", 1),
    game("later", 1, 200),
    game("theirs", 2, 50),
    game("free turns", null),
    game("bot", 1, 50, { bot: "easy" }),
    { ...game("unstarted"), status: { state: "waiting" } },
    game("sooner", 1, 100),
  ];
  const listed = gamesAwaitingMove(rooms, "me").map(({ room }) => room);
  assert.deepEqual(listed, ["sooner", "later", "untimed"]);
});

test("a player must stay in a game with a person that could soon be lost or claimed", () => {
  const staysIn = (rules, opponent = {}, state = "playing") =>
    mustStay({ rules, status: { state }, seats: [{ seat: 1 }, { seat: 2, ...opponent }] }, 1);
  const [blitz, away_grace_ms] = [{ clock: { initial_ms: 300_000 } }, 7 * DAY_MS];
  assert.equal(staysIn(blitz), true);
  assert.equal(staysIn({ clock: null }), true);
  assert.equal(staysIn({ clock: null, away_grace_ms }), false);
  assert.equal(staysIn({ clock: { initial_ms: 7 * DAY_MS }, away_grace_ms }), false);
  assert.equal(staysIn({ clock: { turn_ms: DAY_MS } }), false);
  assert.equal(staysIn(blitz, { bot: "easy" }), false);
  assert.equal(staysIn(blitz, {}, "won"), false);
});

test("a game needs a player to start once every seat is taken and accepted", () => {
  const needs = (seats, reserved) =>
    startNeeds({ rules: { players: 2 }, status: { state: "waiting" }, seats, reserved }, 1);
  assert.equal(needs([{ seat: 2, online: true }], [{ seat: 1 }]), true);
  assert.equal(needs([], [{ seat: 1 }]), false);
  assert.equal(needs([], [{ seat: 1 }, { seat: 2, invited: true }]), false);
  assert.equal(needs([{ seat: 1, online: true }], [{ seat: 2 }]), false);
});

test("a row keeps its place, and a new one takes the place of one that has gone", () => {
  const pick = steadyRows();
  const shown = (keys, limit = 3) =>
    pick(
      [...keys].map((key) => ({ key })),
      limit,
    )
      .map(({ key }) => key)
      .join("");
  assert.deepEqual(
    [shown("bc"), shown("abcd"), shown("acd"), shown("aed"), shown("a"), shown("wxya", 9)],
    ["bc", "bca", "dca", "dea", "a", "awxy"],
  );
});

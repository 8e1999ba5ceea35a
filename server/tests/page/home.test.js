// The order of the home screen's rows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { gamesAwaitingMove } from "../../web/app/turns.js";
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

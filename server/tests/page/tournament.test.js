// Tests the helpers that read a tournament's state.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  currentRoom,
  gameQuery,
  isPlayingIn,
  resultsOf,
  roundOfRoom,
} from "../../web/app/tournament.js";

const standing = (player, name, rank, points, withdrawn = false) => ({
  player,
  name,
  rank,
  points,
  tiebreak: 1,
  withdrawn,
});
const DRAWN = { players: ["a", "b"], room: "R1", game_id: "g1", points: [0.5, 0.5] };
const RUNNING = { players: ["c", "a"], room: "R2", game_id: "g2", points: null };
/** A Swiss tournament in which Cy had the bye in round 1, and Bo withdrew after that round. */
const SWISS = {
  state: "running",
  settings: { system: "swiss" },
  standings: [
    standing("c", "Cy", 1, 1),
    standing("a", "Ann", 2, 0.5),
    standing("b", "Bo", 2, 0.5, true),
  ],
  rounds: [
    { games: [DRAWN], bye: "c" },
    { games: [RUNNING], bye: null },
  ],
};

test("only a player with an unfinished game in a running tournament has a current room", () => {
  const rooms = ["a", "b", "stranger", null].map((player) => currentRoom(SWISS, player));
  assert.deepEqual(rooms, ["R2", null, null, null]);
  assert.equal(currentRoom({ ...SWISS, state: "finished" }, "a"), null);
});

test("a player who has withdrawn is still playing until their game ends", () => {
  const standings = SWISS.standings.map((entry) => ({ ...entry, withdrawn: true }));
  assert.equal(isPlayingIn({ ...SWISS, standings }, "a"), true);
  assert.equal(isPlayingIn(SWISS, "b"), false);
  assert.equal(isPlayingIn(SWISS, "stranger"), false);
});

test("a game is watched in its room, and replayed once it has a result", () => {
  const walkover = { players: ["a", "b"], room: null, points: [1, 0] };
  assert.deepEqual([RUNNING, DRAWN, walkover].map(gameQuery), ["?room=R2", "?game=g1", null]);
  assert.deepEqual([roundOfRoom(SWISS, "R2"), roundOfRoom(SWISS, "R3")], [2, 0]);
});

test("an erased player has no results, even in a round without a bye", () => {
  assert.deepEqual(resultsOf(SWISS, null), [null, null]);
});

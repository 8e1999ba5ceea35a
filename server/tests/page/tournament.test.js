// Tests the helpers that read a tournament's state.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  currentRoom,
  gameQuery,
  isPlayingIn,
  resultsOf,
  roomsAwaitingRound,
  roundOfRoom,
} from "../../web/app/tournament.js";
import { describeProgress } from "../../web/screens/tournament/progress.js";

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

test("an erased player keeps their results, and their place in an opponent's", () => {
  const game = { players: [null, "a"], entrants: [0, 1], points: [1, 0] };
  const rounds = [
    { games: [game], bye: null, bye_entrant: null },
    { games: [], bye: null, bye_entrant: 0 },
  ];
  const resultsFor = (entrant) => resultsOf({ rounds }, { entrant });
  assert.deepEqual(resultsFor(0), [{ game, opponent: 1, points: 1 }, "bye"]);
  assert.deepEqual(resultsFor(1), [{ game, opponent: 0, points: 0 }, null]);
});

test("a tournament's progress says when it starts, and that it is paused", () => {
  const open = { state: "open", settings: { starts_at: Date.now() }, entrant_count: 2 };
  const inBreak = { rounds: SWISS.rounds.slice(0, 1) };
  for (const [changes, waitMs, text] of [
    [{ state: "open" }, 0, /^Open for entries$/],
    [open, 3_600_000, /^Starts (?!at )/],
    [open, 90_000, /^Starts at .+, in 1:30$/],
    [open, -1, /^Round 1 is starting…$/],
    [{ ...open, entrant_count: 1 }, -1, /^Starts once two have entered$/],
    [{ ...open, paused: true }, 90_000, /^Paused before the start$/],
    [{ paused: true }, 0, /^Round 2 of 3, then paused$/],
    [{ paused: true, round_count: 2 }, 0, /^Round 2 of 2$/],
    [{ ...inBreak, paused: true }, 0, /^Paused after round 1$/],
    [inBreak, 4200, /^Round 2 starts in 0:05$/],
  ]) {
    assert.match(describeProgress({ ...SWISS, round_count: 3, ...changes }, waitMs), text);
  }
});

test("an unstarted room that no round names may belong to a round that is opening", () => {
  const waiting = { state: "waiting" };
  const rooms = [
    { room: "named", status: waiting },
    { room: "challenge", status: waiting, invited: true },
    { room: "running", status: { state: "playing" } },
    { room: "early", status: waiting },
  ];
  const known = [{ rounds: [] }, { rounds: [{ games: [{ room: "named" }] }] }];
  assert.deepEqual(roomsAwaitingRound(rooms, known), [rooms[3]]);
});

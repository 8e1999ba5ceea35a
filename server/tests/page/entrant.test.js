// Tests what an entrant is told about their games, and about changes to a tournament.

import assert from "node:assert/strict";
import { test } from "node:test";

import { hasFinishedTurn } from "../../../protocol/js/board/internals.js";
import { newsFor, wouldAnnulGames } from "../../web/app/entrant.js";

const NAMES = ["Ann", "Bo", "Cy", "Dee", "Eli"];

/** A round robin of five, in which Ann has the given games against Bo, Cy and so on. */
function tournament(games, { statuses = {}, ...changes } = {}) {
  const standings = NAMES.map((name, entrant) => {
    const status = statuses[name] ?? "playing";
    return { player: name, name, entrant, status, withdrawn: status !== "playing" };
  });
  const rounds = games.map((game, index) => {
    const sides = { players: [NAMES[index + 1], "Ann"], entrants: [index + 1, 0] };
    return { games: [{ ...sides, room: `R${index}`, points: null, ...game }] };
  });
  const settings = { system: "round-robin", games_per_pairing: 1, starts_at: null };
  return { state: "running", round_count: 5, settings, standings, rounds, ...changes };
}

const WON = { points: [0, 1] };
const MISSED = { points: [1, 0], forfeit: true };

test("a game that was played to its end is no news, even the tournament's last", () => {
  assert.deepEqual(newsFor(tournament([{}]), tournament([WON], { state: "finished" }), "Ann"), []);
});

test("the walkovers that follow a player's own withdrawal are no news", () => {
  const games = [WON, MISSED].map((game) => ({ ...game, annulled: true }));
  const after = tournament(games, { statuses: { Ann: "withdrawn" } });
  assert.deepEqual(newsFor(tournament([WON]), after, "Ann"), []);
});

test("each kind of change is told once, and only to entrants", () => {
  for (const [games, after, expected] of [
    [[{}], tournament([MISSED]), /^You missed your game with Bo. If you miss the next/],
    [[{}], tournament([MISSED], { round_count: 1 }), /^You missed your game with Bo.$/],
    [[{}], tournament([MISSED], { statuses: { Ann: "absent" } }), /^You missed two games/],
    [[{}], tournament([MISSED], { statuses: { Ann: "removed" } }), /^You were removed/],
    [[{}], tournament([{ ...WON, forfeit: true }]), /^You win by forfeit. Bo missed the game.$/],
    [[{}], tournament([{ points: [0, 0] }]), /^Your game with Bo was closed. Neither of you/],
    [[], tournament([], { rounds: [{ games: [], bye: "Ann" }] }), /^Round 1 .* you have a bye.$/],
    [[{}], tournament([], { state: "finished" }), /no longer counts/],
    [[WON], tournament([WON], { state: "finished" }), /^The tournament is over.$/],
    [[WON], tournament([{ ...WON, annulled: true }]), /round 1 counts for nobody/],
    [[WON], tournament([{ points: [1, 0], corrected: true }]), /round 1. You lost to Bo.$/],
    [[], tournament([], { standings: [] }), /no longer on the tournament’s list/],
  ]) {
    assert.match(newsFor(tournament(games), after, "Ann").join("|"), expected);
    assert.deepEqual(newsFor(after, after, "Ann"), []);
    assert.deepEqual(newsFor(tournament(games), after, "Stranger"), []);
  }
});

test("leaving a round robin annuls a player's games until they have played half", () => {
  const cases = [[WON], [WON, MISSED], [WON, WON]];
  const answers = cases.map((games) => wouldAnnulGames(tournament(games), "Ann"));
  assert.deepEqual(answers, [true, true, false]);
});

test("a turn is finished once it has passed to the opponent", () => {
  const finished = (rules, movers, status) => {
    const moves = movers.map((seat) => [seat, 0, 0]);
    const state = { rules, moves, status: { state: "playing", ...status } };
    return [1, 2].filter((seat) => hasFinishedTurn(state, seat));
  };
  assert.deepEqual(finished({}, [1], { turn: 2 }), [1]);
  assert.deepEqual(finished({}, [1, 2], { turn: 2, marks_left: 1 }), [1]);
  assert.deepEqual(finished({ start: ["a1", "b1"] }, [1, 2], { turn: 1 }), []);
  assert.deepEqual(finished({ opening: "swap2" }, [1, 1], { turn: 1, marks_left: 1 }), []);
  assert.deepEqual(finished({ opening: "swap2" }, [1, 1, 1], { turn: 1 }), [1, 2]);
});

// Descriptions of rules, times, scores and errors.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  DAY_MS,
  HOUR_MS,
  formatClock,
  formatCountdown,
  formatWait,
} from "../../../protocol/js/board/internals.js";
import { info } from "../../web/info.js";
import { describeRules } from "../../web/text/describe.js";
import { ENTRY } from "../../web/text/entrant.js";
import { errorMessage } from "../../web/text/errors.js";
import { describePoints, describeTournament, pointsText } from "../../web/text/tournaments.js";

const GOMOKU = { rows: 15, cols: 15, win_length: 5, overline: true, marks_per_turn: 1, players: 2 };
info.presets = {
  gomoku: GOMOKU,
  "gomoku-swap2": { ...GOMOKU, opening: "swap2" },
  renju: { ...GOMOKU, renju: true },
};

test("rules are named after their preset, followed by whatever differs", () => {
  const clock = { initial_ms: 90_000, increment_ms: 2000, turn_ms: 10_000 };
  for (const [changes, text] of [
    [{}, "Gomoku"],
    [{ opening: "swap2" }, "Swap2 gomoku"],
    [{ renju: true, opening: "swap2" }, "Renju · swap2 opening"],
    [
      {
        players: 4,
        teams: [
          [1, 3],
          [2, 4],
        ],
        turns: "free",
      },
      "Gomoku · 4 players · 2 teams · no turns",
    ],
    [{ clock, rated: true }, "Gomoku · 1.5 min + 2 s · at most 10 s a turn · rated"],
    [{ clock: { turn_ms: 3 * DAY_MS }, rated: true }, "Gomoku · 3 days a move · rated"],
    [{ clock: { turn_ms: 30_000 } }, "Gomoku · 30 s a move"],
    [{ clock: { initial_ms: 7 * DAY_MS, increment_ms: HOUR_MS } }, "Gomoku · 7 days + 1 h"],
    [{ cols: 1000, overline: false, gravity: true }, "Exactly 5 in a row on 1,000×15 · marks fall"],
  ]) {
    assert.equal(describeRules({ ...GOMOKU, ...changes }), text);
  }
});

test("a tournament shows its planned rounds, then its scheduled ones, then those played", () => {
  const settings = { system: "swiss", rounds: 5, games_per_pairing: 1, rules: GOMOKU };
  const describe = (state, round_count = 3) =>
    describeTournament({ settings, state, round_count, rounds: [{}] });
  assert.equal(describe("open"), "Swiss · 5 rounds · Gomoku");
  assert.equal(describe("running"), "Swiss · 3 rounds · Gomoku");
  assert.equal(describe("finished", 1), "Swiss · 1 round · Gomoku");
  assert.equal(describe("finished"), "Swiss · Ended after 1 of 3 rounds · Gomoku");
});

test("a clock rounds down and shows tenths near the end, and a wait rounds up", () => {
  const clocks = [0, 9999, 10_000, 599_999, 3_661_000].map(formatClock);
  assert.deepEqual(clocks, ["0:00.0", "0:09.9", "0:10", "9:59", "1:01:01"]);
  assert.deepEqual([0, 1, 9001, 599_001].map(formatCountdown), ["0:00", "0:01", "0:10", "10:00"]);
  assert.deepEqual([1, 120_000, 120_001].map(formatWait), ["1 s", "120 s", "3 min"]);
  assert.deepEqual(
    [2 * HOUR_MS - 1, 5.5 * HOUR_MS, DAY_MS - 1, 3 * DAY_MS - 1, 53 * HOUR_MS].map(formatWait),
    ["2 h", "5 h 30 min", "1 day", "3 days", "2 days 5 h"],
  );
});

test("points are written with fractions, and ranks as ordinals", () => {
  assert.deepEqual([0, 0.5, 2, 2.25].map(pointsText), ["0", "½", "2", "2¼"]);
  assert.equal(ENTRY.placed(22, 30, describePoints(0.5)), "You finished 22nd of 30, with ½ point");
  assert.equal(ENTRY.placed(12, 30, describePoints(0)), "You finished 12th of 30, with 0 points");
});

test("an error's cause is preferred to its code, whether the page or the board describes it", () => {
  for (const [error, message] of [
    [{ code: "not_allowed", why: "no_offer" }, "That offer is no longer open."],
    [{ code: "bad_rules", why: "too_long" }, "That is too long."],
    [{ code: "bad_rules", why: "out_of_range" }, "The server does not accept those rules."],
    [{ code: "room_full" }, "All the seats are taken."],
    [{ code: "bad_token", why: "wrong_value" }, "The server does not accept your sign-in."],
    [{ code: "a_future_code" }, "The server refused that."],
  ]) {
    assert.equal(errorMessage(error), message);
  }
});

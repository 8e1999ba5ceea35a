// Tests the tournament form's values: start times, and the settings of next week's tournament.

import assert from "node:assert/strict";
import { test } from "node:test";

import { info } from "../../web/info.js";
import {
  BLANK_DRAFT,
  draftAfter,
  draftError,
  requestOf,
} from "../../web/screens/tournament/draft.js";

process.env.TZ = "Europe/Berlin";

const GOMOKU = { rows: 15, cols: 15, win_length: 5, overline: true, marks_per_turn: 1, players: 2 };
const CLOCK = { initial_ms: 300_000, increment_ms: 3000 };
info.presets = { gomoku: GOMOKU };

const tournament = (changes) => ({
  id: "t1",
  settings: {
    name: "Friday",
    system: "swiss",
    rounds: 4,
    games_per_pairing: 2,
    start_within_ms: 45_000,
    break_ms: 1500,
    public: true,
    starts_at: null,
    rules: { ...GOMOKU, clock: CLOCK },
    ...changes,
  },
});
const requestAfter = (previous) => requestOf(draftAfter(previous), previous);

test("next week's has the same settings, even those that the form does not offer", () => {
  const clock = { initial_ms: 100_000, increment_ms: 500, turn_ms: 20_000 };
  const previous = tournament({ rules: { ...GOMOKU, clock, rated: true } });
  assert.deepEqual(requestAfter(previous), {
    ...previous.settings,
    follows: "t1",
    rules: { preset: "gomoku", clock, rated: true },
  });
});

test("next week's keeps custom rules and a start position", () => {
  const start = [
    [7, 7],
    [6, 8],
  ];
  const { rules } = requestAfter(tournament({ rules: { ...GOMOKU, clock: CLOCK, start } }));
  assert.deepEqual([rules.preset, rules.rows, rules.start], [undefined, 15, start]);
});

test("next week's starts at the same local time, in the first week that has not passed", (t) => {
  const previous = tournament({ starts_at: Date.parse("2027-03-26T19:00+01:00") });
  for (const [now, expected] of [
    ["2027-03-20T12:00Z", "2027-04-02T19:00+02:00"],
    ["2027-03-26T21:00Z", "2027-04-02T19:00+02:00"],
    ["2027-04-10T12:00Z", "2027-04-16T19:00+02:00"],
  ]) {
    t.mock.method(Date, "now", () => Date.parse(now));
    assert.equal(requestAfter(previous).starts_at, Date.parse(expected), now);
  }
});

test("a start time is optional, but must be in the future", (t) => {
  t.mock.method(Date, "now", () => Date.parse("2027-01-08T19:00+01:00"));
  const faultyField = (startsAt) => draftError({ ...BLANK_DRAFT, title: "Cup", startsAt })?.field;
  const times = ["", "2027-01-08T18:59", "2027-01-08T19:01"];
  assert.deepEqual(times.map(faultyField), [undefined, "startsAt", undefined]);
});

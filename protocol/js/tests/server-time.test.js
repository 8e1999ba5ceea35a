// Countdowns through steps of the server's date, on a supplied clock.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Mirror } from "../mirror.js";

const HOUR = 3_600_000;
const START = 1_800_000_000_000;
const STEPS = [3 * HOUR, -3 * HOUR];

/** A game in which seat 1 is offline and to move, with a minute of clock and of grace. */
function watch(t) {
  const clock = { ms: 0 };
  t.mock.method(performance, "now", () => clock.ms);
  const state = {
    rules: { clock: { initial_ms: 60_000 } },
    status: { state: "playing", turn: 1, clocks_ms: [60_000, 60_000] },
    seats: [{ seat: 1, online: false, claim_in_ms: 60_000 }, { seat: 2 }],
    chat: [],
    moves: [],
  };
  const mirror = new Mirror({ seq: 5, at: START, state });
  const say = (at, left) =>
    mirror.apply({ type: "said", seat: 2, seq: mirror.seq + 1, at, clocks_ms: [left, 60_000] });
  const left = () => [mirror.countdowns.clocks()[0], mirror.countdowns.graceLeft(1)];
  return { clock, mirror, say, left };
}

for (const step of STEPS) {
  test(`a step of ${step / HOUR} h changes no countdown, whichever message shows it`, (t) => {
    const { clock, mirror, say, left } = watch(t);
    clock.ms = 2000;
    mirror.countdowns.time.note(START + 2000 + step);
    assert.deepEqual(left(), [58_000, 58_000]);
    clock.ms = 3000;
    say(START + 3000 + 2 * step, 57_000);
    clock.ms = 4000;
    assert.deepEqual(left(), [56_000, 56_000]);
    mirror.rejoin({ seq: mirror.seq, at: START + 4000 + 3 * step, state: null });
    assert.deepEqual(left(), [56_000, 56_000]);
  });

  test(`the clocks are asked for if the date has stepped ${step / HOUR} h since a missed event`, (t) => {
    const { clock, mirror, say } = watch(t);
    clock.ms = 9000;
    mirror.rejoin({ seq: 5, at: START + 9000 + step, state: null });
    say(START + 3000, 57_000);
    const { isInDoubt, ageMs } = mirror.countdowns.outlook();
    assert.ok(isInDoubt || ageMs > HOUR);
    mirror.countdowns.noteReading({ at: START + 9000 + step, clocks_ms: [51_000, 60_000] });
    assert.deepEqual(mirror.countdowns.outlook(), {
      ageMs: 0,
      allowedMs: 51_000,
      isInDoubt: false,
    });
  });
}

test("a late or a missed event counts from when it was sent, and a very late one is doubted", (t) => {
  const { clock, mirror, say, left } = watch(t);
  clock.ms = 1900;
  say(START + 1000, 59_000);
  assert.deepEqual(left(), [58_100, 58_100]);
  clock.ms = 20_000;
  mirror.rejoin({ seq: 6, at: START + 20_000, state: null });
  say(START + 5000, 55_000);
  assert.deepEqual(left(), [40_000, 40_000]);
  clock.ms = 40_000;
  say(START + 30_000, 30_000);
  assert.equal(mirror.countdowns.outlook().isInDoubt, true);
});

// Tests countdowns while the server's system clock jumps. `performance.now()` is mocked.

import assert from "node:assert/strict";
import { test } from "node:test";

import { LocalRoom } from "../local-room.js";

const HOUR = 3_600_000;
const START = 1_800_000_000_000;
const JUMPS = [3 * HOUR, -3 * HOUR];

/** Fakes a game where seat 1 is to move but offline. Its clock and grace period are 60 s each. */
function watch(t) {
  const clock = { ms: 0 };
  t.mock.method(performance, "now", () => clock.ms);
  const report = (ms) => ({ clocks_ms: [ms, 60_000], running: 1 });
  const state = {
    status: { state: "playing", turn: 1, ...report(60_000) },
    seats: [{ seat: 1, online: false, claim_in_ms: 60_000 }, { seat: 2 }],
    chat: [],
    moves: [],
  };
  const room = new LocalRoom();
  const { countdowns } = room;
  room.load({ type: "joined", seq: 5, at: START, state });
  return {
    clock,
    countdowns,
    report,
    rejoin: (at) => room.load({ type: "joined", seq: room.seq, at, state: null }),
    say: (at, ms) => room.apply({ type: "said", seat: 2, seq: room.seq + 1, at, ...report(ms) }),
    left: () => [countdowns.clocks()[0], countdowns.graceLeft(1)],
  };
}

for (const jump of JUMPS) {
  test(`a jump of ${jump / HOUR} h changes no countdown, whichever message shows it`, (t) => {
    const { clock, countdowns, rejoin, say, left } = watch(t);
    clock.ms = 2000;
    countdowns.onMessage({ type: "pong", at: START + 2000 + jump });
    assert.deepEqual(left(), [58_000, 58_000]);
    clock.ms = 3000;
    say(START + 3000 + 2 * jump, 57_000);
    clock.ms = 4000;
    assert.deepEqual(left(), [56_000, 56_000]);
    rejoin(START + 4000 + 3 * jump);
    assert.deepEqual(left(), [56_000, 56_000]);
  });

  test(`the clocks are polled if the date has jumped ${jump / HOUR} h since a missed event`, (t) => {
    const { clock, countdowns, report, rejoin, say } = watch(t);
    clock.ms = 9000;
    rejoin(START + 9000 + jump);
    say(START + 3000, 57_000);
    assert.equal(countdowns.msUntilRefresh(), 0);
    const answer = { type: "clocks", ...report(51_000), claim_in_ms: [51_000, null] };
    countdowns.onMessage({ ...answer, at: START + 9000 + jump });
    assert.deepEqual([countdowns.msUntilRefresh(), countdowns.clocks()[0]], [5000, 51_000]);
  });
}

test("a late or missed event counts from when it was sent, and a very late one causes a poll", (t) => {
  const { clock, countdowns, rejoin, say, left } = watch(t);
  clock.ms = 1900;
  say(START + 1000, 59_000);
  assert.deepEqual(left(), [58_100, 58_100]);
  clock.ms = 20_000;
  rejoin(START + 20_000);
  say(START + 5000, 55_000);
  assert.deepEqual(left(), [40_000, 40_000]);
  clock.ms = 40_000;
  say(START + 30_000, 30_000);
  assert.equal(countdowns.msUntilRefresh(), 0);
});

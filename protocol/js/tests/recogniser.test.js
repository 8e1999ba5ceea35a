// How pointer and key input is turned into gestures and moves.

import assert from "node:assert/strict";
import { test } from "node:test";

import { seeded } from "../../../scripts/js/harness/seeded.js";
import { PressInterpreter } from "../board/press-interpreter.js";
import { Recogniser } from "../board/recogniser.js";

/** Returns the gestures recognised in `steps`. A step is `[method, pointer id, x, y, time]`. */
function gesturesOf(steps, isTouch = true) {
  const recogniser = new Recogniser();
  return steps.flatMap(
    ([type, id, x, y, at = 0]) => recogniser[type](id, { x, y, at, isTouch }) ?? [],
  );
}
const tapsOf = (...args) => gesturesOf(...args).filter(({ type }) => type === "tap");
const tap = (x, at) => [
  ["down", 1, x, 0, at],
  ["up", 1, x, 0, at + 50],
];

test("a tap is where the finger came down, however it rolls", () => {
  const gestures = gesturesOf([
    ["down", 1, 50, 50],
    ["move", 1, 56, 54],
    ["up", 1, 57, 55],
  ]);
  assert.deepEqual(gestures, [
    { type: "tap", x: 50, y: 50, at: 0, isTouch: true, isRepeat: false },
  ]);
});

for (const [name, steps] of Object.entries({
  "a drag that comes back": [
    ["move", 1, 90, 50],
    ["move", 1, 50, 50],
    ["up", 1, 50, 50],
  ],
  "a flick with no move in it": [["up", 1, 90, 50]],
  "two fingers that keep still": [
    ["down", 2, 90, 50],
    ["up", 2, 90, 50],
    ["up", 1, 50, 50],
  ],
  "a finger that comes back during a pinch": [
    ["down", 2, 90, 50],
    ["up", 1, 50, 50],
    ["down", 1, 50, 50],
    ["up", 2, 90, 50],
    ["up", 1, 50, 50],
  ],
  "a press that the browser takes over": [
    ["cancel", 1, 50, 50],
    ["up", 1, 50, 50],
  ],
})) {
  test(`${name} is no tap`, () => assert.deepEqual(tapsOf([["down", 1, 50, 50], ...steps]), []));
}

test("a pinch zooms around its middle", () => {
  const gestures = gesturesOf([
    ["down", 1, 0, 0],
    ["down", 2, 100, 0],
    ["move", 2, 200, 0],
  ]);
  assert.deepEqual(gestures, [
    { type: "pan", dx: 50, dy: 0 },
    { type: "zoom", factor: 2, x: 100, y: 0 },
  ]);
});

test("a tap repeats another that was near it in time and place", () => {
  const steps = [tap(0, 0), tap(20, 200), tap(20, 400), tap(20, 900), tap(80, 1000)].flat();
  const repeats = (isTouch) => tapsOf(steps, isTouch).map(({ isRepeat }) => isRepeat);
  assert.deepEqual(repeats(true), [false, true, true, false, false]);
  assert.deepEqual(repeats(false), [false, false, true, false, false]);
});

test("Enter repeats when it is held or hurried, but not after another key", () => {
  const recogniser = new Recogniser();
  const press = ([key, timeStamp, repeat = false]) => recogniser.key({ key, timeStamp, repeat })[0];
  const keys = [
    ["Enter", 0],
    ["Enter", 600, true],
    [" ", 700],
    ["ArrowUp", 750],
    ["Enter", 800],
  ];
  assert.deepEqual(
    keys.map((key) => press(key).isRepeat),
    [false, true, true, undefined, false],
  );
  assert.equal(press(["Tab", 900]), undefined);
});

test("in any input, a tap is one pointer alone that stays where it came down", () => {
  const random = seeded(7);
  const recogniser = new Recogniser();
  const down = new Map();
  let [alone, taps] = [null, 0];
  for (let at = 0; at < 50_000; at++) {
    const [id, x] = [random(2), random(25)];
    const type = down.has(id) ? ["move", "up", "up", "cancel"][random(4)] : "down";
    if (type === "down") alone = down.size ? null : x;
    else if (type === "cancel" || Math.abs(x - alone) > 10) alone = null;
    if (type === "down") down.set(id, x);
    else if (type !== "move") down.delete(id);
    const found = recogniser[type](id, { x, y: 0, at })?.find((gesture) => gesture.type === "tap");
    assert.equal(found?.x ?? null, type === "up" ? alone : null, `at ${at}`);
    assert.equal(recogniser.isHeld, down.size > 0);
    if (found) taps++;
  }
  assert.ok(taps > 500);
});

test("a double press has one effect, and a press that needs confirming only selects", () => {
  const outcomes = (...presses) => {
    const interpreter = new PressInterpreter();
    return presses.map((press) => interpreter.interpret({ cell: [0, 0], ...press })).join(" ");
  };
  const [again, doubtful] = [{ isRepeat: true }, { needsConfirming: true }];
  const both = { ...again, ...doubtful };
  assert.equal(outcomes({}, again, again, {}), "play nothing nothing play");
  assert.equal(outcomes({ isZoomedOut: true }, again), "zoom nothing");
  assert.equal(outcomes({ isZoomedOut: true }, {}, again, {}), "zoom select nothing play");
  assert.equal(outcomes(doubtful, both, both), "select play nothing");
  assert.equal(outcomes(doubtful, { ...both, cell: [0, 1] }, doubtful), "select select select");
  const [small, shifted] = [{ doublePressZooms: true }, { hasViewMoved: true }];
  assert.equal(outcomes(small, { ...small, ...again }, again), "select zoom nothing");
  assert.equal(outcomes(small, small), "select play");
  assert.equal(outcomes(shifted, again, {}), "select nothing play");
});

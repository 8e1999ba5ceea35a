// Tests how much of a board the camera draws in full detail.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Camera } from "../board/camera.js";

test("marks become dots when they are tiny, or small and too many for a frame", () => {
  const isZoomedOut = (size, [width, height], scale) => {
    const camera = new Camera({ rows: size, cols: size, gravity: false });
    camera.resize(width, height);
    camera.zoom(scale / camera.scale);
    return camera.isZoomedOut;
  };
  const [phone, laptop, wall] = [
    [360, 330],
    [820, 670],
    [2500, 2100],
  ];
  assert.deepEqual(
    [11, 13].map((scale) => isZoomedOut(1000, phone, scale)),
    [true, false],
  );
  assert.deepEqual(
    [13, 15].map((scale) => isZoomedOut(1000, laptop, scale)),
    [true, false],
  );
  assert.deepEqual(
    [19, 21].map((scale) => isZoomedOut(1000, wall, scale)),
    [true, false],
  );
  assert.equal(isZoomedOut(50, laptop, 13.5), false);
});

// The audio mode in which the page's sounds play.

import assert from "node:assert/strict";
import { test } from "node:test";

test("only a round's chime overrides the silent switch, and only while it plays", async (t) => {
  /** Stands in for any audio node: each property is a method that returns the node. */
  const node = new Proxy(() => {}, { get: () => node, apply: () => node });
  const audioSession = { type: "auto" };
  const page = new EventTarget();
  Object.defineProperty(globalThis, "navigator", { value: { audioSession } });
  Object.assign(globalThis, {
    addEventListener: page.addEventListener.bind(page),
    AudioContext: class {
      state = "running";
      currentTime = 0;
    },
    OscillatorNode: function () {
      return node;
    },
  });
  globalThis.GainNode = globalThis.OscillatorNode;
  const { playSound } = await import("../../web/ui/sound.js");
  page.dispatchEvent(new Event("pointerup"));
  t.mock.method(performance, "now", () => 1000);
  t.mock.timers.enable({ apis: ["setTimeout"] });

  playSound("move");
  assert.equal(audioSession.type, "auto");
  playSound("round");
  assert.equal(audioSession.type, "playback");
  t.mock.timers.tick(1500);
  assert.equal(audioSession.type, "auto");
});

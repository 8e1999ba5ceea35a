// Helpers that poll until a condition holds.

import assert from "node:assert/strict";

/** The timeout is generous for slow machines. Only a failing test ever waits this long. */
export const TIMEOUT_MS = 60_000;

// Keep the real `setTimeout`, so that `until` still works in a test that mocks the timers.
const { setTimeout } = globalThis;

/** Calls `check` until it returns a truthy value without throwing, and returns that value. */
export async function until(check) {
  const deadline = performance.now() + TIMEOUT_MS;
  for (;;) {
    try {
      const value = await check();
      assert.ok(value, `gave up waiting until ${check}`);
      return value;
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** Waits until `read` returns `expected`, and shows the difference if it never does. */
export function untilEqual(read, expected) {
  return until(async () => assert.deepEqual(await read(), expected) ?? true);
}

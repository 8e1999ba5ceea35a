// Makes a button's action run only once, even if the user presses the button repeatedly.
//
// An action cannot start while it is already running. The second half of a double press is also
// discarded, since by then a different control may be under the pointer.

import { REPEAT_MS, isRepeatOf } from "../../../protocol/js/board/recogniser.js";
import { RequestError } from "../../../protocol/js/error.js";
import { toast } from "./notices.js";
import { LoadError } from "./part.js";
import { redraw } from "./redraw.js";

/** @import { Press } from "../../../protocol/js/board/recogniser.js" */

/** A fake off-screen position for key presses, so that a key press and a click never form a double press. */
const KEYBOARD_POINT = { x: -1000, y: -1000, isTouch: false };

/** @type {Set<string>} */
const runningActionKeys = new Set();
/** @type {Press | null} */
let lastPress = null;
/** Whether the latest press, or the first press of the current double press, started an action. */
let hasStartedAction = false;
let isRepeatedPress = false;

/** @param {Event} event */
function cancelEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @type {(event: Event, point: Omit<Press, "at">, isHeld: boolean) => void} */
function recordPress(event, point, isHeld) {
  const press = { ...point, at: event.timeStamp };
  isRepeatedPress = hasStartedAction &&= isHeld || isRepeatOf(lastPress, press);
  lastPress = press;
  if (isRepeatedPress) cancelEvent(event);
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const { clientX: x, clientY: y, pointerType } = event;
  recordPress(event, { x, y, isTouch: pointerType === "touch" }, false);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Enter" || event.key === " ") recordPress(event, KEYBOARD_POINT, event.repeat);
  else isRepeatedPress = hasStartedAction = false;
}

/** @param {MouseEvent} event */
function cancelRepeatedClick(event) {
  // A screen reader sends a click with no pointer or key press before it. Never discard such a click.
  const isOfLastPress = event.detail > 0 || event.timeStamp - (lastPress?.at ?? 0) < REPEAT_MS;
  if (isRepeatedPress && isOfLastPress) cancelEvent(event);
  if (lastPress && isOfLastPress) lastPress = { ...lastPress, at: event.timeStamp };
}

addEventListener("pointerdown", onPointerDown, { capture: true });
addEventListener("keydown", onKeyDown, { capture: true });
addEventListener("click", cancelRepeatedClick, { capture: true });

/** Whether a button action with this key is in progress. @param {string} key */
export const isRunning = (key) => runningActionKeys.has(key);

/**
 * Returns a listener that runs `action`, unless the action is already running. Errors are shown as a toast.
 * @param {string} key Actions with the same key cannot run at the same time.
 * @param {(event: Event) => unknown} action
 * @returns {(event: Event) => Promise<void>}
 */
export function once(key, action) {
  return async (event) => {
    event.preventDefault();
    hasStartedAction = true;
    if (runningActionKeys.has(key)) return;
    runningActionKeys.add(key);
    redraw();
    try {
      await action(event);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error instanceof LoadError) toast(error.message);
      // The code that made the request has loaded these words already.
      else toast((await import("../text/errors.js")).errorMessage(error));
    } finally {
      runningActionKeys.delete(key);
      redraw();
    }
  };
}

/**
 * Guards against a click meant for content that has just been replaced. Call the returned function on every
 * redraw, with a key that identifies the content. It returns true for `REPEAT_MS` after the key changes.
 * @returns {(key: string) => boolean}
 */
export function clickGuard() {
  /** @type {{key: string, isNew: boolean} | undefined} */
  let shown;
  return (key) => {
    if (shown?.key === key) return shown.isNew;
    const entry = { key, isNew: true };
    shown = entry;
    setTimeout(() => {
      entry.isNew = false;
      redraw();
    }, REPEAT_MS);
    return true;
  };
}

// The rule that makes an action count once, however often it is pressed.
//
// An action cannot start while it is running. And a press that repeats the one which started an
// action reaches nothing at all, since by then something else may lie under the finger.

import { REPEAT_MS, repeats } from "../../../protocol/js/board/internals.js";
import { RequestError } from "../../../protocol/js/inarow.js";
import { explain } from "../text/errors.js";
import { toast } from "./notices.js";
import { redraw } from "./redraw.js";

/** @import { Press } from "../../../protocol/js/board/internals.js" */

/** A key's presses all count as being in one place, which no pointer can reach. */
const KEYBOARD = { x: -1000, y: -1000, isTouch: false };

/** @type {Set<string>} */
const running = new Set();
/** @type {Press | null} */
let lastPress = null;
/** Whether the last press, or one that it repeats, started an action. */
let isSpent = false;
let isEcho = false;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Event} event
 * @param {Omit<Press, "at">} place
 * @param {boolean} isHeld
 */
function notePress(event, place, isHeld) {
  const press = { ...place, at: event.timeStamp };
  isEcho = isSpent &&= isHeld || repeats(lastPress, press);
  lastPress = press;
  if (isEcho) swallow(event);
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const { clientX: x, clientY: y, pointerType } = event;
  notePress(event, { x, y, isTouch: pointerType === "touch" }, false);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Enter" || event.key === " ") notePress(event, KEYBOARD, event.repeat);
  else isEcho = isSpent = false;
}

/** @param {MouseEvent} event */
function onClick(event) {
  // A screen reader clicks with no press before it.
  const isOfLastPress = event.detail > 0 || event.timeStamp - (lastPress?.at ?? 0) < REPEAT_MS;
  if (isEcho && isOfLastPress) swallow(event);
  if (lastPress && isOfLastPress) lastPress = { ...lastPress, at: event.timeStamp };
}

addEventListener("pointerdown", onPointerDown, { capture: true });
addEventListener("keydown", onKeyDown, { capture: true });
addEventListener("click", onClick, { capture: true });

/** @param {string} key */
export const isRunning = (key) => running.has(key);

/**
 * A listener that runs `act` under the rule, and explains any refusal.
 * @param {string} key Actions with one key are one action.
 * @param {(event: Event) => unknown} act
 * @returns {(event: Event) => Promise<void>}
 */
export function once(key, act) {
  return async (event) => {
    event.preventDefault();
    isSpent = true;
    if (running.has(key)) return;
    running.add(key);
    redraw();
    try {
      await act(event);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      toast(explain(error));
    } finally {
      running.delete(key);
      redraw();
    }
  };
}

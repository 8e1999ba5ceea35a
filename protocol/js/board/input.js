// Passes an element's pointer, wheel and key events to a `Recogniser`.

import { Recogniser } from "./recogniser.js";

/** @import { Gesture } from "./recogniser.js" */

const PIXELS_PER_LINE = 30;
/** Multiplies a trackpad pinch's zoom, because a pinch arrives as very small wheel events. */
const TRACKPAD_GAIN = 5;

/**
 * @param {HTMLElement} element
 * @param {object} options
 * @param {boolean} options.wheelZooms If false, the wheel scrolls the page.
 * @param {(gestures: Gesture[]) => void} options.handle Also called, with no gestures, when a press ends.
 * @param {AbortSignal} options.signal
 */
export function listenForInput(element, { wheelZooms, handle, signal }) {
  const recogniser = new Recogniser();
  const pointOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const pressOf = (/** @type {PointerEvent} */ event) => ({
    ...pointOf(event),
    at: event.timeStamp,
    isTouch: event.pointerType === "touch",
  });
  /** @type {<Name extends keyof HTMLElementEventMap>(name: Name, listener: (event: HTMLElementEventMap[Name]) => void) => void} */
  const on = (name, listener) => element.addEventListener(name, listener, { signal });

  on("pointerdown", (event) => {
    // On a Mac, control-click opens the context menu.
    if (event.button !== 0 || event.ctrlKey) return;
    element.setPointerCapture(event.pointerId);
    recogniser.down(event.pointerId, pressOf(event));
  });
  on("pointermove", (event) => handle(recogniser.move(event.pointerId, pressOf(event))));
  on("pointerup", (event) => handle(recogniser.up(event.pointerId, pressOf(event))));
  on("pointercancel", (event) => handle(recogniser.cancel(event.pointerId)));
  on("lostpointercapture", (event) => handle(recogniser.cancel(event.pointerId)));
  on("pointerleave", () => handle([{ type: "hover", point: null }]));
  on("blur", () => handle([{ type: "escape" }]));
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const gestures = recogniser.key(event);
    if (gestures.length) event.preventDefault();
    handle(gestures);
  });
  if (!wheelZooms) return recogniser;
  on("wheel", (event) => {
    event.preventDefault();
    const gain = (event.deltaMode ? PIXELS_PER_LINE : 1) * (event.ctrlKey ? TRACKPAD_GAIN : 1);
    handle(recogniser.wheel({ ...pointOf(event), pixels: event.deltaY * gain }));
  });
  return recogniser;
}

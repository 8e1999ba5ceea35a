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
  const pointInElement = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const toPress = (/** @type {PointerEvent} */ event) => ({
    ...pointInElement(event),
    at: event.timeStamp,
    isTouch: event.pointerType === "touch",
  });
  /** @type {<Name extends keyof HTMLElementEventMap>(name: Name, listener: (event: HTMLElementEventMap[Name]) => void) => void} */
  const addListener = (name, listener) => element.addEventListener(name, listener, { signal });

  addListener("pointerdown", (event) => {
    // On a Mac, control-click opens the context menu.
    if (event.button !== 0 || event.ctrlKey) return;
    element.setPointerCapture(event.pointerId);
    recogniser.down(event.pointerId, toPress(event));
    // A finger is the primary pointer only if it came down while no other was on the page.
    if (!event.isPrimary) recogniser.pressedElsewhere();
  });
  // The window's listener runs before the element's own, so it affects only a press that began earlier.
  window.addEventListener("pointerdown", () => recogniser.pressedElsewhere(), {
    capture: true,
    signal,
  });
  addListener("pointermove", (event) => handle(recogniser.move(event.pointerId, toPress(event))));
  addListener("pointerup", (event) => handle(recogniser.up(event.pointerId, toPress(event))));
  addListener("pointercancel", (event) => handle(recogniser.cancel(event.pointerId)));
  addListener("lostpointercapture", (event) => handle(recogniser.cancel(event.pointerId)));
  addListener("pointerleave", () => handle([{ type: "hover", point: null }]));
  addListener("blur", () => handle([{ type: "escape" }]));
  addListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const gestures = recogniser.key(event);
    if (gestures.length) event.preventDefault();
    handle(gestures);
  });
  if (!wheelZooms) return recogniser;
  addListener("wheel", (event) => {
    event.preventDefault();
    const gain = (event.deltaMode ? PIXELS_PER_LINE : 1) * (event.ctrlKey ? TRACKPAD_GAIN : 1);
    handle(recogniser.wheel({ ...pointInElement(event), pixels: event.deltaY * gain }));
  });
  return recogniser;
}

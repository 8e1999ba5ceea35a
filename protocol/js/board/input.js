// Passes an element's pointer, wheel and key events to a `Recogniser`.

/** @import { Gesture, Input, Recogniser } from "./recogniser.js" */

const PIXELS_PER_LINE = 30;
/** A trackpad pinch arrives as small wheel events with `ctrlKey` set, which need amplifying. */
const TRACKPAD_GAIN = 5;

/**
 * @param {HTMLElement} element
 * @param {Recogniser} recogniser
 * @param {object} options
 * @param {boolean} options.wheelZooms If false, the wheel scrolls the page.
 * @param {(gestures: Gesture[]) => void} options.handle Called after every input.
 * @param {AbortSignal} options.signal
 */
export function listenForInput(element, recogniser, { wheelZooms, handle, signal }) {
  const feed = (/** @type {Input} */ input) => {
    const gestures = recogniser.feed(input);
    handle(gestures);
    return gestures;
  };
  const pointOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @type {(type: "down" | "move" | "up" | "cancel") => (event: PointerEvent) => void} */
  const pointer = (type) => (event) => {
    const { pointerId: id, timeStamp: at } = event;
    feed({ type, id, at, isTouch: event.pointerType === "touch", ...pointOf(event) });
  };
  /** @type {<Name extends keyof HTMLElementEventMap>(name: Name, listener: (event: HTMLElementEventMap[Name]) => void) => void} */
  const on = (name, listener) => element.addEventListener(name, listener, { signal });

  on("pointerdown", (event) => {
    // On a Mac, control-click opens the context menu.
    if (event.button !== 0 || event.ctrlKey) return;
    element.setPointerCapture(event.pointerId);
    pointer("down")(event);
  });
  on("pointermove", pointer("move"));
  on("pointerup", pointer("up"));
  on("pointercancel", pointer("cancel"));
  on("lostpointercapture", pointer("cancel"));
  on("pointerleave", () => feed({ type: "leave" }));
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, timeStamp: at, shiftKey: isShifted, repeat: isHeld } = event;
    if (feed({ type: "key", key, at, isShifted, isHeld }).length) event.preventDefault();
  });
  if (!wheelZooms) return;
  on("wheel", (event) => {
    event.preventDefault();
    const gain = (event.deltaMode ? PIXELS_PER_LINE : 1) * (event.ctrlKey ? TRACKPAD_GAIN : 1);
    feed({ type: "wheel", pixels: event.deltaY * gain, ...pointOf(event) });
  });
}

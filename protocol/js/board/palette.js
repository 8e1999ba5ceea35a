// The board's colours, which a page sets with `--inarow-*` properties.
//
// A canvas cannot use CSS properties, and no event reports a change to one. So each property is
// applied to a hidden element with a transition. Its computed style gives the value, and
// `transitionend` reports a change.

const DEFAULTS = {
  paper: "#fffefb",
  grid: "#d9d3c3",
  wood: "#e6c384",
  "wood-grid": "#7c5c2a",
  frame: "#2b5fb4",
  hole: "#f4f1ea",
  last: "#f3cf5b40",
  cursor: "#0a8f6e",
  label: "currentcolor",
};
/** Sides past this many use the same colours again. */
const SIDE_COUNT = 10;
const UNSET_COLOUR = "rgba(0, 0, 0, 0)";

/** @typedef {Record<keyof DEFAULTS, string> & { sides: (string | null)[], radius: number }} Palette */

/**
 * Returns a function that reads the palette in effect inside `parent`.
 * @param {ParentNode} parent
 * @param {() => void} onChange Called when a colour has changed.
 * @returns {() => Palette}
 */
export function watchPalette(parent, onChange) {
  const holder = document.createElement("div");
  holder.style.cssText = "position: absolute; visibility: hidden";
  holder.addEventListener("transitionend", (event) => {
    event.stopPropagation();
    onChange();
  });
  parent.append(holder);
  /** @type {(property: string, name: string, fallback: string) => () => string} */
  const probe = (property, name, fallback) => {
    const { style } = holder.appendChild(document.createElement("i"));
    style.cssText = `${property}: var(--inarow-${name}, ${fallback}); transition: ${property} 1ms`;
    style.setProperty("forced-color-adjust", "none");
    const resolved = getComputedStyle(/** @type {Element} */ (holder.lastChild));
    return () => resolved.getPropertyValue(property);
  };
  const colours = Object.entries(DEFAULTS).map(([name, fallback]) => ({
    name,
    read: probe("color", name, fallback),
  }));
  const sides = Array.from({ length: SIDE_COUNT }, (_, index) =>
    probe("color", `side-${index + 1}`, UNSET_COLOUR),
  );
  const radius = probe("text-indent", "radius", "10px");
  return () =>
    /** @type {Palette} */ ({
      ...Object.fromEntries(colours.map(({ name, read }) => [name, read()])),
      sides: sides.map((read) => (read() === UNSET_COLOUR ? null : read())),
      radius: Math.max(0, parseFloat(radius()) || 0),
    });
}

/** @type {Map<string, Uint8ClampedArray>} */
const channelCache = new Map();

/**
 * Returns the red, green and blue of any CSS colour.
 * @param {string} colour
 */
export function channelsOf(colour) {
  let channels = channelCache.get(colour);
  if (!channels) {
    const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d")
    );
    ctx.fillStyle = colour;
    ctx.fillRect(0, 0, 1, 1);
    channelCache.set(colour, (channels = ctx.getImageData(0, 0, 1, 1).data));
  }
  return channels;
}

/** @param {string} colour */
export function isDark(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

// The board's colours, which a page sets with `--inarow-*` properties.
//
// A canvas cannot use a property, and nothing reports that one has changed. So each colours a hidden
// probe: the browser resolves it there, and ends a transition whenever it changes.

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
const UNSET = "rgba(0, 0, 0, 0)";

/** @typedef {Record<keyof DEFAULTS, string> & { sides: (string | null)[], radius: number }} Palette */

/**
 * Reads the palette that applies inside `parent`.
 * @param {ParentNode} parent
 * @param {() => void} changed Called when it should be read again.
 * @returns {() => Palette}
 */
export function watchPalette(parent, changed) {
  const holder = document.createElement("div");
  holder.style.cssText = "position: absolute; visibility: hidden";
  holder.addEventListener("transitionend", (event) => {
    event.stopPropagation();
    changed();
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
    probe("color", `side-${index + 1}`, UNSET),
  );
  const radius = probe("text-indent", "radius", "10px");
  return () =>
    /** @type {Palette} */ ({
      ...Object.fromEntries(colours.map(({ name, read }) => [name, read()])),
      sides: sides.map((read) => (read() === UNSET ? null : read())),
      radius: Math.max(0, parseFloat(radius()) || 0),
    });
}

/** @type {Map<string, Uint8ClampedArray>} */
const known = new Map();

/**
 * The red, green and blue of a colour in any notation.
 * @param {string} colour
 */
export function channelsOf(colour) {
  let channels = known.get(colour);
  if (!channels) {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d")
    );
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    known.set(colour, (channels = pen.getImageData(0, 0, 1, 1).data));
  }
  return channels;
}

/** @param {string} colour */
export function isDark(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

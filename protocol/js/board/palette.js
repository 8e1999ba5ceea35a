// The board's colours, which a page sets with `--inarow-*` properties.
//
// A canvas cannot use CSS properties, and no event reports a change to a property. So each property
// is applied to a hidden element that has a transition. The element's computed style provides the
// value, and `transitionend` reports each change.

const DEFAULT_COLOURS = {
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
/** How many sides have their own colour. Any further sides reuse the colours. */
const COLOUR_COUNT = 10;
const UNSET_COLOUR = "rgba(0, 0, 0, 0)";

/** @typedef {Record<keyof DEFAULT_COLOURS, string> & { sides: (string | null)[], radius: number }} Palette */

/**
 * Returns a function that reads the palette in effect inside `parent`.
 * @param {ParentNode} parent
 * @param {() => void} onChange Called when a colour has changed.
 * @returns {() => Palette}
 */
export function watchPalette(parent, onChange) {
  const holder = document.createElement("div");
  holder.style.cssText = "position: absolute; visibility: hidden; forced-color-adjust: none";
  holder.addEventListener("transitionend", (event) => {
    event.stopPropagation();
    onChange();
  });
  parent.append(holder);
  /** @type {(property: string, name: string, fallback: string) => CSSStyleDeclaration} */
  const watchCssProperty = (property, name, fallback) => {
    const element = holder.appendChild(document.createElement("i"));
    element.style.setProperty(property, `var(--inarow-${name}, ${fallback})`);
    element.style.transition = `${property} 1ms`;
    return getComputedStyle(element);
  };
  const names = /** @type {(keyof DEFAULT_COLOURS)[]} */ (Object.keys(DEFAULT_COLOURS));
  const colours = names.map((name) => watchCssProperty("color", name, DEFAULT_COLOURS[name]));
  const sides = Array.from({ length: COLOUR_COUNT }, (_, index) =>
    watchCssProperty("color", `side-${index + 1}`, UNSET_COLOUR),
  );
  const radius = watchCssProperty("text-indent", "radius", "10px");
  return () =>
    /** @type {Palette} */ ({
      ...Object.fromEntries(names.map((name, index) => [name, colours[index].color])),
      sides: sides.map(({ color }) => (color === UNSET_COLOUR ? null : color)),
      radius: Math.max(0, parseFloat(radius.textIndent) || 0),
    });
}

/** @type {Map<string, Uint8ClampedArray>} */
const rgbaByCssColour = new Map();

/**
 * Returns the red, green and blue of any CSS colour.
 * @param {string} colour
 */
export function channelsOf(colour) {
  let channels = rgbaByCssColour.get(colour);
  if (!channels) {
    const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d")
    );
    ctx.fillStyle = colour;
    ctx.fillRect(0, 0, 1, 1);
    rgbaByCssColour.set(colour, (channels = ctx.getImageData(0, 0, 1, 1).data));
  }
  return channels;
}

/** @param {string} colour */
export function isDark(colour) {
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

// Checks of a screen's layout. Each function runs in the page, so it can use nothing outside itself.

/**
 * Lists the visible controls that are too small to tap, and any overflow. A seat is the target of its
 * player's name. Other names, and the seats of a crowded room, are only as high as their line.
 */
export function faults() {
  const root = document.documentElement;
  const controls = [
    ...document.querySelectorAll(
      ":is(a, button, input, select):not(.player-name), .players ul:not(.crowded) button",
    ),
  ];
  const small = controls.filter((control) => {
    const target = control.closest(".check, .players li") ?? control;
    const { width, height } = target.getBoundingClientRect();
    return width > 0 && Math.min(width, height) < 43.5;
  });
  const isRoom = document.querySelector(".room");
  const overflows = root.scrollWidth > innerWidth || (isRoom && root.scrollHeight > innerHeight);
  return [...small.map((control) => control.outerHTML), ...(overflows ? ["overflow"] : [])];
}

/** Returns whether an element is fully on screen with its centre uncovered. */
export function isInView(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const over = element.getRootNode().elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return (
    left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && element.contains(over)
  );
}

/** Lists the elements matching `selector` that are covered, or of which any words but a name are cut off. */
export function cutOff(selector) {
  const isInside = (inner, outer) =>
    inner.left > outer.left - 1 &&
    inner.right < outer.right + 1 &&
    inner.top > outer.top - 3 &&
    inner.bottom < outer.bottom + 3;
  const isUnclipped = (box, parent) =>
    !parent ||
    ((getComputedStyle(parent).overflow === "visible" ||
      isInside(box, parent.getBoundingClientRect())) &&
      isUnclipped(box, parent.parentElement));
  const isWhole = (element) => {
    const box = element.getBoundingClientRect();
    const over = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    if (!(element.closest("li") ?? element).contains(over) || !isUnclipped(box, element))
      return false;
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      if (text.parentElement.closest(".name-in-sentence, .player-name, .notes")) continue;
      const range = new Range();
      range.selectNode(text);
      const isShown = (line) => isInside(line, box) && isUnclipped(line, text.parentElement);
      if (text.data.trim() && ![...range.getClientRects()].every(isShown)) return false;
    }
    return true;
  };
  const elements = [...document.querySelectorAll(selector)];
  return elements
    .filter((it) => !isWhole(it))
    .map((it) => it.textContent.replace(/\s+/g, " ").trim());
}

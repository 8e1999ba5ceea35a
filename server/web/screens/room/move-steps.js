// The frame of a list of moves, with the buttons and keys that step through it.

import { MOVES } from "../../text/room.js";
import { icon } from "../../ui/icons.js";
import { redraw } from "../../ui/redraw.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/**
 * @param {object} list
 * @param {AbortSignal} list.signal
 * @param {() => number} list.count How many moves there are.
 * @param {() => number} list.shown How many of them the board shows.
 * @param {(number: number) => void} list.goTo Shows this many, from 0 to `count`.
 * @param {() => boolean} [list.isCovered] Whether another list has the screen, and so the keys.
 * @param {Record<string, () => void>} [list.otherKeys]
 */
export function moveSteps({ signal, count, shown, goTo, isCovered, otherKeys }) {
  /** The move and the list's size when the list was last scrolled. */
  let scrolledFor = "";
  /** @type {Element | null} */
  let scrolledList = null;
  const steps = {
    first: () => goTo(0),
    previous: () => goTo(Math.max(0, shown() - 1)),
    next: () => goTo(Math.min(count(), shown() + 1)),
    latest: () => goTo(count()),
  };
  /** @type {Record<string, () => void>} */
  const keys = {
    Home: steps.first,
    ArrowLeft: steps.previous,
    ArrowRight: steps.next,
    End: steps.latest,
    ...otherKeys,
  };
  const stepOnKey = (/** @type {KeyboardEvent} */ event) => {
    const isInControl = /** @type {Element} */ (event.target).closest("input, select, dialog");
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (isInControl || hasModifier || event.defaultPrevented || isCovered?.()) return;
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  };
  document.addEventListener("keydown", stepOnKey, { signal });
  addEventListener("resize", redraw, { signal });

  const stepButton = (/** @type {keyof steps} */ name, /** @type {boolean} */ isDisabled) => html`
    <button
      class="borderless ${name}"
      aria-label=${MOVES[name]}
      aria-disabled=${isDisabled}
      @click=${steps[name]}
    >
      ${icon(name)}
    </button>
  `;

  /**
   * @param {unknown} items The list's items. Only the one to keep in view has a `tabindex` of 0.
   * @param {{note: () => string, classes?: string}} options `note` is shown while there are no moves.
   */
  function view(items, { note, classes = "" }) {
    const isAtEnd = shown() === count();
    const listView = () => html`
      ${stepButton("first", !shown())} ${stepButton("previous", !shown())}
      <ol>
        ${items}
      </ol>
      ${stepButton("next", isAtEnd)} ${stepButton("latest", isAtEnd)}
    `;
    return html`
      <div class="moves-space">
        <section class="moves row ${classes}" aria-label=${MOVES.title}>
          ${count() ? listView() : html`<p class="muted">${note()}</p>`}
        </section>
      </div>
    `;
  }

  /** Call this after each redraw. Returns whether there is room for the list. */
  function scrollToShown() {
    const list = document.querySelector(".moves ol");
    const current = /** @type {HTMLElement | null} */ (list?.querySelector("[tabindex='0']"));
    if (!list?.clientWidth || !current) {
      scrolledFor = "";
      return false;
    }
    // Hiding or resizing the list, or making it again, changes its scroll position, so scroll again.
    const key = [shown(), current.offsetLeft, list.clientWidth, list.clientHeight].join();
    if (key === scrolledFor && list === scrolledList) return true;
    scrolledFor = key;
    scrolledList = list;
    const left = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
    list.scrollTo(left, current.offsetTop - (list.clientHeight - current.offsetHeight) / 2);
    return true;
  }

  return { view, scrollToShown };
}
